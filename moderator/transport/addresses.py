"""Reply tokens, and the three places in a mail where one travels."""

import re
import secrets
from uuid import UUID

from django.conf import settings

# Tokens are lower case, because mail systems fold case. Each has over 118 bits.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
TOKEN_LENGTH = 24
TOKEN = f"[{_ALPHABET}]{{{TOKEN_LENGTH}}}"  # This is a regular expression.

# The first moderator has this address until they give their own.
PLACEHOLDER = "moderator@turnpost.localhost"


def new_token() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(TOKEN_LENGTH))


def domain() -> str:
    return settings.TURNPOST_ADDRESS.partition("@")[2]


def reply_address(token: str) -> str:
    return tagged_address(token) if settings.TURNPOST_SUBADDRESSING else settings.TURNPOST_ADDRESS


def tagged_address(token: str) -> str:
    return settings.TURNPOST_ADDRESS.replace("@", f"+{token}@")


def tagged_subject(subject: str, token: str) -> str:
    return f"{subject} [{token}]"


def message_id(token: str) -> str:
    return f"<turn.{token}@{domain()}>"


def key_id(token: str) -> str:
    """An ID for `References`, where it survives a provider that replaces the Message-ID."""
    return f"<key.{token}@{domain()}>"


def thread_id(game_uid: UUID, *, of_turns: bool = False) -> str:
    """The ID that makes a game's mails a thread. Those that ask for a move have their own."""
    return f"<{'turns' if of_turns else 'game'}.{game_uid.hex}@{domain()}>"


def is_ours(address: str) -> bool:
    """Whether this is the club's address, with or without a token."""
    return re.sub(r"\+[\w-]*@", "@", address.lower(), count=1) == settings.TURNPOST_ADDRESS


def token_in_address(address: str) -> str:
    return address.lower().partition("@")[0].partition("+")[2] if is_ours(address) else ""


def token_in_subject(subject: str) -> str:
    return _last(rf"\[({TOKEN})\]", subject)


def token_in_message_ids(header: str) -> str:
    """The latest of our IDs in `In-Reply-To` or `References`."""
    return _last(rf"<(?:turn|key)\.({TOKEN})@", header)


def tokens_in_returned_mail(raw: bytes) -> list[str]:
    """Finds tokens anywhere in a bounce, which includes our mail or its header."""
    found = re.findall(rf"(?:turn\.|key\.|\+)({TOKEN})@".encode(), raw)
    return [token.decode() for token in found[:20]]


def without_tokens(text: str) -> str:
    """Redacts reply tokens from text that a moderator will see."""
    return re.sub(f"[{_ALPHABET}]{{{TOKEN_LENGTH},}}", "[key]", text, flags=re.IGNORECASE)


def _last(pattern: str, text: str) -> str:
    found: list[str] = re.findall(pattern, text.lower())
    return found[-1] if found else ""
