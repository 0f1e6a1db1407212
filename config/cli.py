"""The `turnpost` command, which is also `manage.py`."""

import io
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Records are UTF-8, whatever the locale.
    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting behind its help.
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()
