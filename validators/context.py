"""What the checks share while one answer is checked against one record."""

from typing import Any

from claimledger.schemas.verdict import Finding
from claimledger.validators.english.keys import top_key
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, dump, show
from claimledger.validators.lazy import lazy
from claimledger.validators.procedure import Procedure
from claimledger.validators.record.fields import Fields
from claimledger.validators.record.items import Items
from claimledger.validators.record.known import Known
from claimledger.validators.record.lookup import Lookup
from claimledger.validators.record.places import Place
from claimledger.validators.record.view import View
from claimledger.validators.screen.cited import Cited


class Citation:
    """One of the model's claims, and what the checks have learnt about it so far."""

    def __init__(self, index: int, given: Any, read_sentence: bool) -> None:
        keys = given if type(given) is dict else {"claim": given}
        sentence, field = keys.get("claim"), keys.get("field")
        self.index = index
        self.sentence: str = sentence if read_sentence and type(sentence) is str else ""
        self.field: str = field if type(field) is str else ""
        self.item: Any = keys.get("item")
        self.value: Any = keys.get("value")
        self.has_value = "value" in keys
        self.quote = self.absent = ""
        self.form = "value" if self.has_value and self.field.strip() else "malformed"
        if "quote" in keys or "absent" in keys:
            self._read_other_forms(keys.get("quote"), keys.get("absent"))
        if read_sentence and sentence is not None and type(sentence) is not str:
            self.form, self.absent = "malformed", ""
        self.cites = self.form != "malformed" and bool(self.field) and (self.has_value or bool(self.quote))
        """Whether it has a field and a value or a quote, as a claim that declares a denial may too."""

        self.scope: Place | None = None
        """The evidence item that `item` names."""
        self.places: list[Place] = []
        """Where it is proven. Empty unless it is grounded."""
        self.path: str | None = None
        self.recorded: str | None = None
        self.fact: str | None = None
        self.is_copy = False
        """Whether the value is cited exactly as it is recorded."""

    def _read_other_forms(self, quote: Any, absent: Any) -> None:
        """Structured output fills the keys of the forms that are not used with null."""
        if (quote is not None and type(quote) is not str) or (absent and type(absent) is not str):
            self.form = "malformed"
            return
        self.quote = quote if quote and quote.strip() else ""
        self.absent = absent.strip() if absent else ""
        if self.absent or (self.quote and self.field.strip()):
            self.form = "absent" if self.absent else "quote"
            self.has_value = self.value is not None

    @property
    def cited(self) -> str | None:
        return show(self.quote) if self.quote else show(self.value) if self.has_value else None

    def finding(self, code: str, message: str, withheld: bool = False) -> Finding:
        """A finding about this claim."""
        return Finding(
            code=code,
            message=clip(message, 2000),
            claim=self.index,
            field=clip(self.field or self.absent) or None,
            cited=self.cited,
            recorded=self.recorded,
            withheld=withheld,
        )


class Context:
    """Checks read this, and earlier ones fill in what later ones need. It lasts for one call of `verify`."""

    def __init__(self, procedure: Procedure, view: View, answer: dict[str, Any]) -> None:
        self.procedure = procedure
        self.view = view
        self.lookup = Lookup(view.root)
        """`lookup.find(field)` gives the places that a field names. Check `Place.hiding` before reporting one."""
        self.answer = answer
        self.lexicon = procedure.lexicon
        screened = procedure.prose == "screened"
        reasoning = answer.get("reasoning") if screened else None
        self.reasoning: str = _as_prose(reasoning)
        claims = answer.get("claims")
        self.citations = [
            Citation(i, given, screened) for i, given in enumerate(claims if type(claims) is list else ())
        ]
        for citation in () if procedure.evidence else self.citations:
            citation.item = None  # a further key like any other
        chosen = answer.get("verdict")
        self.verdict = procedure.spelling(chosen) if type(chosen) is str else None
        """The procedure's spelling of the model's verdict."""
        self.severity: str | None = None
        self.denied: set[object] = set()
        """The trails against which a denial has been weighed."""
        self.memo: dict[object, Any] = {}
        """For work that several claims would repeat."""
        self.items = Items(procedure.evidence, self.lookup) if procedure.evidence else None

    @property
    def grounded(self) -> list[Citation]:
        """The claims whose citation is proven."""
        return [citation for citation in self.citations if citation.places]

    @lazy
    def cited_trails(self) -> set[object]:
        return {place.trail for citation in self.citations for place in citation.places}

    def cited(self, citation: Citation) -> Cited:
        """The words of a grounded claim's field."""
        if citation not in self.memo:
            self.memo[citation] = Cited(citation.places, citation.quote, top_key(self.lexicon))
        return self.memo[citation]  # type: ignore[no-any-return]

    @lazy
    def sentences(self) -> list[tuple[Sentence, Citation | None]]:
        """Each claim's sentence with its claim, then the reasoning with None. Empty under `prose: none`."""
        texts = [(citation.sentence, citation) for citation in self.citations]
        return [(Sentence(text, self.lexicon), owner) for text, owner in [*texts, (self.reasoning, None)] if text]

    @lazy
    def known(self) -> Known:
        """What the model was shown, as text."""
        return Known(self.view, self.procedure.own_words)

    @lazy
    def fields(self) -> Fields:
        """Every field of the record, by the words of its name."""
        return Fields(self.view.root, self.lexicon)

    @lazy
    def shown(self) -> dict[str, Any]:
        """`procedure.view(record)`."""
        return self.view.flat()[0]


def finding_about(citation: Citation | None, code: str, message: str, withheld: bool = False) -> Finding:
    """A finding about a claim's sentence or, with None, about the reasoning."""
    if citation:
        return citation.finding(code, message, withheld)
    return Finding(code=code, message=clip(message, 2000), withheld=withheld)


def _as_prose(reasoning: Any) -> str:
    """Reasoning that came as a list or an object is still read."""
    if reasoning is None or type(reasoning) is str:
        return reasoning or ""
    if type(reasoning) in (list, dict):
        return "\n".join(map(_as_prose, reasoning.values() if type(reasoning) is dict else reasoning))
    return dump(reasoning)
