"""The database itself refuses to change or remove a ledger entry or a sealed deal."""

from django.db import connections

from games.models.game import SealedDeal
from games.models.ledger_entry import LedgerEntry

TABLES = (LedgerEntry._meta.db_table, SealedDeal._meta.db_table)

_STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS {{db_table}}_no_{change} BEFORE {change} ON {{db_table}} "
        "BEGIN SELECT RAISE(ABORT, 'the ledger only grows'); END"
        for change in ("update", "delete")
    ],
    "postgresql": [
        # SQLSTATE 23000 makes the error an IntegrityError, as on SQLite.
        "CREATE OR REPLACE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$ "
        "BEGIN RAISE EXCEPTION 'the ledger only grows' USING ERRCODE = '23000'; END $$",
        "CREATE OR REPLACE TRIGGER {db_table}_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
        "ON {db_table} FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change()",
    ],
}


def install(using: str = "default", **_: object) -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        for db_table in set(TABLES).intersection(connection.introspection.table_names(cursor)):
            for statement in _STATEMENTS[connection.vendor]:
                cursor.execute(statement.format(db_table=db_table))
