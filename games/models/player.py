from allauth.account.models import EmailAddress
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone

from games.rules.record import MAX_NAME


class Player(AbstractBaseUser, PermissionsMixin):
    """A member of the club. Their verified addresses are allauth's `EmailAddress` rows."""

    email = models.EmailField(unique=True, help_text="Where their mail goes. In lower case.")
    name = models.CharField(max_length=MAX_NAME)
    is_active = models.BooleanField(default=True)
    is_moderator = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["Player"]()

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    def __str__(self) -> str:
        return self.name

    def owns(self, address: str) -> bool:
        addresses = EmailAddress.objects.filter(user=self, verified=True)
        return bool(addresses.filter(email=address.lower()).exists())
