"""For tests of backups and upgrades."""

import io
import json
import zipfile

from django.apps import apps
from django.core.management import call_command
from django.db import connection

from games.models import Source
from games.rules import record
from moderator import members
from moderator.play import referee
from tests.support.post import address
from tests.support.records import BUS
from tests.support.service import Service

BUILT = BUS + "Ann: build pub 15\nAnn: build home 16\n"


def start(text=BUILT, name="Friday"):
    header = record.parse(text)
    players = [members.trusted(each, address(each)) for each in header.players]
    return referee.start_game(header, players, source=Source.IMPORT, name=name)


def run(*arguments):
    """A command, in this process. Gives what it printed."""
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def everything():
    """As the ORM reads it, which shares no code with a backup."""
    return {
        model._meta.label: [
            {name: bytes(v) if isinstance(v, memoryview) else v for name, v in row.items()}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }


def empty():
    run("flush", "--no-input")
    return connection.introspection.table_names()


def rows_in(backup):
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {
            name[7:-6]: list(map(json.loads, archive.read(name).splitlines())) for name in names
        }


def altered(backup, member, change):
    """A copy with one file in it changed, and its checksums right."""
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(backup.with_name("altered"), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if member in name else old.read(name))
    return backup.with_name("altered")


def another_service(folder, *, on_sqlite=False):
    folder.mkdir()
    service = Service(folder)
    if on_sqlite:
        service._server = ""
    return service
