"""Telling members of one name apart, without showing anyone's address."""

from django.db.models import Count
from django.db.models.functions import Lower

from games.models import Player


class Names:
    """Makes one query, however many members it is asked about."""

    def __init__(self) -> None:
        counted = Player.objects.values(lowered=Lower("name")).annotate(members=Count("pk"))
        self._shared = {each["lowered"].lower() for each in counted.filter(members__gt=1)}

    def is_shared(self, player: Player) -> bool:
        return player.name.lower() in self._shared

    def of(self, player: Player) -> str:
        return f"{player} (member {player.pk})" if self.is_shared(player) else player.name

    def described(self, player: Player) -> str:
        """Adds what would help a host to pick the one whom they mean."""
        if not self.is_shared(player):
            return player.name
        latest = player.tenures.select_related("seat__game").order_by("pk").last()
        game = f"last in {latest.seat.game}" if latest else "no games yet"
        return f"{self.of(player)}, joined {player.joined_at:%b %Y}, {game}"


def name_of(player: Player) -> str:
    return Names().of(player)
