from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from games.management.base import DatabaseCommand
from moderator import members
from moderator.accounts import addresses
from moderator.outbox import notices, sending
from moderator.play import referee


class Command(DatabaseCommand):
    help = "Move a member who can no longer read their old address, and mail them their games."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", type=str.lower)
        parser.add_argument("new", type=str.lower, help="It is trusted.")

    def handle(self, *_: Any, old: str, new: str, **options: Any) -> None:
        player = members.with_address(old)
        if player is None:
            raise CommandError(f"No member has the address {old}. Check its spelling.")
        seats = player.tenures.in_play()
        with transaction.atomic():
            addresses.move(player, old, new)
            for holder in seats.order_by("seat__game"):
                notices.resend(referee.lock(holder.seat.game_id), holder)
        for holder in seats:
            sending.send_now(holder.seat.game_id)
        self.stdout.write(f"{player}'s mail now goes to {new}.")
