"""Brings the tables up to this release, by the numbered files in `migrations/`.

A released file never changes. Every statement must be safe to repeat, since a process may die between two of them.
"""

import re
from pathlib import Path
from typing import Final

from claimledger.ledger.database import Database
from claimledger.schemas.errors import ClaimledgerError

MIGRATIONS: Final = Path(__file__).parent / "migrations"

_CREATES: Final = re.compile(r"^CREATE (?:TABLE IF NOT EXISTS|OR REPLACE VIEW) (\w+)", re.MULTILINE)


def migrate(database: Database, folder: Path = MIGRATIONS) -> list[int]:
    """Applies the files that have not been applied, and returns their numbers. Refuses a ledger of a newer release.

    If a table has been dropped, all are applied again and the checkpoint is forgotten, so that the writer refills it.
    """
    files = {int(path.name.partition("_")[0]): path.read_text("utf-8") for path in sorted(folder.glob("*.sql"))}
    database.create()
    present = database.tables()
    if "migrations" not in present:
        database.run(
            "CREATE TABLE IF NOT EXISTS migrations (number UInt32) ENGINE = ReplacingMergeTree ORDER BY number"
        )
    applied = set(database.column("SELECT number FROM migrations"))
    if newer := applied - files.keys():
        raise ClaimledgerError(
            f"the ledger was written by a newer release of claimledger (it has migration {max(newer)}, and this "
            f"release ends at {max(files)}): upgrade, or point this release at an empty ledger"
        )
    if any(name not in present for number in applied for name in _CREATES.findall(files[number])):
        database.run("TRUNCATE TABLE IF EXISTS checkpoints")
        applied = set()
    due = sorted(files.keys() - applied)
    for number in due:
        for statement in re.sub(r"(?m)^--.*$", "", files[number]).split(";\n"):
            if statement.strip():
                database.run(statement)
        database.run("INSERT INTO migrations SELECT {number:UInt32}", number=number)
    return due
