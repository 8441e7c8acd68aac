"""A first procedure, from the names and shapes of the fields in a sample. No value is copied into it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable

from claimledger.validators.lint import copies, general_path
from claimledger.validators.record.lookup import covered
from claimledger.validators.record.places import Place, name_key, value_keys

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+")
_CREDENTIAL_VALUE = re.compile(r"(?i:bearer|basic) [\w+/=.-]{16}|eyJ[\w-]{10,}\.[\w-]+\.|-----BEGIN [A-Z ]*PRIVATE")
_PLAIN_IN_YAML = re.compile(r"[A-Za-z_][\w.@-]*", re.ASCII)

# Each is matched against the end of a field's name, written as lower-case words.
_CREDENTIAL = re.compile(
    r"\b(pass(word|wd|phrase)|secret|token|cookies?|credentials?|authorization|(api|private|secret|access) ?key)$"
)
_PERSONAL = re.compile(
    r"\b((user|account|login|first|last|given|family|full|sur) ?names?|user (principal|display|pretty) name|upn"
    r"|(phone|mobile|card|passport)( ?number)?|ssn|iban|date of birth|birth ?(date|day)|(street|home) address)$"
)
_FREE_TEXT = re.compile(
    r"\b(subject|body|message|comments?|notes?|description|title|text|content|user ?agent|urls?|uri|referr?er|query"
    r"|args|arguments|command|(command|cmd) ?line|script|(file|attachment|display|process|host) ?names?|(file ?)?path)$"
)

_TEMPLATE = """\
---
id: {id}
version: 1
author: {author}
verdicts: [Benign, Suspicious, Malicious]  # "Requires investigation" is always allowed

# The model is shown every field that is not withheld. `fields` narrows that:
# fields: [{fields}]
max_items: 20  # longer lists are cut in the prompt

# Never shown to the model, and never copied into a verdict. These are guesses from names and shapes:
# take out what the model needs, and add what they miss.
withheld:{withheld}

# Text that an outsider may have written. It is scanned for planted instructions.
attacker_writable:{attacker_writable}
---
Triage this alert for a security analyst.

- Benign: the record shows ordinary or approved activity.
- Suspicious: the activity may be harmful, and the record does not settle it.
- Malicious: the record shows an attack or a deliberate breach of policy.

Cite each field that your verdict rests on. A null field is unknown: it does not show that something is absent.
If the record is not enough to decide, answer "Requires investigation".
"""


def starter_procedure(records: Iterable[Place], procedure_id: str, author: str) -> str:
    """The text of a procedure whose every path is in one of `records`, which are the roots of whole records."""
    top: dict[str, None] = {}
    suggested: dict[str, dict[str, str]] = defaultdict(dict)
    for record in records:
        top |= dict.fromkeys(place.path for place in record.children())
        leaves = list(record.leaves())
        found = [(leaf, *suggestion) for leaf in leaves for suggestion in _suggestions(leaf)]
        for copy in copies([leaf for leaf, key, _, _ in found if key == "withheld"], leaves):
            if not _EMAIL.search(path := _path_and_name(copy)[0]):
                found.append((copy, "withheld", path, "repeats a withheld value"))
        for _, key, path, why in found:
            if path not in suggested[key] and path.count("[") == path.count("]") and covered(record, path):
                suggested[key][path] = why
    return _TEMPLATE.format(
        id=_scalar(procedure_id),
        author=_scalar(author),
        fields=", ".join(map(_scalar, list(top)[:6])),
        withheld=_listed(suggested["withheld"]),
        attacker_writable=_listed(suggested["attacker_writable"]),
    )


def _suggestions(leaf: Place) -> Iterable[tuple[str, str, str]]:
    """The front matter's key, the path to list under it, and why."""
    if type(leaf.value) not in (str, int) or str(leaf.value).strip().lower() in ("", "true", "false"):
        return
    path, name = _path_and_name(leaf)
    text = leaf.value if isinstance(leaf.value, str) else ""
    if _EMAIL.search(path):  # a key that is itself personal cannot be written down here
        return
    if text and (_CREDENTIAL.search(name) or _CREDENTIAL_VALUE.match(text)):
        yield "withheld", path, "may be a credential"
    elif _EMAIL.fullmatch(text) or (not _FREE_TEXT.search(name) and _EMAIL.search(text[:500])):
        yield "withheld", path, "holds email addresses"
    elif _PERSONAL.search(name):
        yield "withheld", path, "may identify a person"
    if text and _FREE_TEXT.search(name):
        yield "attacker_writable", path, ""


def _path_and_name(leaf: Place) -> tuple[str, str]:
    """An entry of a name/value list goes by its name. A one-letter ending, which marks a column's type, is dropped."""
    path, name = general_path(leaf), leaf.shape[-1]
    entry = leaf.parent
    if entry and entry.parent and type(entry.trail[-1]) is int and (key := name_key(entry.value)) is not None:
        label = entry.value[key]
        if leaf.trail[-1] in value_keys(entry.value) and isinstance(label, str) and _PLAIN_IN_YAML.fullmatch(label):
            path, name = f"{general_path(entry.parent)}.{label}", label
    return path, " ".join(_WORD.findall(re.sub(r"_[a-z]$", "", str(name)))).lower()


def _listed(paths: dict[str, str]) -> str:
    lines = [f"\n  - {_scalar(path)}" + (f"  # {why}" if why else "") for path, why in sorted(paths.items())]
    return "".join(lines) or " []"


def _scalar(text: str) -> str:
    if _PLAIN_IN_YAML.fullmatch(text) and text.lower() != "null":
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())
