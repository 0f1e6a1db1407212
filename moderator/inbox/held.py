"""Holds mail with a valid token but a doubtful sender, until the seat's holder confirms it."""

from games.rules.refusal import Refusal
from games.rules.view import Choice
from games.rules.wording import listed
from moderator.inbox import authenticity, in_game
from moderator.inbox.letter import Letter
from moderator.jobs import locks
from moderator.models import IncomingMail, OutgoingMail, Question
from moderator.outbox import memos

Outcome = IncomingMail.Outcome

UNKNOWN_ADDRESS = "the club does not know that address as yours"
BAD_SIGNATURE = "it failed a signature check, so it may be forged or altered"
LOST_ADDRESS = "it answers a mail that went to an address that is no longer yours"

MAX_SHOWN = 2_000


def doubt(ours: OutgoingMail, letter: Letter, *, fails_check: bool) -> str:
    """Returns why a reply to this game mail must be held, or "" if it need not be."""
    player = ours.holder.player if ours.holder else None
    if not (player and player.owns(letter.sender)):
        return UNKNOWN_ADDRESS
    if fails_check:
        return BAD_SIGNATURE
    # Whoever reads a lost address has the token, and can put any address on a mail.
    lost = player.aliases.filter(text=ours.address, is_lost=True)
    return LOST_ADDRESS if ours.address != letter.sender and lost.exists() else ""


def hold(mail: IncomingMail, letter: Letter, why: str) -> Outcome:
    """Ask the holder, at the address that the club knows. The sender is told nothing."""
    ours = mail.in_reply_to
    assert ours and ours.game and ours.holder and ours.holder.player  # noqa: PT018
    player = ours.holder.player
    mail.error = why
    try:
        reading = letter.read(None if ours.game.is_stranded else ours.game.rules.grammar)
        mail.reading = reading.as_json()
        asked = [
            f'"{each}"' for each in (*map(str, reading.commands), *filter(None, reading.lines))
        ]
        unused = [*reading.ignored, *reading.asides]
    except Refusal:
        asked, unused = [], []
    if len(listed(asked)) > MAX_SHOWN:
        return Outcome.HELD  # Nobody should confirm what they cannot be shown.
    choices = [Choice("yes", "if you sent it, and want it played"), Choice("no", "to discard it")]
    if why == UNKNOWN_ADDRESS and letter.sender:
        choices.insert(1, Choice("mine", "to play it, and add that address to yours"))
    memo = memos.Memo(
        f"Did you send this to {ours.game}?",
        [
            f"A reply for your seat came from {letter.sender or 'no clear address'}, but {why}. "
            "Nothing was played.",
            f"It asks for {listed(asked)}." if asked else "It has no orders.",
            "If it was not you, someone may have seen one of your mails. They cannot move for "
            "you unless you agree.",
        ],
        choices=choices,
    )
    question = Question.objects.create(
        kind=Question.Kind.HELD, address=player.email, player=player, mail=mail, unused=unused
    )
    mail.answer = memos.send(player.email, memo, OutgoingMail.Kind.CONFIRM, question)
    return Outcome.HELD


def release(mail: IncomingMail) -> Outcome | None:
    """Acts on a held mail as the holder's own. Its orders are refused if the game has moved on.

    Returns None if the mail is no longer held, or the seat has changed hands.
    """
    if mail.player_id:
        locks.lock_member(mail.player_id)
    still_held = IncomingMail.objects.select_for_update().filter(pk=mail.pk, outcome=Outcome.HELD)
    if not (still_held.values("pk") and mail.in_reply_to and in_game.is_live(mail.in_reply_to)):
        return None
    mail.error, mail.answer, was_rebuilt = "", None, authenticity.misjudged()
    mail.save_outcome(outcome := in_game.act(mail, Letter.of(mail)))
    if not was_rebuilt and authenticity.misjudged():
        memos.tell_moderators(
            memos.Memo("Honest replies keep failing their check", [authenticity.REBUILT])
        )
    return outcome


def discard(mail: IncomingMail) -> bool:
    """Returns False if the mail was no longer held."""
    still_held = IncomingMail.objects.filter(pk=mail.pk, outcome=Outcome.HELD)
    return bool(still_held.update(outcome=Outcome.DISCARDED))
