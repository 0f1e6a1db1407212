"""Storing a delivery. Anyone can write to the club, so only a game's mail is kept whole."""

from collections.abc import Iterator, Sequence
from typing import Any

from moderator.inbox import senders
from moderator.models import IncomingMail
from moderator.reader import mime
from moderator.transport import addresses

LITTLE = 50_000  # Bytes of header, and as many of body. A person's own words come first.


def rows(
    return_path: str, recipients: Sequence[str], raw: bytes, fields: dict[str, Any]
) -> Iterator[IncomingMail]:
    """Yields a row for each of our mails that it answers, or else a single one."""
    found = {to: senders.guess(raw, to) for to in map(_printable, recipients)}
    answering = {each.token: to for to, each in found.items() if each.token}
    plainest = sorted(found, key=lambda to: bool(addresses.token_in_address(to)))[:1]
    header = mime.header_of(raw[:LITTLE])
    is_large, is_whole_kept = len(raw) > len(header) + LITTLE, False
    for to in answering.values() or plainest:
        kept = fields | {"raw": raw}
        if is_large and not found[to].is_for_a_game:
            kept |= {"raw": raw[: len(header) + LITTLE], "is_rebuilt": True}
        elif is_large and is_whole_kept:  # Half an order could mislead, so this copy is refused.
            kept |= {"raw": header, "is_cut": True}
        is_whole_kept |= found[to].is_for_a_game
        yield IncomingMail.objects.create(
            return_path=_printable(return_path), recipient=to, player_id=found[to].player_id, **kept
        )


def _printable(address: str) -> str:
    return address if address.isprintable() else ascii(address)
