"""The words of a key and of the keys above it. Records of one kind share their keys, so each is read once."""

from functools import lru_cache
from typing import Final

from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.names import Name, name_of
from claimledger.validators.english.words import Sides

_MAX_REMEMBERED: Final = 50_000
_LONGEST: Final = 100
_EITHER_END: Final = frozenset({"entity", "object", "member", "participant", "resource"})
_ENDS_OF_CHANGE: Final = {"from": "old", "to": "new"}


class Key(dict[str, "Key"]):
    """`key[text]` is the key beneath it."""

    __slots__ = ("_count", "_lexicon", "concepts", "end", "is_plain_user", "name", "parts", "roles", "text")

    def __init__(self, text: str, parent: "Key | None", lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._count: list[int] = [0] if parent is None else parent._count
        self.text = text
        is_change = parent is not None and "modify" in parent.concepts
        own = name_of(_ENDS_OF_CHANGE.get(text, text) if is_change else text, lexicon)
        is_bare = parent is not None and bool(parent.text) and own.core <= lexicon.groups.switch
        self.name: Name = name_of(f"{parent.text}_{text}", lexicon) if parent is not None and is_bare else own
        """Its own words, with its parent's when it is only `items`, `count` or `enabled`."""
        self.concepts: frozenset[str] = own.concepts if parent is None else parent.concepts | own.concepts
        """The words of its whole path."""
        self.roles: Sides = own.roles if parent is None else parent.roles | own.roles
        """The roles of its whole path. The innermost wins."""
        self.parts = self._parts()
        """Those of its roles that a value can be given in a sentence."""
        is_grantee = "principal" in own.concepts and "assign" in self.concepts
        self.end: int | None = None if is_grantee else _end(own, lexicon, None if parent is None else parent.end)
        """0 for a field of whoever acts, 1 for one of what is acted on. The innermost key that says so wins."""
        self.is_plain_user = self.end is None and _is_plain_user(self.concepts, lexicon)
        """As `userId` and `auth.user.email` are. In an audit event, that is the one who acted."""

    def __missing__(self, text: str) -> "Key":
        key = Key(text[:_LONGEST], self, self._lexicon)
        self._count[0] += 1
        if self._count[0] > _MAX_REMEMBERED:
            top_key.cache_clear()
        elif len(text) <= _LONGEST:
            self[text] = key
        return key

    def _parts(self) -> Sides:
        role = self._lexicon.role
        if "nat" in self.concepts:
            return {}
        if not self.roles and self.name.core - {"email", "key"} == {"user"}:
            return dict([role("actor")])  # in an audit event, a plain `user` is the one who acted
        lines = {role(name)[0] for name in ("actor", "parent", "source", "old", "local")}
        return {line: side for line, side in self.roles.items() if line in lines}


def _is_plain_user(path: frozenset[str], lexicon: Lexicon) -> bool:
    rest = path - lexicon.groups.wrapper - lexicon.groups.general - {"admin", "ip", "authenticate"}
    return not rest and not path.isdisjoint({"user", "admin"}) and path.isdisjoint({"parameter", "response"})


def _end(name: Name, lexicon: Lexicon, inherited: int | None) -> int | None:
    if not name.concepts.isdisjoint({"nat", "reply", "return", "origin", "original", "log", "event", "data"}):
        return None if name.roles else inherited  # a translated address, a return path or a log's source
    if name.core - {"tag"} == {"source"} and not name.concepts.isdisjoint({"id", "tag", "name", "type"}):
        return inherited  # a `sourceId` says where the record came from
    if "request" in name.concepts and not name.concepts.isdisjoint({"host", "path", "url", "method"}):
        return None  # what a client asked for is not the client
    lines = lexicon.role("source")[0], lexicon.role("actor")[0]
    unsure = _EITHER_END if inherited is None else _EITHER_END | {"principal", "identity"}
    words = [word for word in name.words if word.concept not in unsure]
    sides = [word.name_roles[line] for word in words for line in lines if line in word.name_roles]
    return inherited if not sides else sides[0] if len(set(sides)) == 1 else None


@lru_cache(maxsize=64)
def top_key(lexicon: Lexicon) -> Key:
    return Key("", None, lexicon)
