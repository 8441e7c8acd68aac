"""Small procedures and answers for the verifier's tests."""

from functools import cache

from claimledger.validators import Procedure, verify

HEAD = "---\nid: triage\nversion: 1\nauthor: ana@example.com\nverdicts: [No violation, Malicious]\n"


@cache
def procedure(keys="", instructions="Triage the alert."):
    return Procedure.parse(f"{HEAD}{keys}\n---\n{instructions}\n")


def answer(*claims, **keys):
    return {"verdict": "No violation", "claims": list(claims), **keys}


def cite(field, value, sentence=None, **keys):
    return {"field": field, "value": value, **({"claim": sentence} if sentence else {}), **keys}


def check(record, *claims, keys="", **rest):
    """The verdict on an answer with these claims, under a procedure with these further keys."""
    return verify(procedure(keys), record, answer(*claims, **rest))


def reason(record, reasoning, keys=""):
    """The verdict on some reasoning, beside one true citation that has nothing to do with it."""
    return check({"kind": "sample", **record}, cite("kind", "sample"), reasoning=reasoning, keys=keys)


def codes(verdict):
    return sorted({finding.code for finding in verdict.findings})


def notes(verdict):
    return sorted({note.code for note in verdict.notes})
