import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from games.rules.contract import AnyTitle
from games.rules.match import Match, read_setup
from games.rules.phrasing import verdict
from games.rules.phrasing.verdict import Verdict
from games.rules.playing import loading
from games.rules.record import BadRecord
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator.actions import asking, deciding
from moderator.inbox.letter import Letter, return_path_in
from moderator.reader import bounces, mime
from moderator.reader.authors import Kind
from moderator.reader.sorting import Reading


class Command(BaseCommand):
    help = "Show how mail is read: a line of JSON for each file. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        game = parser.add_mutually_exclusive_group(required=True)
        game.add_argument("--title", choices=TITLES)
        game.add_argument(
            "--after", type=Path, metavar="RECORD", help="Read as the player to move at its end."
        )
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="A whole mail.")

    def handle(self, *_: Any, title: str, files: list[Path], **options: Any) -> None:
        match, problems = _at_end_of(options["after"]) if options.get("after") else None, []
        rules = match.title if match else TITLES[title]
        for path in files:
            try:
                with path.open("rb") as file:
                    raw = file.read(mime.MAX_BYTES + 1)
            except OSError as error:
                problems.append(f"Cannot read {path}: {error.strerror}.")
                continue
            letter = Letter.open(raw, return_path_in(raw))
            if not any(name in letter.message for name in ("From", "Subject", "Received")):
                problems.append(f"{path} has no mail header. Save the whole mail, as a .eml file.")
                continue
            self.stdout.write(json.dumps({"file": str(path), **_shown(letter, rules, match)}))
        if problems:
            raise CommandError("\n".join(problems))


def _at_end_of(path: Path) -> Match:
    try:
        record = loading.load(path.read_bytes())
        match = Match.begin(*read_setup(record), record.players)
        list(match.replay(record.orders, then_end=record.ended))
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except BadRecord as error:
        raise CommandError(f"{path}: {error}") from None
    if match.to_move is None:
        raise CommandError(f"The game in {path} is over, so nobody is to move.")
    return match


def _shown(letter: Letter, title: AnyTitle, match: Match | None) -> dict[str, Any]:
    shown: dict[str, Any] = {"kind": letter.kind, "orders": [], "commands": [], "ignored": []}
    if match:
        shown |= {"verdict": Verdict.TALK, "plays": [], "unused": []}
    if letter.kind == Kind.BOUNCE:
        shown["hard"] = bounces.read(letter.message).is_hard
    elif letter.kind == Kind.PERSONAL:
        try:
            reading = letter.read(title.grammar, match.names if match else ())
        except Refusal as refusal:
            return (
                shown | {"refused": str(refusal)} | ({"verdict": Verdict.REFUSE} if match else {})
            )
        slips = [order for order in reading.orders if not title.grammar.understands(order)]
        shown |= {
            "orders": reading.orders,
            "commands": list(map(str, reading.commands)),
            "ignored": reading.ignored,
            "unclear": slips + reading.unclear,
        }
        if match and not reading.has("try"):
            shown |= _verdict(reading, match, letter.sender_name)
    return shown


def _verdict(reading: Reading, match: Match, sender_name: str) -> dict[str, Any]:
    """As for a reply to the turn mail, from a member whose signature is not yet known."""
    seat = match.to_move
    assert seat is not None
    writer = verdict.writer_at(match, seat, [sender_name])
    at = deciding.Situation(match, seat, writer, asked=asking.offer(match, seat, 0))
    decision = deciding.decide(at, reading)
    if decision.refusal:
        return {"verdict": Verdict.REFUSE, "refused": str(decision.refusal)}
    ask, acts = decision.ask, [decision.act]
    if ask and ask.given != "":
        acts = [ask.acts[ask.given]] if ask.given else list(ask.acts.values())
    orders = acts[0].orders
    moves = match.copy().submit(seat, orders).moves if orders else []
    return {
        "verdict": Verdict.TALK if not acts[0].lines else Verdict.ASK if ask else Verdict.PLAY,
        "plays": [move.order for move in moves],
        "readings": [act.lines for act in acts if act.lines],
        "unused": ask.unused if ask else [],
    }
