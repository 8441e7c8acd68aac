"""Telling an identifier from an ordinary word."""

import re
from typing import Final, NamedTuple

from claimledger.validators.english.chunks import NO_WORD
from claimledger.validators.english.lists import GRAMMAR, KNOWN
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.known import refang

_FORMS: Final = re.compile(
    r"""
      (?P<phone>\+[0-9][0-9-]{8,18})
    | (?P<URL>[a-z][a-z0-9+]{1,10}://\S+)
    | (?P<address>[\w.+%'-]+@[\w-]+(?:\.[\w-]+)*)
    | (?P<range>(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7})/[0-9]{1,3})
    | (?P<IP>[0-9]{1,3}(?:\.[0-9]{1,3}){3})(?::[0-9]{1,5})?
    | (?P<time>[0-9]{4}-[0-9]{2}(?:-[0-9]{2}(?:t[0-9:.,+z-]+)?)?
        |[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)?[a-z]{0,3}
        |[0-9]{1,4}[/.][0-9]{1,2}[/.](?:19|20)[0-9]{2}|[0-9][0-9,.:/–-]{0,12}(?<![0-9]\.[0-9])[-–/][0-9][0-9,.:]*[a-z%]{0,8})
    | (?P<IPv6>[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7})
    | (?P<CVE>cve-[0-9]{4}-[0-9]+)
    | (?P<hash>(?=[a-f]*[0-9])(?=[0-9]*[a-f])[0-9a-f]{12,}|[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})
    | (?P<technique>ta?[0-9]{4}(?:\.[0-9]{3})?)
    | (?P<version>v?[0-9]+(?:\.[0-9]+){2,})
    | (?P<path>(?:[a-z]:\\|\\\\|%\w+%\\|~?/(?=[\w.]))\S+|[\w.-]+\\\S+|arn:\S+)
    | (?P<domain>(?:\*\.)?[\w$~-]+(?:\.[\w-]+)*\.[^\W\d_][^\W_]{0,23})(?::[0-9]{1,5})?
    | (?P<link>[\w-]+(?:\.[\w-]+)*\.[a-z]{2,24}/\S*)
    """,
    re.VERBOSE,
)
_SEPARATORS: Final = re.compile(r"[/=,;|()\[\]{}<>\"→]|:(?!:)")
_CAMEL: Final = re.compile(r"[A-Za-z][a-z]*(?:[A-Z]+[a-z]+)+[A-Z]*")
_PARTICLES: Final = frozenset({"in", "out", "on", "off", "up", "only", "non", "party"})
_REPOSITORY: Final = re.compile(r"(?!read/|owner/|public/|private/)[\w-]+/[\w-]+")
_INTERFACE: Final = re.compile(r"([a-z][a-z-]{0,24})([0-9]{1,3}(?:/[0-9]{1,3}){1,3})(?:[.:][0-9]{1,5})?")
_TECHNIQUE: Final = re.compile(r"TA?[0-9]{4}(?:\.[0-9]{3})?")
_MACHINE_MADE: Final = re.compile(r"(?=.*[a-z])(?=.*[0-9])[a-z0-9$]+(?:-[a-z0-9]+)*")
_DESCRIPTIVE: Final = re.compile(
    r"[0-9][0-9,.]*-?[a-z]+(?:-[a-z]+)*|(?:top|tier|level|layer|type|stage|step|version|port|http|rfc|phase|day|uid|severity|priority|rank|sev)-?[0-9]+"
)
_ADJECTIVE_ENDS: Final = tuple(sorted(GRAMMAR["adjective_end"]))
_EXAMPLE_LEADS: Final = frozenset({"than", "like", "e.g.", "e.g.,", "watch", "look"})
_PART_LEADS: Final = frozenset({"starts", "starting", "begins", "beginning", "ends", "ending", "prefix"})
_OWNED: Final = GRAMMAR["owned_thing"]
_THINGS: Final = GRAMMAR["named_thing"]
_HOLDERS: Final = frozenset({"user", "username", "account", "host", "hostname", "workstation", "laptop", "machine"})
_COMPUTERS: Final = frozenset({"desktop", "laptop", "win", "pc", "macbook", "server", "host"})
_SLUG_PARTS: Final = GRAMMAR["machine_part"] | {"org", "api", "repo"}
_TERMS: Final = KNOWN["term"]
_STRIPPED: Final = ".,;:!?)]}>*\"'”’`"


class Identifier(NamedTuple):
    text: str
    """As written."""
    kind: str
    """A group of the pattern above, `interface`, or `name` for an account, host or other machine-made name."""


def identifiers_in(sentence: Sentence) -> list[Identifier]:
    written = sentence.written
    identifiers = []
    for at, chunk in sentence.notable:
        if not chunk.may_identify:
            continue
        text = chunk.bare[:2000]
        if "..." in written[at] or text.endswith("…"):
            identifiers += [] if text.rstrip("…").isalpha() else [Identifier(text.rstrip("…"), "prefix")]
        elif at > 1 and written[at - 2] in ("mapped", "tagged", "labelled", "labeled") and _TECHNIQUE.fullmatch(text):
            identifiers.append(Identifier(text, "prefix"))  # elsewhere, a technique is the model's own knowledge
        elif text == "named":
            identifiers += _given_name(sentence, at)
        elif "/" in text and _is_interface(text, written[at - 1] if at else ""):
            identifiers += [] if _is_example(written, at) else [Identifier(text, "interface")]
        elif at and _is_repository(text, written[at - 1]):
            identifiers += [Identifier(part, "name") for part in text.split("/")]
        elif at and text.isalnum() and not text.isalpha() and not _PART_LEADS.isdisjoint(written[max(0, at - 2) : at]):
            identifiers += [Identifier(text, "prefix")] if _is_coded_name(text, written, at) else []
        elif text.replace("-", "").isalpha():
            if _is_wordy_name(text, written, at):
                identifiers.append(Identifier(text, "name"))
        else:
            found = _classify(refang(text) if "[" in text or "xx" in text or "(" in text else text)
            identifiers += [each for each in found if each.kind != "name" or _is_coded_name(each.text, written, at)]
    return identifiers


def _is_interface(text: str, lead: str) -> bool:
    """It is called one, or is numbered as only slots are: `ge-0/0/3`, and not "Win7/8/10" or "tier-0/1/2"."""
    if not (form := _INTERFACE.fullmatch(text.lower())):
        return False
    slots = form[2].split("/")
    is_slotted = len(slots) > 2 and "0" in slots and not _DESCRIPTIVE.fullmatch(form[1] + slots[0])
    return is_slotted or lead.lower() == "interface"


def _is_repository(text: str, lead: str) -> bool:
    """It is called one, or is a place whose two halves are compounds and no pair of adjectives."""
    if "/" not in text or not _REPOSITORY.fullmatch(text):
        return False
    halves = [half.split("-") for half in text.lower().split("/")]
    is_slug = all(
        len(half) > 1 and _PARTICLES.isdisjoint(half) and not half[-1].endswith(("ed", "ing")) for half in halves
    )
    is_pair = not set(halves[0]).isdisjoint(halves[1])
    is_machine_made = any(len(half) > 1 and not _SLUG_PARTS.isdisjoint(half) for half in halves)
    is_place = lead in ("from", "in", "into", "to") and is_slug
    return lead in ("repo", "repository") or ((is_place or is_machine_made) and not is_pair and "non" not in text)


def _given_name(sentence: Sentence, at: int) -> list[Identifier]:
    """An ordinary word is a name in "a user named backup"."""
    lead, following = sentence.written[max(0, at - 2) : at], sentence.written[at + 1 : at + 2]
    if len(lead) < 2 or lead[0].lower() not in ("a", "an") or lead[1] not in _THINGS or not following:
        return []
    name = following[0].rstrip(_STRIPPED)
    is_word = name.isalpha() and name.islower() and not name.endswith("ly") and name not in ("like", "similar")
    return [Identifier(name, "name")] if is_word and sentence.lexicon.word(name).kind == "content" else []


def _classify(text: str) -> list[Identifier]:
    lowered = text.lower()
    if lowered in _TERMS or len(text) < 4:
        return []
    if len(text) == len(lowered) and (form := _FORMS.fullmatch(lowered)):
        kind = form.lastgroup or ""
        return [] if kind in ("time", "technique") else [Identifier(text[: form.end(kind)], kind)]
    parts = [part.strip(_STRIPPED) for part in _SEPARATORS.split(text)]
    if len(parts) > 1:
        return [found for part in parts for found in _classify(part)]
    if "." in text and (stem := text.rpartition("-")[0]) and text.endswith(_ADJECTIVE_ENDS):
        return _classify(stem)
    return [Identifier(text, "name")]


def _is_wordy_name(text: str, written: list[str], at: int) -> bool:
    """Letters alone are a name only where the sentence makes them one: "the role BackupAdmin", `db-prod`."""
    lowered = text.lower()
    lead = written[at - 1].lower() if at else ""
    if "-" not in text:
        is_labelled = lead in _THINGS or "".join(written[at + 1 : at + 2]).lower().rstrip(_STRIPPED) in _OWNED
        is_name = is_labelled and lowered not in _TERMS and bool(_CAMEL.fullmatch(text))
        is_name = is_name or (lead in _HOLDERS and bool(NO_WORD.fullmatch(text)))
    else:
        parts = lowered.split("-")
        is_long = lead in _THINGS and len(parts) > 2 and GRAMMAR["padding"].isdisjoint(parts) and "to" not in parts
        is_name = lead in ("named", "called") or is_long or not GRAMMAR["machine_part"].isdisjoint(parts)
        is_name = is_name or (not text.islower() and parts[0] in _COMPUTERS and parts[-1] not in text)
        is_name = is_name or (text.isupper() and parts[-1] in _COMPUTERS | {"mac"})
        is_name = is_name or (len(parts) > 2 and "".join(written[at + 1 : at + 2]).startswith(("bucket", "repo")))
        is_name = is_name and parts[0] not in ("non", "bad", "good") and not lowered.endswith(_ADJECTIVE_ENDS)
    return is_name and not _is_example(written, at)


def _is_coded_name(text: str, written: list[str], at: int) -> bool:
    """A name such as `svc_backup`, `WS-0042` or an account number."""
    lowered = text.lower()
    parts = lowered.split("-")
    if lowered.isdigit():
        is_name = len(text) >= 9
    elif "_" in lowered.strip("_"):
        is_name = True
    elif (
        not _MACHINE_MADE.fullmatch(lowered)
        or _DESCRIPTIVE.fullmatch(lowered)
        or lowered.endswith(_ADJECTIVE_ENDS)
        or parts[0] in _TERMS
    ):
        return False
    elif len(text) >= 6:
        is_numbered = lowered[-2:].isdigit() and parts[-1] not in _TERMS
        is_labelled = at > 0 and written[at - 1].lower() in _THINGS and (text.isupper() or text.islower())
        is_name = len(parts) > 2 or any(len(part) > 4 or part.isdigit() for part in parts)
        is_name = (
            is_name or is_numbered or parts[0] in GRAMMAR["machine_part"] or (is_labelled and lowered[-1].isdigit())
        )
    else:
        is_name = at > 0 and written[at - 1].lower() in _THINGS and sum(map(str.isdigit, text)) > 1
        is_name = is_name or (text[:2].isalpha() and text[-2] == "0")  # `DC01`
        is_name = is_name or (text[:2] in ("PC", "WS", "DC", "VM") and text[2:].isdigit())
    return is_name and not _is_example(written, at)


def _is_example(written: list[str], at: int) -> bool:
    """After "such as", "rather than" or "watch for", a name is not said to be in the record."""
    lead = [word.lower() for word in written[max(0, at - 3) : at]]
    return not _EXAMPLE_LEADS.isdisjoint(lead) or lead[-2:] in (["such", "as"], ["instead", "of"])
