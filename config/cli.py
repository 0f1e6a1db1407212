"""The `turnpost` command, which is also `manage.py`."""

import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting behind its help.
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()
