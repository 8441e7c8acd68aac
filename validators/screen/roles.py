"""A value is given the wrong role: the target named as the actor, or the parent as the child."""

from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Role
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.siblings import kind_of

_MAX_FIELDS: Final = 400


class Cast:
    """The record's short values, each with the fields that hold it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        lexicon = context.lexicon
        self._actor, self._target = lexicon.role("actor"), lexicon.role("target")
        self._parent, self._destination = lexicon.role("parent"), lexicon.role("destination")
        self._lines = {self._actor[0], self._parent[0], *(lexicon.role(name)[0] for name in ("source", "old", "local"))}
        self._fields = [f for f in context.fields.all if type(f.value) in (str, int) and not f.hiding]
        self._with_role = [f for f in self._fields if self._has_role(f)][:_MAX_FIELDS]
        self._spellings = {spelling for field in self._with_role for spelling in _spellings(field.value)}

    def contradiction(self, sentence: Sentence) -> str | None:
        lowered = sentence.text.lower()
        for spelling in sorted(spelling for spelling in self._spellings if spelling in lowered):
            span = sentence.find(spelling, self._context.lexicon)
            if span is None:
                continue
            given = {r for r in roles_given(sentence, span, self._context.lexicon) if r[0] in self._lines}
            if not given:
                continue
            holders = [field for field in self._fields if _holds(field.value, spelling)]
            for role in sorted(given):
                if wrong := self._miscast(spelling, role, holders):
                    path = clip(wrong.place(self._context.view.root).path, 200)
                    return f"gives {show(spelling, 100)} another role than the record, which has it in {path}"
        return None

    def _miscast(self, spelling: str, role: Role, holders: list[Field]) -> Field | None:
        """A field that holds the value in another role, when none holds it in this one and another value has it."""
        line, side = role
        sides = [self._side(field, line) for field in holders]
        opposed = [field for field, held in zip(holders, sides, strict=True) if held is not None]
        if side in sides or not holders:
            return None
        if line == self._parent[0]:
            return opposed[0] if opposed and None not in sides else None
        if role == self._actor and not opposed and all(self._is_bystander(field) for field in holders):
            opposed = holders
        # A message goes to whoever else it names, even when no field says "recipient".
        may_be_plain = role == self._destination and bool(opposed) and kind_of(opposed[0].value) == "address"
        for rival in self._fields if opposed else ():
            held = self._side(rival, line)
            if held == side or (held is None and may_be_plain):
                if any(self._is_alike(rival, field, line) for field in opposed[:5]) and not _holds(
                    rival.value, spelling
                ):
                    return opposed[0]
        return None

    def _is_bystander(self, field: Field) -> bool:
        """An address that nothing in its path marks as the one who acted."""
        return (
            kind_of(field.value) == "address"
            and not field.roles
            and field.concepts.isdisjoint({"own", "login", "account", "admin"})
        )

    def _has_role(self, field: Field) -> bool:
        return (
            not self._lines.isdisjoint(field.roles)
            or "@" in str(field.value)
            or self._side(field, self._actor[0]) is not None
        )

    def _side(self, field: Field, line: int) -> int | None:
        """In an audit event, a plain `user` is the one who acted."""
        if line not in field.roles and line == self._actor[0] and not field.roles:
            is_user = "user" in field.name.core
            return self._actor[1] if is_user and len(field.name.core - {"email", "key"}) == 1 else None
        return field.roles.get(line)

    def _is_alike(self, rival: Field, field: Field, line: int) -> bool:
        kind = kind_of(field.value)
        if kind != kind_of(rival.value) or not rival.value:
            return False
        if kind in ("address", "ip"):
            return True
        if line == self._actor[0]:
            return (
                kind == "str"
                and rival.steps[-1] == field.steps[-1]
                and self._is_person(rival)
                and self._is_person(field)
            )
        return rival.name.neutral == field.name.neutral

    def _is_person(self, field: Field) -> bool:
        beside = [other for other in self._with_role if other.parent is field.parent]
        return any(kind_of(other.value) == "address" or str(other.value).lower() == "user" for other in beside)


def _spellings(value: Any) -> list[str]:
    """The value, and what it is called for short: an address's local part, a path's file name."""
    text = str(value).lower()
    if not 2 <= len(text) <= 200 or text in ("user", "true", "false", "none", "unknown"):
        return []
    short = text.partition("@")[0] if "@" in text else text.replace("\\", "/").rpartition("/")[2]
    return [text, short] if short != text and len(short) > 3 and short not in ("user", "admin") else [text]


def _holds(value: Any, spelling: str) -> bool:
    text = str(value).lower()
    return spelling in text and (spelling in _spellings(text) or (len(spelling) > 6 and len(text) < 100))
