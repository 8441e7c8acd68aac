"""A model's sentence as words, with the reach of each negation."""

import re
from functools import cached_property, lru_cache
from typing import Final

from claimledger.validators.english.lexicon import ENDS_CLAUSE, Lexicon, Word
from claimledger.validators.english.quantities import Quantity, quantities_in

QUOTATION: Final = re.compile(
    r"""(?<![\w"])"([^"\n]{1,500})"|“([^“”\n]{1,500})”|`([^`\n]{1,500})`"""
    r"""|(?<![\w'’])['‘](?=\S)((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+)(?<=\S)['’](?!\w)"""
)
_QUOTED: Final = "\ue000"
_OPENING: Final = "([{<*\"'“‘`"
_CLOSING: Final = ".,;:!?)]}>*\"'”’`"
_DASH: Final = re.compile(r"[—\n]|\s[–-]\s")
_NUMBER: Final = re.compile(r"[~$€£#]?(-?[0-9][0-9,]*+(?:\.[0-9]++)?)(?:-?(%|[a-z]{1,12})(?:-[a-z]+)?)?")
_NOT_A_UNIT: Final = frozenset({"fa", "sv", "password"})
_PLAIN: Final = re.compile(r"[^\W\d_]+(?:[-/'’][^\W\d_]+)*")
_COMMA: Final = Word(",", "punctuation")
_BREAK: Final = Word(";", "punctuation")
_STOP: Final = Word(".", "punctuation")
_BRACKET: Final = Word("(", "punctuation")
_QUOTATION_WORD: Final = Word(_QUOTED, "quotation")


class Sentence:
    """One claim's sentence, or all of the reasoning. Quoted text is one opaque word."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.lexicon = lexicon
        self.quotations: list[str] = []
        if '"' in text or "`" in text or " '" in text or text[0] == "'" or not text.isascii():
            text = QUOTATION.sub(self._set_aside, text)
        if "\n" in text or " - " in text or not text.isascii():
            text = _DASH.sub(" ; ", text)
        self.chunks = text.split()
        """What lies between spaces, as written."""
        known = _plain_chunks(lexicon)
        words: list[Word] = []
        for chunk in self.chunks:
            words += known.get(chunk) or _read_chunk(chunk, lexicon, known)
        self.words = lexicon.with_phrases(words)
        self.kinds = {word.kind for word in self.words}

    def _set_aside(self, match: re.Match[str]) -> str:
        self.quotations.append(match[match.lastindex or 0])
        return _QUOTED

    @cached_property
    def concepts(self) -> set[str]:
        return {word.concept for word in self.words}

    @cached_property
    def negated(self) -> list[bool]:
        """For each word, whether a negator earlier in its clause, or its own prefix, turns it."""
        if "negator" not in self.kinds:
            return [word.negative for word in self.words]
        flags, active = [], False
        for at, word in enumerate(self.words):
            if word.kind == "negator":
                flags.append(active and bool(word.states))  # "failed to" says that it failed
                active = True
                continue
            if active and word.kind in ENDS_CLAUSE and not self.continues_list(at):
                active = False
            flags.append(active != word.negative)
        return flags

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities_in(self.words)

    def find(self, text: str, lexicon: Lexicon) -> range | None:
        """The positions of the first mention of a lower-case text."""
        texts = [word.text for word in self.words]
        wanted = [text] if text in texts else [word.text for word in Sentence(text, lexicon).words]
        starts = (at for at, first in enumerate(texts) if wanted and first == wanted[0])
        return next((range(at, at + len(wanted)) for at in starts if texts[at : at + len(wanted)] == wanted), None)

    def continues_list(self, at: int) -> bool:
        """Whether a comma or "yet" leaves a negation in force, as in "no verdict, name or action"."""
        if self.words[at].text == "yet":
            return self.words[at - 1].kind == "negator"
        if self.words[at] is not _COMMA:
            return False
        for word in self.words[at + 1 : at + 12]:
            if word.text in ("or", "nor"):
                return True
            if word.kind in ("auxiliary", "boundary", "negator") or (word.kind == "punctuation" and word is not _COMMA):
                return False
        return False

    def clause(self, at: int) -> range:
        """The positions of the clause around one word, as far as 40 words each way."""
        words, start, end = self.words, at, at + 1
        while start > max(0, at - 40) and words[start - 1].kind not in ENDS_CLAUSE:
            start -= 1
        while end < min(len(words), at + 40) and (words[end].kind not in ENDS_CLAUSE or self.continues_list(end)):
            end += 1
        return range(start, end)

    def is_hedged(self, at: int) -> bool:
        """Whether a word lies in a condition, a guess or advice."""
        for word in reversed(self.words[max(0, at - 25) : at]):
            if word.hedges:
                return True
            if word.kind in ENDS_CLAUSE and word.text not in ("and", "who", "when", "where"):
                return False
        return False


@lru_cache(maxsize=64)
def _plain_chunks(lexicon: Lexicon) -> dict[str, list[Word]]:
    """Ordinary words as they were written, each read once. Numbers and identifiers are never kept."""
    return {}


def _read_chunk(chunk: str, lexicon: Lexicon, known: dict[str, list[Word]]) -> list[Word]:
    opened = chunk.lstrip(_OPENING)
    bare = opened.rstrip(_CLOSING)
    text = bare.lower()
    plain = text.isalpha() or bool(_PLAIN.fullmatch(text))
    words = [_BRACKET] if chunk[0] == "(" else []
    if plain:
        words += _plain_words(text, lexicon)
    elif _QUOTED in text:
        words.append(_QUOTATION_WORD)
    elif (number := _NUMBER.fullmatch(text)) and number[2] not in _NOT_A_UNIT:
        words.append(Word(number[1], "number"))
        words += [lexicon.word(number[2])] if number[2] else []
    elif text in ("2fa", "2sv", "e.g", "att&ck", "sha256", "sha1", "md5", "<", ">", "%"):
        words.append(lexicon.word(text))
    elif text:
        words.append(Word(text.removesuffix("'s").removesuffix("’s"), "identifier"))
    if (closing := opened[len(bare) :].strip("\"'”’`*")) and text != "e.g":
        mark = closing[-1]
        words.append(_COMMA if mark == "," else _STOP if mark in ".!?" else _BRACKET if mark == ")" else _BREAK)
    if plain and len(chunk) < 40:
        if len(known) > 50_000:
            known.clear()
        known[chunk] = words
    return words


def _plain_words(text: str, lexicon: Lexicon) -> list[Word]:
    text = text.replace("’", "'")
    if text.endswith("n't"):
        verb = {"ca": "can", "wo": "will"}.get(text[:-3], text[:-3])
        return [lexicon.word(verb), lexicon.word("not")]
    if text == "n/a":
        return [lexicon.word(text)]
    if text.startswith(("no-", "not-", "zero-", "one-", "first-")) and text != "no-one":
        return [Word(text)]  # "no-reply" denies nothing, and "one-time" counts nothing
    text = text.replace("non-", "non").replace("-and-", "-").replace("/", "-or-").replace("'", "-")
    return [lexicon.word(part) for part in text.split("-")]
