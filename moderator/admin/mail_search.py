"""Finding a person's mail, by their name or by part of an address."""

from django.db.models import BinaryField, Q, QuerySet
from django.db.models.functions import Substr

from games.models import Player
from moderator.inbox.letter import Letter
from moderator.inbox.senders import STRANGER
from moderator.members import search
from moderator.models import IncomingMail
from moderator.models.incoming import OF_NO_GAME
from moderator.reader import mime
from moderator.transport import addresses


def sent_by(text: str) -> Q:
    """Includes what came for their seats, or in their name, from an address that is not theirs."""
    players = search.players(text)
    for_them = Q(player_id__in=players.values("pk")) | Q(in_reply_to__holder__player__in=players)
    return _by_address("sender", text, players) | for_them | Q(pk__in=_from_strangers_called(text))


def sent_to(text: str) -> Q:
    """A game mail has no address until it is sent, so its seat is searched too."""
    players = search.players(text)
    return _by_address("address", text, players) | Q(holder__player__in=players)


def _by_address(column: str, text: str, players: QuerySet[Player]) -> Q:
    # A looped mail has a reply token in From, and substring searches could reveal it.
    is_tagged = Q(**{f"{column}__regex": rf"\+{addresses.TOKEN}@"})
    within = Q(**{f"{column}__contains": text.lower()}) & ~is_tagged
    return within | Q(**{f"{column}__in": players.values("emailaddress__email")})


def _from_strangers_called(text: str) -> list[int]:
    """Reads the name in each From line. Only a few hundred such mails are ever kept."""
    kept = IncomingMail.objects.filter(OF_NO_GAME, player_id=STRANGER)
    heads = kept.values_list("pk", Substr("raw", 1, mime.MAX_HEADERS, output_field=BinaryField()))
    return [
        pk for pk, head in heads.iterator() if search.matches(text, _name_in(bytes(head or b"")))
    ]


def _name_in(head: bytes) -> str:
    letter = Letter(head, mime.parse_headers(head), "", "", is_whole=False)
    return addresses.without_tokens(letter.sender_name)
