"""A denial that is found in a sentence."""

from functools import cached_property

from claimledger.validators.context import Citation, Context
from claimledger.validators.denying.by_name import says_no, weigh_against_nulls, weigh_by_name
from claimledger.validators.denying.outcome import Outcome, contradicted, unsupported
from claimledger.validators.denying.subjects import subject_of, weigh_subject
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.names import Name
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.fields import Fields
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import Presence, presence, truth
from claimledger.validators.screen.cited import Cited


class Spoken:
    """Weighs the denials of one answer."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._weighed: dict[object, Outcome | None] = {}

    def is_repeated(self, denial: Denial) -> bool:
        """Naming the verdict "No violation" denies nothing."""
        return any(denial.text.startswith(verdict) for verdict in self._negative_verdicts)

    def weigh(self, denial: Denial, sentence: Sentence, citation: Citation | None) -> Outcome | None:
        """Against a declared subject, else the claim's own citation, else field names. None if nothing matches."""
        context = self.context
        start = citation.scope if citation and citation.scope else context.view.root
        is_cited = bool(citation and citation.cites and citation.places)
        if subject := subject_of(denial, context):
            if citation and citation.absent and not citation.fact:
                return None  # already reported as declared
            key: object = (subject, start.trail, denial.of_record)
            if key not in self._weighed:
                declared = context.procedure.subjects[subject]
                self._weighed[key] = weigh_subject(declared, subject, start, context, denial.of_record)
            outcome = self._weighed[key]
            if not (citation and is_cited and outcome and outcome.places and outcome.code == "denial_unsupported"):
                return outcome
            is_cited_null = presence(citation.places[0].value) is Presence.UNKNOWN
            if not is_cited_null or [p.trail for p in outcome.places] != [p.trail for p in citation.places]:
                return outcome
        if citation and is_cited and (own := self._against_citation(denial, sentence, citation)):
            return own
        if citation and citation.absent and not citation.fact:
            return None
        key = (denial.text, tuple(denial.thing), frozenset(denial.clause), start.trail)
        if key not in self._weighed:
            fields = context.fields if start is context.view.root else Fields(start, context.lexicon)
            found = weigh_by_name(denial, fields, context.lexicon, self._cited_trails)
            if not found and not self._is_proven_elsewhere(denial):
                found = weigh_against_nulls(denial, fields, context.lexicon)
            self._weighed[key] = found
        outcome = self._weighed[key]
        if citation and is_cited and outcome and outcome.code == "denial_unsupported":
            if outcome.places[0].trail == citation.places[0].trail and _may_support(citation.places[0]):
                return Outcome(None, places=citation.places)
        return outcome

    def _against_citation(self, denial: Denial, sentence: Sentence, citation: Citation) -> Outcome | None:
        lexicon = self.context.lexicon
        cited = self.context.cited(citation)
        place = citation.places[0]
        said = {word.concept for word in denial.thing + denial.predicate}
        specific = (said - lexicon.groups.general) or said
        text = citation.quote or place.value
        if type(text) is str and presence(text) is Presence.SOMETHING and truth(text) is None:
            words = Sentence(text[:2000].replace("_", " "), lexicon) if " " in text else None
            if words and "negator" in words.kinds and not specific.isdisjoint(words.concepts):
                return Outcome(None, places=[place])  # the record's own text denies it
            if says_no(text, lexicon) and not denial.clause.isdisjoint(cited.concepts | Name(text, lexicon).concepts):
                return Outcome(None, places=[place])
            names_field = denial.absolute and not citation.quote and said == cited.name.concepts
            return contradicted([place]) if names_field else None
        if not self._is_related(denial, specific, cited):
            return None
        state = presence(place.value)
        if state is Presence.SOMETHING:
            # "Not enforcing", citing a simulation flag, is for the sentence screen to judge.
            is_flag = truth(place.value) is not None
            return Outcome(None, places=[place]) if is_flag and (not denial.absolute or cited.name.negative) else None
        if state is Presence.UNKNOWN and not _may_support(place) and not denial.of_record:
            return unsupported([place])
        if denial.absolute and not citation.scope and (others := self._other_members(denial, citation)):
            return contradicted(others)
        return Outcome(None, places=[place])

    def _is_related(self, denial: Denial, specific: set[str], cited: Cited) -> bool:
        """Whether the denial is about the cited field, and not another that shares a word with it."""
        if specific.isdisjoint(cited.concepts) and denial.clause.isdisjoint(
            cited.name.core - self.context.lexicon.groups.general
        ):
            return False
        unmet = specific - cited.concepts
        if (
            not unmet
            and cited.name.core
            <= denial.clause | self.context.lexicon.groups.switch | self.context.lexicon.groups.general
        ):
            return True
        rivals = [f for f in self.context.fields.named_with(specific) if f.name.core and f.name.core <= denial.clause]
        met = len(specific & cited.concepts)
        return not any(
            len(specific & rival.concepts) >= met
            and not cited.name.core <= denial.clause
            and type(rival.value) is not dict
            and rival.name.core >= specific - self.context.lexicon.groups.wrapper
            for rival in rivals
        )

    def _other_members(self, denial: Denial, citation: Citation) -> list[Place]:
        """ "No file was encrypted" is not proven by one file that was not."""
        place = citation.places[0]
        if all(type(key) is str for key in place.trail):
            return []
        things = {word.concept for word in denial.thing}
        about_list = not things.isdisjoint(
            self.context.cited(citation).concepts - self.context.cited(citation).name.concepts
        )
        if not about_list and any(character.isdigit() for character in citation.field):
            return []
        if self.context.cited(citation).is_entry:
            return []
        alike = [
            f.place(self.context.view.root)
            for f in self.context.fields.all
            if f.steps[-1] == place.trail[-1] and presence(f.value) is Presence.SOMETHING
        ]
        return [other for other in alike if other.shape == place.shape]

    def _is_proven_elsewhere(self, denial: Denial) -> bool:
        """Whether some claim cites an empty or false field that is about the same thing."""
        said = {word.concept for word in denial.thing + denial.predicate} - self.context.lexicon.groups.general
        return any(
            presence(citation.places[0].value) is Presence.NOTHING and said <= self.context.cited(citation).concepts
            for citation in self.context.grounded[:50]
        )

    @cached_property
    def _cited_trails(self) -> set[object]:
        return {place.trail for citation in self.context.citations for place in citation.places}

    @cached_property
    def _negative_verdicts(self) -> list[str]:
        return [verdict.lower() for verdict in self.context.procedure.verdicts if " " in verdict]


def _may_support(place: Place) -> bool:
    """A null or "N/A" supports the claim that cites it. "Unknown" never does."""
    return not (type(place.value) is str and "known" in place.value.lower())
