"""How well a field's name fits a denial."""

from claimledger.validators.english.denials import Denial
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.names import name_of
from claimledger.validators.record.fields import Field, Fields
from claimledger.validators.record.hidden import revealed
from claimledger.validators.record.presence import Presence, presence, truth
from claimledger.validators.record.values import number


class Fit:
    """Each word of the denial must be accounted for: "no external recipients" is not about `recipients`."""

    def __init__(self, denial: Denial, lexicon: Lexicon, broadly: bool = False) -> None:
        """`broadly` drops the last words of the thing where they may add nothing, as in "subject line"."""
        self.denial = denial
        self.lexicon = lexicon
        self._groups = groups = lexicon.groups
        thing = [word.concept for word in denial.thing]
        if thing[-1:] == ["address"] and len(thing) > 1 and thing[-2] in groups.optional:
            thing[-1] = "ip"
        while broadly and len(thing) > 1 and (thing[-1] in groups.trace or thing[-1] in groups.form):
            thing.pop()
        self.thing = thing
        self._predicate = {word.concept for word in denial.predicate if word.kind != "identifier" or not thing}
        if not {"permission", "scope", "privilege"}.isdisjoint(thing):
            self._predicate -= {"grant"}
        if not groups.firing.isdisjoint(thing):
            self._predicate -= {"match", "fire", "hit"}
        if "recipient" in thing:
            self._predicate -= {"send", "share", "deliver"}
        if thing:  # "no owner is assigned" and "not a member of any group" say only that there is none
            self._predicate -= groups.having
        if len(thing) > 1 and thing[0] in ("call", "flag", "associate", "correspond"):
            del thing[0]
        if "new" in thing:
            self._predicate -= {"add", "create"}
        if thing[-2:] in (["email", "address"], ["phone", "number"]):
            thing.pop()
        if thing[-2:] in (["expire", "date"], ["expire", "time"], ["tls", "encrypt"]):
            thing.pop()
        self.is_inverted = any(word.negative for word in denial.thing + denial.predicate)
        """The denial "no unsigned files" says nothing against there being files, or signed ones."""
        self.said = {*thing, *self._predicate}
        self.narrowing = self._predicate - groups.general - groups.trace
        """The words that make it a denial of less than the thing."""
        self.elsewhere: set[str] = set()
        """The words of "for the backup server", where the record has such a part and the denial is of that alone."""
        self._needed = {*thing, *self.narrowing}

    def broader(self) -> "Fit":
        return Fit(self.denial, self.lexicon, broadly=True)

    @property
    def is_annotation(self) -> bool:
        """As in "it has no due date", which is what a null there means."""
        is_bare = not self.narrowing and not self.denial.is_lifelong
        return is_bare and not self._groups.annotation.isdisjoint(self.thing)

    def is_exact(self, field: Field) -> bool:
        """The name says no more than the denial: `attachments`, `attachmentCount` or `hasAttachment`."""
        denial, groups, name = self.denial, self._groups, field.key.name
        core = name.core or name.concepts
        if core <= groups.general and "time" in name.concepts - self.said:
            return False  # `userTime` is no user
        if self.said.isdisjoint(core) or (self.is_inverted and not name.negative and truth(field.value) is None):
            return False
        if truth(field.value) is not None:
            if not core - groups.switch - groups.light - groups.general <= denial.clause:
                return False
            if denial.of_record and not denial.absolute:
                return False
            return self._needed - groups.general - groups.switch - groups.wrapper <= field.key.concepts
        if not core - {"to"} <= self.said or (self.said == {"source"} and name.concepts != self.said):
            return False
        if not (denial.absolute or denial.of_record or field.value is None or self._is_dated(field)):
            return False
        if "id" in name.concepts and [word.concept for word in denial.thing[-1:]] == ["name"]:
            return False
        if "id" in name.concepts and all(word.text.endswith("ed") for word in denial.thing):
            return False  # a `transferId` does not show that anything was transferred
        if denial.of_record and not denial.absolute and not name.concepts.isdisjoint(groups.counting - self.said):
            return False  # a count of files does not identify them
        return self._is_covered(field)

    def is_implied(self, field: Field) -> bool:
        """What the field holds is one of the things denied: `externalRecipients`, or `linkDomain` for "no links"."""
        denial, groups, name = self.denial, self._groups, field.key.name
        if not self.thing or not (denial.absolute or denial.of_record) or name.negative or self.is_inverted:
            return False
        if "id" in name.concepts and denial.thing[-1].concept == "name":
            return False
        concepts = [word.concept for word in name.words]
        head = next((concept for concept in reversed(self.thing) if concept not in groups.wrapper), None)
        if head not in concepts or not name.concepts.isdisjoint(groups.limit | {"time", "date"} - self.said):
            return False
        following = set(concepts[concepts.index(head) + 1 :]) - groups.wrapper - self.said
        is_address = following == {"ip"} and head in ("source", "origin", "destination")
        if not following <= groups.attribute or (following and not denial.absolute and not is_address):
            return False
        if following and not set(self.thing) - groups.wrapper <= field.key.concepts and not is_address:
            return False  # "no source host" is too far from `hostUrl`
        if self.said == {"source"} or (type(field.value) is dict and head in groups.general):
            return False
        if (
            len(self.thing) == 1
            and head in groups.general
            and not name.core - groups.attribute - ({"source"} if denial.of_record else set()) <= self.said
        ):
            return False
        if type(field.value) is bool or presence(field.value) is not Presence.SOMETHING:
            return field.value is True and not following and denial.absolute and self._needed <= field.key.concepts
        return self._is_covered(field)

    def is_trace(self, field: Field) -> bool:
        """A `quarantineFolder` is there only if something was quarantined, and a thing's `type` only if it is there."""
        name, groups = field.key.name, self._groups
        if self.is_inverted or type(field.value) is not str or presence(field.value) is not Presence.SOMETHING:
            return False
        if self.denial.of_record and not self.denial.absolute:
            is_kind = name.concepts == {"type"} or field.step == "type"
            return is_kind and self._needed == name_of(field.value, self.lexicon).concepts and not self._predicate
        verbs = [word for word in self.denial.thing + self.denial.predicate if word.kind == "content"]
        if len(verbs) != 1 or not verbs[0].text.endswith("ed") or len(name.words) != 2:
            return False
        return name.words[0].concept == verbs[0].concept and name.words[1].concept in groups.aftermath

    def holders(self, fields: Fields) -> list[Field]:
        """Fields whose value spells out the whole denial: `chat:write` for "no permission to write to chat"."""
        if not self.denial.absolute or self.is_inverted or not self.thing:
            return []
        needed = self._needed - self._groups.general - self._groups.optional - {"permission"}
        if needed.isdisjoint(self.thing) or len(needed) > 4:
            return []
        # A word's first letters are in any value that has the word, unless by a synonym.
        start = max(
            (word.stem for word in self.denial.thing + self.denial.predicate if word.concept in needed),
            key=len,
            default="",
        )[:-1]
        if start not in fields.lowered:
            return []
        return [
            field
            for field in fields.all
            for code in (field.value[:200] if type(field.value) is list else [field.value])
            if type(code) is str and len(code) < 80 and start in code.lower() and self._spells(code, needed, field)
        ]

    def _spells(self, code: str, needed: set[str], field: Field) -> bool:
        name = name_of(code, self.lexicon)
        entries = field.parent.value if field.parent and type(field.parent.value) is list else []
        if field.step != "value" and any(type(entry) is dict and "value" in entry for entry in entries[:1]):
            return False  # it only names a measure, whose value is beside it
        if name.negative or "@" in code or not field.key.concepts.isdisjoint(self._groups.labelling):
            return False
        if len(needed) == 1:
            is_kind = field.key.name.concepts.isdisjoint({"name", "log"}) and not self.denial.of_record
            return is_kind and name.core - self._groups.light == self._needed
        return len(name.words) <= 6 and needed <= name.concepts | field.key.name.concepts

    def overlap(self, field: Field) -> tuple[set[str], float]:
        """The words of a null field's name that the denial uses or hints at, and their share of the name."""
        denial, groups, name = self.denial, self._groups, field.key.name
        old = self.lexicon.role("old")
        if (
            not name.words
            or self.is_inverted
            or (old in field.key.roles.items() and not any(old in w.roles.items() for w in denial.thing))
        ):
            return set(), 0.0
        if (
            denial.absolute
            and self.thing[-1:] == [name.words[-1].concept]
            and self._needed - {"login"} <= field.key.concepts
        ):
            return set(self.thing), 1.0  # `src_account` for "no account was used"
        about = {word.concept for word in name.words if not word.name_roles or word.concept in self.lexicon.related}
        about = (about & name.core) - groups.modifier - groups.general or about & groups.light - {"name", "set"}
        about = about - groups.switch - groups.attribute or about  # `is_firewall_enabled` is about the firewall
        if name.core == {"user"} and {"person", "human"} & {word.concept for word in denial.thing}:
            about = {"user"}
        about = about or (set(name.core) if len(name.core) > 1 else about)  # `externalRecipient` is all roles
        said = self.said | (denial.clause & groups.light)
        is_pointed = not set(self.thing) <= groups.general | groups.vague | self.lexicon.hinting
        hints = set() if not denial.absolute else self.said if is_pointed else denial.clause
        met = {c for c in about if c in said or not hints.isdisjoint(self.lexicon.related.get(c, ()))}
        head = self.thing[-1] if len(self.thing) > 1 else ""
        is_modifier = head and head not in groups.vague | groups.general | groups.wrapper | field.key.concepts
        is_hinted = met.isdisjoint(said) and not hints.isdisjoint(self.thing[:-1]) and head not in self.lexicon.hinting
        if is_modifier and (is_hinted or (met < about and met <= set(self.thing[:-1]))):
            return set(), 0.0  # "no admin rights" is not about `adminOverride`
        return met, len(met) / len(about) if about else 0.0

    def _is_covered(self, field: Field) -> bool:
        """Every word of the denial is in the field's path or, failing that, in what it holds."""
        rest = self._needed - field.key.concepts
        if self.elsewhere and not self.elsewhere <= field.key.concepts:
            return False
        is_plain = type(field.value) is not dict and self.lexicon.role("destination") not in field.key.roles.items()
        if len(self.thing) > 1 and is_plain:
            rest -= self._groups.optional
        return not rest or (bool(self.thing) and rest <= self._value_concepts(field))

    def _is_dated(self, field: Field) -> bool:
        """`assignedTo` and `resolvedTime` hold something only when it happened."""
        words = field.key.name.words
        return bool(words) and words[0].text.endswith("ed") and field.key.name.core - {"to"} <= self._predicate

    def _value_concepts(self, field: Field) -> set[str]:
        """The words of its value, its members, and the values beside an object that say what kind of thing it is."""
        value = revealed(field.value)
        texts = list(value) if type(value) is list else [*value, *value.values()] if type(value) is dict else [value]
        if type(value) is dict and field.parent and type(field.parent.value) is dict:
            texts += field.parent.value.values()
        texts += [child for member in texts[:100] if type(member) is dict for child in member.values()]
        texts += [member for child in texts[:100] if type(child) is list for member in child]
        short = [text for text in texts[:500] if type(text) is str and len(text) < 200 and number(text) is None]
        if any("@" in text for text in short[:1]):
            short.append("user account email")
        return {concept for text in short for concept in name_of(text, self.lexicon).concepts}
