from typing import Any

from games.management.base import DatabaseCommand
from moderator import members


class Command(DatabaseCommand):
    help = "Print a link that signs the first moderator in, once, within a day."

    def handle(self, *_: Any, **options: Any) -> None:
        self.stdout.write(members.sign_in_link(members.first_moderator()))
