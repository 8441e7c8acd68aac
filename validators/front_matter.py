"""Reading a procedure's file: its encoding, and YAML in which `No` and `1.10` stay text."""

import codecs
import re
from typing import Any, Final

import yaml

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.json_event import encodable
from claimledger.schemas.limits import MAX_DEPTH, MAX_TEXT_BYTES
from claimledger.validators.json_text import STRICT

_FENCED: Final = re.compile(r"---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*\n(.*)", re.DOTALL | re.MULTILINE)
_JSON_SCALAR: Final = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_YAML_WORDS: Final = {"True": True, "False": False, "~": None, "": None}
_MAX_NODES: Final = 200_000


class ProcedureError(ClaimledgerError, ValueError):
    """A procedure that cannot be used. The message names the key or the line."""


def normalise(source: str | bytes) -> str:
    """The same text however it was saved: no byte-order mark, LF line ends, one final line end."""
    if len(source) > MAX_TEXT_BYTES:
        raise ProcedureError(f"The procedure is larger than {MAX_TEXT_BYTES:,} bytes.")
    text = source if isinstance(source, str) else _decode(source)
    text = text.removesuffix("\x1a").lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return encodable(text.strip() + "\n")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise ProcedureError("The procedure is not text. Save it as UTF-8.")


def split(text: str) -> tuple[dict[str, Any], str]:
    """The front matter's keys, and the instructions that follow it."""
    parts = _FENCED.match(text)
    if not parts:
        raise ProcedureError("A procedure begins with YAML front matter between two lines of `---`.")
    try:
        node = yaml.compose("\n" + parts[1], yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = ' Put quotes around a path with brackets: "Files[*].Name".' if "[*]" in parts[1] else ""
        raise ProcedureError(f"The front matter is not valid YAML{line}: {error.problem}.{hint}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ProcedureError(f"The front matter is not valid YAML: {error}") from None
    if not isinstance(node, yaml.MappingNode):
        raise ProcedureError("The front matter must hold keys: id, version, author and verdicts at least.")
    return _Converter().convert(node, ()), parts[2].strip()


class _Converter:
    """Scalars stay text, except in a fixture's record and response, where they have their JSON types."""

    def __init__(self) -> None:
        self._nodes = 0

    def convert(self, node: yaml.Node, keys: tuple[str, ...]) -> Any:
        self._nodes += 1
        if self._nodes > _MAX_NODES or len(keys) > MAX_DEPTH:
            raise ProcedureError("The front matter is too large or too deeply nested.")
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(child, (*keys, "*")) for child in node.value]
        if isinstance(node, yaml.MappingNode):
            mapping = {}
            for key, child in node.value:
                line = key.start_mark.line + 1
                if not isinstance(key, yaml.ScalarNode):
                    raise ProcedureError(f"The key on line {line} is not text.")
                if key.value in mapping:
                    raise ProcedureError(f"The key `{key.value}` is repeated on line {line}.")
                mapping[key.value] = self.convert(child, (*keys, key.value))
            return mapping
        if len(keys) > 3 and keys[0] == "fixtures" and isinstance(node, yaml.ScalarNode) and node.style is None:
            if len(node.value) < 1000 and _JSON_SCALAR.fullmatch(node.value):
                return STRICT.decode(node.value)
            return _YAML_WORDS.get(node.value, node.value)
        return encodable(node.value)
