"""A value is given the wrong role: the target named as the actor, or the parent as the child."""

from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import Role
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import kind_of

_MAX_FIELDS: Final = 400
_NAMES_NOBODY: Final = frozenset({"user", "admin", "true", "false", "none", "unknown"})
_MAY_HAVE_ACTED: Final = frozenset({"own", "login", "account", "admin"})


class Cast:
    """The values that play a part in the record, and the roles that each of them plainly does not have."""

    def __init__(self, context: Context) -> None:
        self._context = context
        role = context.lexicon.role
        self._actor, self._parent, self._destination = role("actor"), role("parent"), role("destination")
        self._players = [
            field
            for field in context.fields.all
            if (type(field.value) is str and (field.key.parts or "@" in field.value) and not field.hiding)
            or (type(field.value) is int and field.key.parts and not field.hiding)
        ][:_MAX_FIELDS]
        self._mentioned: list[str] = []
        """Those that the answer mentions, if there is another to confuse them with."""
        said = "\n".join([sentence.lowered for sentence, _ in context.sentences])
        for field in self._players:
            for spelling in _spellings(field.value):
                if spelling in said and spelling not in self._mentioned and self._may_be_confused(field):
                    self._mentioned.append(spelling)

    def contradiction(self, sentence: Sentence) -> str | None:
        for spelling in self._mentioned:
            span = sentence.find(spelling)
            for role in sorted(roles_given(sentence, span)) if span else ():
                if wrong := self._miscast(spelling, role):
                    path = clip(wrong.place(self._context.view.root).path, 200)
                    return f"gives {show(spelling, 100)} another role than the record, which has it in {path}"
        return None

    def _may_be_confused(self, field: Field) -> bool:
        parts = field.key.parts
        return self._parent[0] in parts or any(
            other.key.parts != parts and other.value != field.value and self._is_alike(other, field)
            for other in self._players
        )

    def _miscast(self, spelling: str, role: Role) -> Field | None:
        """A field that holds the value in another role, when none holds it in this one and another value has it."""
        line, side = role
        holders = [field for field in self._players if _holds(field.value, spelling)]
        if not holders or any(field.key.parts.get(line) == side for field in holders):
            return None
        opposed = [field for field in holders if line in field.key.parts]
        if line == self._parent[0]:
            everywhere = (f for f in self._context.fields.all if type(f.value) is str and _holds(f.value, spelling))
            return opposed[0] if opposed and all(line in field.key.parts for field in everywhere) else None
        if role == self._actor and not opposed and all(map(_is_bystander, holders)):
            opposed = holders
        # A message goes to whoever else it names, even when no field says "recipient".
        is_mail = role == self._destination and bool(opposed) and kind_of(opposed[0].value) == "address"
        for rival in self._players if opposed else ():
            has_role = rival.key.parts.get(line, side if is_mail else None) == side
            if has_role and rival not in holders and any(self._is_alike(rival, field) for field in opposed[:5]):
                return opposed[0]
        return None

    def _is_alike(self, rival: Field, field: Field) -> bool:
        if type(rival.value) is not type(field.value) or not rival.value:
            return False
        kind = kind_of(field.value)
        if kind in ("address", "ip"):
            return kind == kind_of(rival.value)
        if (self._actor[0] in field.key.parts and len(field.key.parts) == 1) or (
            kind == "text" and self._actor[0] in rival.key.parts
        ):
            return kind == "text" and rival.step == field.step and self._is_person(rival) and self._is_person(field)
        return rival.key.name.neutral == field.key.name.neutral and kind == kind_of(rival.value)

    def _is_person(self, field: Field) -> bool:
        beside = [str(other.value) for other in self._players if other.parent is field.parent]
        return any("@" in value or value.lower() == "user" for value in beside)


def _is_bystander(field: Field) -> bool:
    """An address that nothing in its path marks as the one who acted."""
    return kind_of(field.value) == "address" and not field.key.roles and field.key.concepts.isdisjoint(_MAY_HAVE_ACTED)


def _spellings(value: Any) -> tuple[str, ...]:
    """The value, and what it is called for short: an address's local part, a path's file name."""
    text = str(value).lower()
    if not 2 <= len(text) <= 200 or text in _NAMES_NOBODY:
        return ()
    if "@" in text:
        short = text.partition("@")[0]
    elif "/" in text or "\\" in text:
        short = text.replace("\\", "/").rpartition("/")[2]
    else:
        return (text,)
    return (text, short) if len(short) > 3 and short not in _NAMES_NOBODY else (text,)


def _holds(value: Any, spelling: str) -> bool:
    text = str(value).lower()
    return spelling in text and (spelling in _spellings(text) or (len(spelling) > 6 and len(text) < 100))
