"""Tells an API page, which wraps a list of alerts, from an alert that holds a list."""

import re
from typing import Any

from claimledger.ops.files.ids import has_field
from claimledger.ops.files.row import plain
from claimledger.schemas.errors import ClaimledgerError

_LIST_NAMES = {"value", "records", "results"}
_LIKELY_LIST_NAMES = _LIST_NAMES | {"data", "items", "alerts", "findings", "incidents", "entries", "responses", "tasks"}
_PAGING = re.compile(
    r"@odata\..*|(next|prev|has|total|page|paging|pagination|continuation).*|.*(cursor|metadata)"
    r"|count|offset|limit|size|perpage|links?|meta|status|ok|success|errors?|warnings|kind|etag|object|took"
    r"|(first|last|request)id|apiversion|incompleteresults"
)
_MORE = re.compile(r"(@odata\.)?next.*|has(more|next).*|continuation.*")


def is_paging(key: str) -> bool:
    return bool(_PAGING.fullmatch(plain(key)))


def is_list_name(key: str) -> bool:
    return plain(key) in _LIKELY_LIST_NAMES


def has_more(page: dict[str, Any]) -> bool:
    """The page points at a next one."""
    return any(value and _MORE.fullmatch(plain(key)) for key, value in page.items())


def wrapped_list(value: dict[str, Any], id_field: str | None, alone: bool, file: str) -> str | None:
    """The key of the list that `value` wraps, or None if it is an alert itself.

    Among other objects, only an unmistakable page counts. For one that is `alone` in its file more names count,
    and `ClaimledgerError` is raised when it could be either.
    """
    lists = [key for key, inner in value.items() if _holds_objects(key, inner)]
    if not lists or "record_id" in value:
        return None
    if id_field is not None:
        holding = [key for key in lists if value[key] and has_field(value[key][0], id_field)]
        if has_field(value, id_field) and not holding:
            return None
        if len(holding) == 1 and not has_field(value, id_field) and (alone or plain(holding[0]) in _LIST_NAMES):
            return holding[0]
    named = [key for key in lists if is_list_name(key)]
    others = [key for key in value if key not in lists and not is_paging(key)]
    if len(lists) == 1 and not others and (plain(lists[0]) in _LIST_NAMES or (alone and named)):
        return lists[0]
    if alone and (any(plain(key) in _LIST_NAMES and value[key] for key in lists) or not others):
        key = (named or lists)[0]
        raise ClaimledgerError(
            f"{file} could be one alert, or a page whose alerts are in the list {key!r}. Name with --id-field a field"
            f" that only the alerts have; or put [ ] around one alert; or take the list out: jq '.[\"{key}\"]'."
        )
    return None


def _holds_objects(key: str, value: object) -> bool:
    if not isinstance(value, list) or is_paging(key):
        return False
    return any(isinstance(each, dict) for each in value) if value else is_list_name(key)
