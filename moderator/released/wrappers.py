"""Released functions that have been replaced. They raise `Refusal`, as they always did."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games import ledger
from games.models import Game, LedgerEntry, Source, Tenure
from games.rules.refusal import Refusal
from moderator.actions import Actor, chat, motions, orders
from moderator.leagues.roster import blocks, divisions, headings, sheets
from moderator.models import IncomingMail, Motion, PendingCorrection
from moderator.outbox import notices
from moderator.outbox.notices import Answer
from moderator.play import agreements, referee

Kind, UNSEEN = Motion.Kind, agreements.UNSEEN


@transaction.atomic
def submit(
    holder: Tenure,
    lines: Sequence[str],
    *,
    seen: int,
    source: Source,
    standing: Sequence[str] = (),
    key: str = "",
    arrived: datetime | None = None,
    answer: Answer | None = None,
    held: object = None,
) -> list[LedgerEntry]:
    if key and (earlier := ledger.submitted(holder.seat.game, holder.seat.number, key)):
        return earlier
    actor = Actor(holder, source, seen)
    result = orders.submit(actor, lines, standing=standing, key=key, arrived=arrived).or_raise()
    if answer and not result.is_repeat:
        notices.reply(holder, answer, result.mail, has_played=bool(result.entries))
    return list(result.entries)


@transaction.atomic
def take_back(
    proposer: Tenure, entries: Sequence[LedgerEntry], source: Source, answers: notices.Answers
) -> None:
    game = referee.lock(proposer.seat.game_id)
    _add(answers, referee.take_back(game, proposer, entries, source).mails)


@transaction.atomic
def end_game_now(proposer: Tenure, source: Source, answers: notices.Answers) -> None:
    _add(answers, referee.end_game(referee.lock(proposer.seat.game_id), proposer, source).mails)


def _add(answers: notices.Answers, mails: notices.Mails) -> None:
    for holder, answer in answers.items():
        notices.reply(holder, answer, mails.get(holder), has_played=True)


@transaction.atomic
def carry_out(
    verb: str,
    game: Game,
    holder: Tenure,
    source: Source,
    answer: Answer,
    *,
    seen: int,
    as_of: datetime,
) -> str | None:
    if verb not in motions.BY_MAIL:
        raise Refusal("Requests", "That is nothing that can be asked of a table.")
    result = motions.BY_MAIL[verb](Actor(holder, source, seen, as_of)).or_raise()
    if not result.entries:
        return " ".join(result.told)
    notices.reply(holder, answer, result.mail, has_played=True)
    return None


def _now(verb: str, holder: Tenure, source: Source, answer: Answer, as_of: datetime) -> str | None:
    game = Game.objects.get(pk=holder.seat.game_id)
    return carry_out(verb, game, holder, source, answer, seen=game.position_number, as_of=as_of)


def undo(game: Game, holder: Tenure, source: Source, answer: Answer, seen: int) -> str | None:
    return carry_out("undo", game, holder, source, answer, seen=seen, as_of=timezone.now())


def end_game(game: Game, holder: Tenure, source: Source, answer: Answer) -> str | None:
    return _now("end game", holder, source, answer, timezone.now())


def agree(
    game: Game, holder: Tenure, source: Source, answer: Answer, as_of: datetime
) -> str | None:
    return _now("agree", holder, source, answer, as_of)


def object_to(game: Game, holder: Tenure, as_of: datetime) -> str | None:
    return _now("object", holder, Source.MAIL, Answer(), as_of)


def resign(game: Game, holder: Tenure) -> str | None:
    return _now("resign", holder, Source.MAIL, Answer(), timezone.now())


def confirm_resign(game: Game, holder: Tenure, source: Source, as_of: datetime) -> str | None:
    return _now("confirm resign", holder, source, Answer(), as_of)


def is_asked(game: Game, holder: Tenure) -> bool:
    return agreements.asked_of(game, holder) is not None


def correction_waiting_for(holder: Tenure) -> PendingCorrection | None:
    request = agreements.asked_of(holder.seat.game, holder)
    return request if isinstance(request, PendingCorrection) else None


def agree_to_correction(
    pending: PendingCorrection, holder: Tenure, answer: Answer, as_of: datetime
) -> str | None:
    return _now("agree", holder, Source.MAIL, answer, as_of)


def object_to_correction(pending: PendingCorrection, holder: Tenure, as_of: datetime) -> str | None:
    return object_to(pending.game, holder, as_of)


def say(holder: Tenure, text: str) -> None:
    chat.check_length(text)
    holder.talk.create(game_id=holder.seat.game_id, text=text)


def note(holder: Tenure, text: str) -> None:
    chat.note(Actor(holder, Source.WEB), text).or_raise()


@contextmanager
def kept(mail: IncomingMail) -> Iterator[None]:
    yield
    mail.save_outcome(IncomingMail.Outcome(mail.outcome))


def roster_cells(source: str | bytes, alphabet: str) -> sheets.Cells:
    """The sheet with the most addresses, with its empty rows and cells."""
    loaded = [sheet.lines for sheet in sheets.load(source, alphabet)]
    lines = max(loaded, key=lambda each: sum(bool(line.addresses) for line in each), default=[])
    rows = {n.number: [n.cells.get(at, "") for at in range(max(n.cells) + 1)] for n in lines}
    return [rows.get(number, []) for number in range(1, max(rows, default=0) + 1)]


def find_headings(rows: Sequence[Sequence[str]]) -> tuple[int, headings.Columns]:
    numbered = enumerate(({at: c for at, c in enumerate(row) if c} for row in rows), start=1)
    lines = [sheets.Line(number, cells) for number, cells in numbered if cells]
    for block in blocks.find([sheets.Sheet("", lines)]):
        if block.headings:
            return next(
                n.number for n in lines if block.headings.items() <= n.cells.items()
            ), block.columns
    return 0, {}


def seeding(cell: Mapping[headings.Column, str]) -> tuple[int | None, float | None, list[str]]:
    written, (rung, remarks) = cell.get(headings.Column.DIVISION, ""), headings.rung(cell)
    division = divisions.number(written)
    if division is None and any(map(str.isalnum, written)):
        remarks.insert(0, f'The division "{written[:20]}" is left out. Write a plain number.')
    return division, rung, remarks
