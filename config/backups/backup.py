"""Making a backup. The service may be running, and the database may have migrations pending."""

from pathlib import Path
from typing import TextIO

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from config.backups import archive, credentials, release, rows
from config.backups.progress import Progress
from config.backups.schema import Schema


def shelf() -> Path:
    """Returns the default folder for backups."""
    return settings.TURNPOST_DATA_DIR / "backups"


def name_for(occasion: str) -> str:
    return f"{occasion}-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"


def make(path: Path, out: TextIO | None = None) -> None:
    if path.exists():
        raise CommandError(f"{path} exists already. Give another name, or remove it first.")
    try:
        if path.parent == shelf():
            shelf().mkdir(mode=0o700, exist_ok=True)
        with archive.writing(path) as writer, rows.snapshot():
            _fill(writer, out)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}. No backup was made.") from None


def check_not_ahead(schema: Schema) -> None:
    if unknown := schema.unknown(schema.applied):
        raise CommandError(
            f"The database was upgraded by a later Turnpost than this {release.version()} (it has "
            f"{unknown[0]}). Install that one again, or restore the backup made before the upgrade."
        )


def _fill(writer: archive.Writer, out: TextIO | None) -> None:
    schema = Schema()
    if not schema.applied:
        raise CommandError("There is no club here. Check TURNPOST_DATA_DIR and DATABASE_URL.")
    check_not_ahead(schema)
    models = schema.models()
    contents = {
        name: archive.TableEntry(list(rows.columns(m)), m._base_manager.count(), rows.last_id(m))
        for name, m in models.items()
    }
    manifest = archive.Manifest(
        format=archive.FORMAT,
        version=release.version_of_club(),  # This lets the old version restore it, to go back.
        made_at=timezone.now(),
        migrations=schema.latest(),
        tables=contents,
        belongings=credentials.pack(),
    )
    writer.add_manifest(manifest)
    progress = Progress(out, "Saving rows", sum(table.rows for table in contents.values()))
    for name, model in models.items():
        writer.add_table(name, progress.over(rows.read(model)))
