import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from games.rules.contract import AnyTitle
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator.inbox.letter import Letter, return_path_in
from moderator.reader import bounces, mime
from moderator.reader.authors import Kind


class Command(BaseCommand):
    help = "Show how mail is read: a line of JSON for each file. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--title", required=True, choices=TITLES)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="A whole mail.")

    def handle(self, *_: Any, title: str, files: list[Path], **options: Any) -> None:
        problems = []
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
            self.stdout.write(json.dumps({"file": str(path), **_shown(letter, TITLES[title])}))
        if problems:
            raise CommandError("\n".join(problems))


def _shown(letter: Letter, title: AnyTitle) -> dict[str, Any]:
    shown: dict[str, Any] = {"kind": letter.kind, "orders": [], "commands": [], "ignored": []}
    if letter.kind == Kind.BOUNCE:
        shown["hard"] = bounces.read(letter.message).is_hard
    elif letter.kind == Kind.PERSONAL:
        try:
            reading = letter.read(title.grammar)
        except Refusal as refusal:
            return shown | {"refused": str(refusal)}
        slips = [order for order in reading.orders if not title.grammar.understands(order)]
        shown |= {
            "orders": reading.orders,
            "commands": list(map(str, reading.commands)),
            "ignored": reading.ignored,
            "unclear": slips + reading.unclear,
        }
    return shown
