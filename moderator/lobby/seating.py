"""Who sits where when a table is full, and under what name."""

from collections.abc import Sequence
from itertools import count
from random import SystemRandom

from games.models import Player
from games.rules.grammar import tidy
from games.rules.record import MAX_NAME
from moderator import members
from moderator.models import Proposal

HOST, BOT = "host", "bot"


def seated(proposal: Proposal) -> list[Player | None]:
    """Returns the players by seat, with None for a bot. Unreserved seats go in joining order."""
    arrivals = Proposal.players.through.objects.filter(proposal=proposal).order_by("pk")
    unseated: list[Player | None] = [each.player for each in arrivals.select_related("player")]
    unseated += [None] * proposal.bots
    if proposal.is_shuffled:
        return SystemRandom().sample(unseated, len(unseated))
    meant_for: dict[object, Player | None] = {HOST: proposal.host, BOT: None}
    for invitation in proposal.invitations.all():
        if guest := members.with_address(invitation.address):
            meant_for[invitation.pk] = guest
    kept: dict[int, Player | None] = {}
    for seat, place in enumerate(proposal.places):
        if place in meant_for and meant_for[place] in unseated:
            kept[seat] = unseated.pop(unseated.index(meant_for[place]))
    return [kept[seat] if seat in kept else unseated.pop(0) for seat in range(proposal.seats)]


def names(players: Sequence[Player | None]) -> list[str]:
    bots = iter(members.BOT_NAMES)
    return distinct([player.name if player else next(bots) for player in players])


def distinct(wanted: Sequence[str]) -> list[str]:
    """Makes the names unique, so that a second Ann becomes "Ann 2"."""
    taken: dict[str, str] = {}
    for name in wanted:
        tries = (f"{tidy(name[: MAX_NAME - 2])} {n}" if n > 1 else name for n in count(1))
        free = next(each for each in tries if each.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())
