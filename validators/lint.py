"""Holds a procedure against real records, to find what would make it cry wolf or check nothing."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claimledger.validators.codes import ALWAYS_FAIL
from claimledger.validators.json_text import clip
from claimledger.validators.procedure import Procedure
from claimledger.validators.record.hidden import Hiding, revealed
from claimledger.validators.record.lookup import Lookup, covered
from claimledger.validators.record.places import Place
from claimledger.validators.record.view import View

_MAX_PATHS = 20_000
_MUST_BE_SHOWN = ("requires", "evidence", "responsive")
_FOUND_BY_ENDING = ("requires", "responsive")


@dataclass(frozen=True)
class Remark:
    """It names paths and counts, and never a value."""

    code: str
    path: str
    message: str


class Lint:
    """Give it each record with `add`, then ask for its `remarks`. It keeps counts, not records."""

    def __init__(self, procedure: Procedure) -> None:
        self.records = 0
        self._procedure = procedure
        self._paths = list(dict.fromkeys(_named_paths(procedure)))
        self._matched: set[tuple[str, str]] = set()
        self._shown: set[tuple[str, str]] = set()
        self._kinds: dict[str, Counter[str]] = defaultdict(Counter)
        self._subjects: dict[str, Counter[str]] = defaultdict(Counter)
        self._blank = 0
        self._copies: Counter[str] = Counter()

    def add(self, record: object) -> None:
        """Raises UnreadableError when it is no JSON object."""
        procedure = self._procedure
        root = View(record, procedure.fields, procedure.withheld, procedure.max_items).root
        self.records += 1
        for key, path in self._paths:
            if (key, path) not in self._shown and (places := self._places(root, key, path)):
                self._matched.add((key, path))
                if any(not leaf.hiding for place in places for leaf in place.leaves()):
                    self._shown.add((key, path))
        leaves = list(root.leaves())
        self._blank += not any(leaf.trail and not leaf.hiding for leaf in leaves)
        for path, kind in {(general_path(leaf), _kind(leaf)) for leaf in leaves}:
            if path in self._kinds or len(self._kinds) < _MAX_PATHS:
                self._kinds[path][kind] += 1
        withheld = [leaf for path in procedure.withheld for place in covered(root, path) for leaf in place.leaves()]
        self._copies.update({general_path(leaf) for leaf in copies(withheld, leaves) if not leaf.hiding})
        for name, subject in procedure.subjects.items():
            extracted = [leaf for path in subject.fields for place in covered(root, path) for leaf in place.leaves()]
            if extracted and all(_is_empty(leaf.value) for leaf in extracted):
                self._subjects[name]["empty"] += 1
                if subject.raw:
                    texts = [str(revealed(place.value) or "") for place in covered(root, subject.raw.field)]
                    found = any(
                        each.search(text.encode(errors="replace")) for each in subject.raw.compiled for text in texts
                    )
                    self._subjects[name]["missed"] += found
                    self._subjects[name]["no source"] += not any(texts)

    def remarks(self) -> list[Remark]:
        return [
            *self._of_paths(),
            *self._of_copies(),
            *self._of_booleans(),
            *self._of_extractions(),
            *self._of_settings(),
        ]

    def _places(self, root: Place, key: str, path: str) -> list[Place]:
        evidence = self._procedure.evidence
        if evidence and key in ("evidence.id", "evidence.reach_by"):
            items = [item for place in covered(root, evidence.items) for item in place.opened().children()]
            return [place for item in items for place in covered(item, path)]
        return covered(root, path) or (Lookup(root).find(path) if key.startswith(_FOUND_BY_ENDING) else [])

    def _of_paths(self) -> Iterator[Remark]:
        for key, path in self._paths:
            if (key, path) not in self._matched:
                ending = [known for known in self._kinds if known.lower().endswith("." + path.lower())]
                near = ending or difflib.get_close_matches(path, self._kinds, n=1)
                hint = f" Did you mean {clip(near[0], 200)}?" if near else ""
                yield Remark("unmatched_path", path, f"`{key}` names it, and no record has it.{hint}")
            elif key.startswith(_MUST_BE_SHOWN) and key != "evidence.reach_by" and (key, path) not in self._shown:
                yield Remark("hidden_path", path, f"`{key}` names it, but the model is never shown it.")

    def _of_copies(self) -> Iterator[Remark]:
        for path, count in sorted(self._copies.items()):
            yield Remark(
                "withheld_value_shown", path, f"It is shown, and equals a withheld value in {self._share(count)}."
            )

    def _of_booleans(self) -> Iterator[Remark]:
        for path, kinds in sorted(self._kinds.items()):
            if kinds["boolean"] and kinds["null"] and not kinds["other"]:
                message = f"A boolean that is null in {self._share(kinds['null'])}. A null supports no denial."
                yield Remark("nullable_boolean", path, message)

    def _of_extractions(self) -> Iterator[Remark]:
        for name, counts in self._subjects.items():
            subject = self._procedure.subjects[name]
            said = f"The extraction for `{name}` is empty in {self._share(counts['empty'])}"
            if counts["missed"]:
                why = f"; in {counts['missed']:,} of them a `raw` pattern finds it in the source."
            elif counts["no source"]:
                why = f"; {counts['no source']:,} of them lack the `raw` field that would confirm that."
            elif subject.raw is None:
                why = ". Without `raw`, an extractor that failed looks like absence."
            elif counts["empty"] == self.records:
                why = ". Does the extractor work?"
            else:
                continue
            yield Remark("empty_extraction", ", ".join(subject.fields), said + why)

    def _of_settings(self) -> Iterator[Remark]:
        if self._blank:
            yield Remark("nothing_shown", "fields", f"The model is shown nothing of {self._share(self._blank)}.")
        for code, level in self._procedure.checks.items():
            if code in ALWAYS_FAIL and level != "fail":
                yield Remark("no_effect", f"checks.{code}", f"This finding always fails, so `{level}` has no effect.")

    def _share(self, count: int) -> str:
        return f"{count:,} of {self.records:,} records"


def copies(originals: Iterable[Place], leaves: Iterable[Place]) -> list[Place]:
    """The leaves that hold the text of one of the originals. A short text, such as "root", may be there by chance."""
    texts = {revealed(leaf.value) for leaf in originals if isinstance(revealed(leaf.value), str)}
    return [leaf for leaf in leaves if isinstance(leaf.value, str) and len(leaf.value) > 4 and leaf.value in texts]


def general_path(place: Place) -> str:
    """A path that stands for the same field in every element of a list, and names no key beneath a withheld one."""
    return re.sub(r"\[\d+\]", "[*]", place.safe_path)


def _named_paths(procedure: Procedure) -> Iterator[tuple[str, str]]:
    """Each path in the front matter, after the key that names it."""
    lists = {
        "fields": procedure.fields or (),
        "withheld": procedure.withheld,
        "attacker_writable": procedure.attacker_writable,
        **{f"requires.{verdict}": paths for verdict, paths in procedure.requires.items()},
    }
    for name, subject in procedure.subjects.items():
        lists[f"subjects.{name}.fields"] = subject.fields
        lists[f"subjects.{name}.raw"] = (subject.raw.field,) if subject.raw else ()
    if evidence := procedure.evidence:
        lists |= {"evidence.items": (evidence.items,), "evidence.id": (evidence.id,)}
        lists["evidence.reach_by"] = (evidence.reach_by,) if evidence.reach_by else ()
    if procedure.responsive:
        lists["responsive.question"] = (procedure.responsive.question,)
    return ((key, path) for key, paths in lists.items() for path in paths)


def _kind(leaf: Place) -> str:
    """A table's cells are text, so there a boolean is a word."""
    if leaf.hiding > Hiding.CUT:
        return "hidden"
    if leaf.value is None:
        return "null"
    return "boolean" if isinstance(leaf.value, bool | str) and str(leaf.value).lower() in ("true", "false") else "other"


def _is_empty(value: object) -> bool:
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())
