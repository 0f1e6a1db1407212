"""Questions that need a person's answer: confirming a new address, or asking the moderators."""

from games.models import Game, Player
from games.rules.refusal import Refusal
from games.rules.view import Choice
from moderator import members
from moderator.models import OutgoingMail, Question
from moderator.outbox import memos, page_links
from moderator.outbox.memos import Memo

MAX_OPEN = 5  # Of each kind, for one member.


def about_address(player: Player, address: str, *, as_main: bool) -> None:
    """An address becomes a member's only when someone who reads it says so. Raises `Refusal`."""
    if problem := members.address_problem(address):
        raise Refusal("Addresses", problem)
    kind = Question.Kind.MAIN_ADDRESS if as_main else Question.Kind.NEW_ADDRESS
    question = _ask(kind, player, address)
    use = "get the club's mail here" if as_main else "play from here as well"
    memo = Memo(
        f"Is this address {player}'s?",
        [f"The member {player} has asked to {use}. If that is not you, ignore this mail."],
        choices=[Choice("yes", "if this is your address"), Choice("no", "if it is a mistake")],
    )
    memos.send(address, memo, OutgoingMail.Kind.CONFIRM, question)


def withdraw_address(player: Player, address: str | None = None) -> None:
    """Closes the open questions about this address, or about any, so that a yes does nothing."""
    kinds = (Question.Kind.NEW_ADDRESS, Question.Kind.MAIN_ADDRESS)
    for question in Question.objects.open().filter(kind__in=kinds, player=player):
        if address in (None, question.address):
            question.settle()


def to_moderators(player: Player, text: str, game: Game | None = None) -> str:
    """Returns what to tell the player. Raises `Refusal`."""
    question = _ask(Question.Kind.HELP, player, player.email, text, game)
    memo = Memo(
        f"A question from {player}{question.about}",
        [
            f'From {player.email} comes this: "{text}"',
            "What you reply is passed on to them.",
            page_links.in_the_panel("To answer on the web", "question", question.pk),
        ],
    )
    if memos.tell_moderators(memo, question):
        return "Your question has gone to the club's moderators, whose answer will come by mail."
    return "Your question is kept, but no moderator has given an address yet. Ask at the club."


def pass_on_answer(question: Question, moderator: Player, lines: list[str]) -> None:
    assert question.player
    question.settle()
    paragraphs = [f'You asked "{question.text}"', f'The answer is: "{" ".join(lines)}"']
    memo = Memo(f"An answer from {moderator}{question.about}", paragraphs)
    memos.send(question.player.email, memo)


def _ask(
    kind: Question.Kind, player: Player, address: str, text: str = "", game: Game | None = None
) -> Question:
    if Question.objects.open().filter(kind=kind, player=player).count() >= MAX_OPEN:
        raise Refusal("Limits", f"You have {MAX_OPEN} of these unanswered. Wait for an answer.")
    return Question.objects.create(kind=kind, player=player, address=address, text=text, game=game)
