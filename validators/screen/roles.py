"""A value is given the wrong role: the target named as the actor, or the parent as the child."""

from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.stems import stem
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
            if (type(field.value) in (str, int) if field.key.parts else type(field.value) is str and "@" in field.value)
            and not field.hiding
        ][:_MAX_FIELDS]
        self.mentioned = self._confusable()
        """The values that the answer mentions, where there is another to confuse them with."""

    def contradiction(self, sentence: Sentence) -> str | None:
        for spelling in self.mentioned:
            span = sentence.find(spelling)
            for role in sorted(roles_given(sentence, span)) if span else ():
                if wrong := self._miscast(spelling, role):
                    path = clip(wrong.place(self._context.view.root).path, 200)
                    return f"gives {show(spelling, 100)} another role than the record, which has it in {path}"
        return None

    def _confusable(self) -> list[str]:
        groups: dict[object, list[Field]] = {}
        for field in self._players:
            text = str(field.value)
            like = "@" if "@" in text else "." if text[:1].isdigit() and "." in text else field.step
            groups.setdefault(
                like if like != field.step or self._actor[0] in field.key.parts else field.key.name.neutral, []
            ).append(field)
        values = [
            field.value
            for group in groups.values()
            for field in group
            if self._parent[0] in field.key.parts
            or (
                len(group) > 1
                and any(other.value != field.value and other.key.parts != field.key.parts for other in group)
            )
        ]
        said = "\n".join([sentence.lowered for sentence, _ in self._context.sentences]) if values else ""
        lexicon = self._context.lexicon  # a local part such as "support" is more often just a word
        return [
            spelling
            for value in dict.fromkeys(values)
            for at, spelling in enumerate(_spellings(value))
            if spelling in said and not (at and lexicon.knows(stem(spelling)))
        ]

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
