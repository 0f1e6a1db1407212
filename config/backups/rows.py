"""Streaming a model's rows to and from JSON lines that suit both SQLite and PostgreSQL."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, connections, transaction
from django.db.models import BinaryField, Field, JSONField, Max, Model, TextField
from django.db.models.fields import AutoFieldMixin
from django.db.models.functions import Cast

from moderator.models.outgoing import MAX_ATTEMPTS

# JSON holds these types as strings. Other values need no conversion.
_TYPES = {
    "BinaryField": bytes,
    "DateField": date,
    "DateTimeField": datetime,
    "DecimalField": Decimal,
    "DurationField": timedelta,
    "TimeField": time,
    "UUIDField": UUID,
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Gives the block a consistent view of the database, without blocking writers."""
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
    try:
        yield
    finally:
        connection.connection.rollback()


def columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def read(model: type[Model]) -> Iterator[bytes]:
    fields = columns(model).values()
    # JSON is read as text, so that a JSON null stays distinct from SQL NULL.
    values = [Cast(f.name, TextField()) if isinstance(f, JSONField) else f.attname for f in fields]
    holds_mail = any(isinstance(field, BinaryField) for field in fields)  # Such rows can be huge.
    rows = model._base_manager.order_by("pk").values_list(*values)
    for row in rows.iterator(chunk_size=8 if holds_mail else 1000):
        yield msgspec.json.encode(row) + b"\n"


def write(model: type[Model], names: Sequence[str], lines: Iterable[bytes]) -> None:
    """Inserts rows without the ORM, so that no default, signal or `save` changes a value."""
    quote = connection.ops.quote_name
    db_table = quote(model._meta.db_table)
    target = f"{db_table} ({', '.join(map(quote, names))})"
    rows = _rows([columns(model)[name] for name in names], lines)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"DELETE FROM {db_table}")  # The backup has any seeded rows too.
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:  # Django's own `executemany` would keep every row in memory.
            marks = ", ".join("?" * len(names))
            connection.connection.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)


def _rows(fields: Sequence["Field[Any, Any]"], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    database = connections[connection.alias]
    stored = [getattr(field, "target_field", field) for field in fields]
    types = [_TYPES.get(field.get_internal_type()) for field in stored]
    special = [(index, kind, stored[index]) for index, kind in enumerate(types) if kind]
    # On SQLite, earlier releases counted a mail's attempts past what PostgreSQL's column holds.
    counts = [index for index, field in enumerate(fields) if field.name == "attempts"]
    for line in lines:
        row = msgspec.json.decode(line)
        for index in counts:
            row[index] = min(row[index], MAX_ATTEMPTS)
        for index, kind, field in special:
            if row[index] is not None:
                row[index] = field.get_db_prep_save(msgspec.convert(row[index], kind), database)
        yield row


def last_id(model: type[Model]) -> int:
    """Returns the highest id ever issued, because old links must not lead to new rows."""
    key, db_table = model._meta.pk, model._meta.db_table
    if not isinstance(key, AutoFieldMixin):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [connection.ops.quote_name(db_table), key.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [db_table])
        given = cursor.fetchone()[0]
    return max(given or 0, model._base_manager.aggregate(last=Max("pk"))["last"] or 0)


def go_on_from(model: type[Model], last: int) -> None:
    if not last:
        return
    db_table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            quoted = connection.ops.quote_name(db_table)
            cursor.execute(query, [quoted, model._meta.pk.column, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [db_table, last])
