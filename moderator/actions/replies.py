"""Acting on a player's own words: playing them, reading them back, or taking a yes or a no."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone

from games import ledger
from games.models import Game, LedgerEntry
from games.rules.grammar import order_lines
from games.rules.match import Match
from games.rules.phrasing import answers, verdict
from games.rules.phrasing.verdict import Understanding, Verdict
from games.rules.refusal import Refusal
from games.rules.wording import listed
from moderator.actions import Actor, Result, action, chat, game_action, motions, moved_on, orders
from moderator.models import ReadBack
from moderator.play import agreements, timekeeper

SAY = "say "  # A reading that begins so is talk, which the player may have passed on.


@dataclass(frozen=True)
class Reply:
    text: str
    standing: Sequence[str] = ()  # Standing orders that were written in their own notation.
    skipped: Sequence[str] = ()  # Lines that were cut as a quote, but may be the player's orders.
    has_commands: bool = False  # Then the words beside them are not offered to the others.
    key: str = ""
    arrived: datetime | None = None


@game_action
def act_on(game: Game, actor: Actor, reply: Reply) -> Result:
    match = game.match()
    waiting = ReadBack.objects.filter(holder=actor.holder).first()
    exchange = _Exchange(game, match, actor, reply, waiting or ReadBack(holder=actor.holder))
    is_an_order = match.title.grammar.understands(reply.text.partition("\n")[0])
    answer = None if is_an_order else answers.answer_in(match, exchange.seat, reply.text)
    return (answer and exchange.answered(answer)) or exchange.understood(
        exchange.understand(reply.text)
    )


@dataclass
class _Exchange:
    game: Game
    match: Match
    actor: Actor
    reply: Reply
    last: ReadBack

    @property
    def seat(self) -> int:
        return self.actor.holder.seat.number

    @property
    def waiting(self) -> list[list[str]]:
        """The readings that wait for a yes."""
        is_current = self.last.position_number == self.game.position_number
        return self.last.readings if is_current else []

    def understand(self, text: str) -> Understanding:
        return verdict.understand(self.match, self.seat, text, skipped=self.reply.skipped)

    def answered(self, answer: answers.Answer) -> Result | None:
        """None if the words answer nothing here. An offer is answered by an order, so that too."""
        request = agreements.asked_of(self.game, self.actor.holder)
        has_offer = (
            self.match.to_move == self.seat
            and self.match.title.offered_by(self.match.position) is not None
        )
        is_talk = bool(self.waiting) and self.waiting[0][0].startswith(SAY)
        if self.waiting and not is_talk and not (request and request.made_at > self.last.made_at):
            return self._settle(answer)
        ways = [
            *(['"accept" or "decline" for the offer'] if has_offer else []),
            *(['"agree" or "object" for the request'] if request else []),
            *(["your words again for the rest"] if self.waiting else []),
        ]
        if len(ways) > 1:
            problem = f"More than one thing waits for your answer. Write {listed(ways)}."
            raise Refusal("Which question", problem, line=self.reply.text[:120])
        if request and answer.is_plain and not answer.choice:
            return (motions.agree if answer.is_yes else motions.object_to)(self.actor)
        if not ways and self.actor.seen != self.game.position_number:
            raise moved_on("What you answered has lapsed, as the position has changed since.")
        if not ways and not answer.rest and not self.understand(self.reply.text).readings:
            if self.reply.text in motions.BY_MAIL:  # "Agree" is refused, and "OK" is not.
                return motions.BY_MAIL[self.reply.text](self.actor)
            return Result(["Nothing is waiting for a yes or a no from you."])
        return self._settle(answer) if self.waiting else None

    def _settle(self, answer: answers.Answer) -> Result | None:
        if self.last.made_at > self.actor.as_of or answer.choice >= len(self.waiting):
            unsure = Understanding(Verdict.ASK, self.waiting)  # They answered an earlier one.
            return self._remember(self.waiting, Result(understanding=unsure))
        lines = self.waiting[answer.choice]
        if not answer.is_plain:
            if lines[0].startswith(SAY):
                return None
            # "Yes, and buy a train" or "No, I meant 80" gives a new reading to confirm.
            more = answer.rest if answer.is_yes else f"No. {answer.rest}"
            found = self.understand("\n".join([*lines, "", more]))
            is_same = [list(each) for each in found.readings] == [lines]
            if not answer.is_yes and (is_same or not found.readings):
                self._remember([], Result())
                return None
            # Words that the last read-back left out too are a signature, or have been seen.
            if not (is_same and set(found.unused) <= set(self.last.unused)):
                return self.understood(
                    replace(found, verdict=Verdict.ASK) if found.readings else found
                )
        self._remember([], Result())
        if not answer.is_yes:
            return Result(["That is dropped. Write it again in other words if you like."])
        if lines[0].startswith(SAY):
            return chat.say(self.actor, lines[0].removeprefix(SAY))
        is_same_turn = self.last.turn == timekeeper.turn_of(self.match)
        played = self._play(lines, self.last.arrived if is_same_turn else self.reply.arrived)
        return replace(played, understanding=Understanding(Verdict.PLAY, [lines]))

    def understood(self, found: Understanding) -> Result:
        standing = [f"auto {text}" for text in self.reply.standing]
        if found.verdict is Verdict.TALK:
            is_talk = found.talk and not standing  # The referee refuses an empty reply.
            return self._offer_to_pass_on(found) if is_talk else self._play(standing, None)
        lines = [*found.readings[0], *standing] if found.readings else []
        is_stale = self.actor.seen != self.game.position_number
        if found.verdict is Verdict.PLAY or (is_stale and verdict.orders_in(lines)):
            if self.waiting:
                self._remember([], Result())
            return replace(self._play(lines, self.reply.arrived), understanding=found)
        if is_stale and found.refusal:
            return self._play([found.refusal.line or self.reply.text], None)
        if found.refusal:
            refusal = self._with_a_queue(found.refusal)
            mended = [[*refusal.instead, *standing]] if refusal.instead else []
            return self._remember(mended, Result(refusal=refusal, understanding=found))
        found = replace(found, readings=[[*each, *standing] for each in found.readings])
        self._wait_for_a_yes()
        return self._remember(found.readings, Result(understanding=found))

    def _play(self, lines: Sequence[str], arrived: datetime | None) -> Result:
        moves, standing = verdict.orders_in(lines), verdict.standing_orders_in(lines)
        return action(orders.play)(
            self.game, self.actor, moves, standing=standing, key=self.reply.key, arrived=arrived
        )

    def _offer_to_pass_on(self, found: Understanding) -> Result:
        words = "" if self.reply.has_commands else " ".join(found.talk)
        found = replace(found, readings=[[SAY + words]] if 0 < len(words) <= chat.MAX_TALK else [])
        # Chat must not wipe orders that wait for a yes.
        if not found.readings or (self.waiting and not self.waiting[0][0].startswith(SAY)):
            return Result(understanding=replace(found, readings=[]))
        return self._remember(found.readings, Result(understanding=found))

    def _with_a_queue(self, refusal: Refusal) -> Refusal:
        """Orders that came out of turn can wait for the player's next."""
        if self.match.to_move in (None, self.seat) or refusal.instead:
            return refusal
        lines = verdict.queued(self.match, self.seat, self.reply.text)
        return replace(refusal, instead=(lines,)) if lines else refusal

    def _wait_for_a_yes(self) -> None:
        turn = timekeeper.turn_of(self.match)
        if self.match.to_move == self.seat and self.last.turn != turn:
            self.last.turn, self.last.arrived = turn, self.reply.arrived
            timekeeper.allow_for_an_answer(self.game, self.reply.arrived)

    def _remember(self, readings: Sequence[Sequence[str]], result: Result) -> Result:
        if readings or self.waiting:
            self.last.readings = [list(lines) for lines in readings]
            self.last.unused = list(result.understanding.unused) if result.understanding else []
            self.last.position_number = self.game.position_number
            self.last.made_at = timezone.now()
            self.last.save()
        return result


@game_action
def submit_if_sure(game: Game, actor: Actor, text: str, key: str) -> Result:
    """For a page, which shows the readings itself and so has no need of a yes."""
    lines: Sequence[str] = order_lines(text)
    if lines and actor.seen == game.position_number:
        lines = verdict.sure_reading(
            verdict.understand_with_standing(game.match(), actor.holder.seat.number, text)
        )
    standing = verdict.standing_orders_in(lines)
    result = action(orders.play)(game, actor, verdict.orders_in(lines), standing=standing, key=key)
    if result.is_repeat and not _still_stands(game, result.entries[0]):
        raise moved_on(
            "These orders were sent before, and have since been taken back or corrected. "
            "Look at the game as it is now, and send them again if you want them."
        )
    return result


def _still_stands(game: Game, first: LedgerEntry) -> bool:
    """Whether nothing of the submission that began with this entry is struck or replaced."""
    since = list(game.entries.filter(number__gte=first.number))
    own = {e for e in since if e.cause == first.cause and e.source == first.source}
    return own <= set(ledger.orders_in_force(since))
