"""Making members, and letting a moderator in."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse

from games.models import Player

# Until the first moderator signs in and says who they are.
PLACEHOLDER_ADDRESS = "moderator@turnpost.localhost"


class SignInTokens(PasswordResetTokenGenerator):
    """Signing in changes `last_login`, so a link works once."""

    key_salt = "moderator.members.SignInTokens"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        return f"{user.pk} {user.last_login} {timestamp}"


def with_address(address: str) -> Player | None:
    """The member who has verified this address."""
    known = EmailAddress.objects.filter(email=address.lower(), verified=True)
    return Player.objects.filter(pk__in=known.values("user")).first()


@transaction.atomic
def trusted(name: str, address: str) -> Player:
    """The member with this address, made if need be. The caller vouches for the address."""
    if player := with_address(address):
        return player
    player = Player(name=name, password=make_password(None))
    set_address(player, address)
    return player


@transaction.atomic
def set_address(player: Player, address: str) -> None:
    """Send a member's mail here from now on, and accept their orders from here."""
    player.email = address.lower()
    player.save()
    EmailAddress.objects.filter(user=player).update(primary=False)
    EmailAddress.objects.update_or_create(
        user=player, email=player.email, defaults={"verified": True, "primary": True}
    )


@transaction.atomic
def first_moderator() -> Player:
    moderator = Player.objects.filter(is_moderator=True).order_by("pk").first()
    if moderator is None:
        moderator = trusted("Moderator", PLACEHOLDER_ADDRESS)
        moderator.is_moderator = True
        moderator.save()
    return moderator


@transaction.atomic
def introduce(placeholder: Player, name: str, address: str) -> Player:
    """Put a person in the first moderator's place. They may be a member already."""
    moderator = with_address(address) or placeholder
    if moderator != placeholder:
        placeholder.delete()
    moderator.name, moderator.is_moderator = name, True
    set_address(moderator, address)
    return moderator


def sign_in_link(player: Player) -> str:
    path = reverse("sign-in", args=[player.pk, SignInTokens().make_token(player)])
    return f"{settings.TURNPOST_URL}{path}"
