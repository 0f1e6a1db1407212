"""Changing one's own addresses. Each function raises `Refusal`, or gives what to tell them."""

from games.models import Player
from games.rules.refusal import Refusal
from games.rules.wording import listed
from moderator import members, questions


def add(player: Player, address: str, *, as_main: bool) -> str:
    """An address that is not yet theirs is asked first."""
    if not player.owns(address):
        questions.about_address(player, address, as_main=as_main)
        return f'A mail has gone to {address}. To finish, reply "yes" to it from there.'
    if as_main:
        members.set_address(player, address)
    return summary(player)


def remove(player: Player, address: str) -> str:
    if address == player.email:
        raise Refusal("Addresses", "Your mail goes there. First change address to another.")
    members.remove_address(player, address)
    questions.withdraw_address(player, address)
    return summary(player)


def summary(player: Player) -> str:
    known = listed(members.addresses_of(player), "or")
    return f"Your mail goes to {player.email}, and you can play from {known}."
