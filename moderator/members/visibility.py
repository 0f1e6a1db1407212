"""Who may watch. The club decides whether its games and leagues are public."""

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser


def may_watch(visitor: AbstractBaseUser | AnonymousUser) -> bool:
    return settings.TURNPOST_PUBLIC_GAMES or visitor.is_authenticated
