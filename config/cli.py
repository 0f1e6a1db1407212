"""The `turnpost` command, which is also `manage.py`."""

import io
import sys

from django.core.management import execute_from_command_line

from config.start_up import check_settings


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Records are UTF-8, whatever the locale.
    check_settings()
    execute_from_command_line()
