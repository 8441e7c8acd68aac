"""What a value says without words: a status code, an exit code, a private address, a score."""

import ipaddress
import re
from itertools import pairwise
from typing import Final

from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.presence import Presence, presence
from claimledger.validators.record.values import number
from claimledger.validators.screen.cited import Cited

_PRIVATE: Final = [ipaddress.ip_network(block) for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
_IP: Final = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,3}){3})(?::[0-9]+)?")
_SECURED: Final = {"tls": "encrypted", "ssl": "encrypted", "https": "encrypted", "http": "unencrypted"}
_REACHES: Final = frozenset({"internal", "external", "public", "private"})


def implied_state(sentence: Sentence, cited: Cited) -> str | None:
    """What a code or an address says without words."""
    names, value = cited.name.concepts, cited.value
    if (
        type(value) is str
        and not names.isdisjoint({"protocol", "scheme", "channel"})
        and (secured := _SECURED.get(value[:5].lower().rstrip("v 1")))
    ):
        return secured
    if type(value) is list and len(value) == 1:
        value = value[0]
    if type(value) is str and value[:1].isdigit() and (address := _IP.fullmatch(value)):
        return _reach(address[1]) if _describes_address(sentence) else None
    if "error" in names and names <= {"error", "code", "message", "status", "number"} and type(value) in (str, int):
        return "fail" if presence(value) is Presence.SOMETHING else "success" if value in (0, "0") else None
    if (
        len(names) > 1
        and not names.isdisjoint({"exit", "return"})
        and names <= {"exit", "return", "code", "status", "process"}
        and type(value) is int
    ):
        return "fail" if value else "success"
    if not names.isdisjoint({"status", "response", "http"}) and len(code := str(value)) == 3 and code.isdigit():
        return {"2": "success", "4": "reject", "5": "fail"}.get(code[0])
    return None


def wrong_level(sentence: Sentence, cited: Cited) -> str | None:
    """Whatever the scale of a score, 0 is not high and 80 is not low."""
    if cited.name.concepts.isdisjoint({"score", "confidence", "certainty"}) or (score := number(cited.value)) is None:
        return None
    wrong = "high" if score == 0 else "low" if 70 <= score <= 100 else ""
    levels = {word.text for at, word in enumerate(sentence.words) if word.alternatives and not sentence.negated[at]}
    return wrong if levels == {wrong} else None


def _describes_address(sentence: Sentence) -> bool:
    """As in "an internal address", "the IP is public", "from the internet"; not "the internal portal"."""
    words = [word.concept for word in sentence.words if word.kind == "content" and word.concept != "internet"]
    is_named = any(not _REACHES.isdisjoint(pair) and ("ip" in pair or "address" in pair) for pair in pairwise(words))
    return is_named or "from the internet" in sentence.text or "routable" in sentence.texts


def _reach(text: str) -> str | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return "private" if any(address in block for block in _PRIVATE) else "external" if address.is_global else None
