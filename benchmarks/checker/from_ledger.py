"""Evidence from the ledger: what its API shows to users, and, by SQL, the inputs that it stored."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import clickhouse_connect
import httpx

_PAGE = 1000


def _rows(api: httpx.Client, path: str, **wanted: str) -> Iterator[dict[str, Any]]:
    """By offset, since paging by id would pass over a second row with the same id."""
    for offset in count(0, _PAGE):
        rows = api.get(path, params={"limit": _PAGE, "offset": offset, **wanted}).raise_for_status().json()["items"]
        yield from rows
        if len(rows) < _PAGE:
            return


def verdict_ids(api: httpx.Client) -> list[str]:
    return [row["verdict_id"] for row in _rows(api, "/verdicts", scope="all", order="oldest")]


def runs(api: httpx.Client) -> dict[str, tuple[str, int]]:
    return {row["run_id"]: (row["state"], row["judged"]) for row in _rows(api, "/runs")}


def inputs(folder: Path) -> set[tuple[str, str]]:
    """Topics and keys. The ledger's own process must have ended."""
    keys = {"runs": "run_id", "records": "run_id || '/' || record_id", "responses": "run_id || '/' || record_id"}
    with closing(clickhouse_connect.get_client(interface="chdb", path=str(folder))) as client:
        return {
            (topic, row[0])
            for topic, key in keys.items()
            for row in client.query(f"SELECT DISTINCT {key} FROM claimledger.{topic}").result_rows
        }
