"""Rebuilding every stored game from its ledger, provided that it comes out as it was played."""

import traceback
from collections.abc import Collection
from typing import TextIO

from django.db import InterfaceError, OperationalError, transaction

from config.backups.progress import Progress
from games import audit
from games.ledger import BrokenLedger
from games.models import Game
from games.rules.registry import PACKAGES, TITLES
from games.rules.wording import count
from moderator.models import OutgoingMail

NAMED = 10


class Unplayable(Exception):
    def __init__(self, faults: dict[int, str]) -> None:
        lines = list(faults.values())[:NAMED]
        if len(faults) > NAMED:
            lines.append(f"Nor can {count(len(faults) - NAMED, 'other game')} be replayed.")
        super().__init__("\n".join(lines))
        self.option = " ".join(["--despite", *map(str, faults)])


@transaction.atomic
def rebuild(despite: Collection[int], out: TextIO | None) -> None:
    """Rebuilds every game, or raises `Unplayable` and changes nothing."""
    games = list(
        Game.objects.exclude(pk__in=despite).order_by("pk").values_list("pk", "name", "title")
    )
    faults = {}
    for game_id, name, slug in Progress(out, "Replaying games", len(games)).over(games):
        if fault := _fault(game_id, slug):
            problem = fault.rstrip(".")
            package = PACKAGES.get(slug)
            under = f" with {package.name} {package.version}" if package else ""
            faults[game_id] = f"Game {game_id} ({name or slug}) does not replay{under}: {problem}."
    if faults:
        raise Unplayable(faults)
    OutgoingMail.objects.exclude(game__in=despite).forget_positions()


def _fault(game_id: int, slug: str) -> str:
    try:
        if slug in TITLES:
            audit.upgrade(game_id)
        else:  # The package's return changes the fingerprint, so the game is replayed then.
            audit.verify_chain(game_id)
    except BrokenLedger as fault:
        return " ".join(str(fault).split())
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:  # New rules can fail on an old game in any way at all.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"the rules raise {type(error).__name__} at line {place.lineno} of {place.filename}"
    return ""
