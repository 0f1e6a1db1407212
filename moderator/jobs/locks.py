"""Row locks, and the one order in which they are taken.

A transaction locks members, then incoming mail, then a league or a table, then games. It locks
rows of one kind by rising id. Otherwise two transactions on PostgreSQL can each hold what the other
waits for. SQLite lets one transaction write at a time, so the order makes no difference there.
"""

from collections.abc import Iterable

from games.models import Game, Player


def lock_member(player_id: int) -> bool:
    """Returns False if the member was erased. The lock does not block new foreign keys to them."""
    return bool(Player.objects.select_for_update(no_key=True).filter(pk=player_id).values("pk"))


def lock_member_and_games(player: Player, also: Iterable[int] = ()) -> None:
    """Call this before a change that affects all of a member's running games."""
    lock_member(player.pk)
    game_ids = [*player.tenures.in_play().values_list("seat__game", flat=True), *also]
    list(Game.objects.select_for_update().filter(pk__in=game_ids).order_by("pk").values("pk"))
