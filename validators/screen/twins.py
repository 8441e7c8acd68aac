"""The sentence gives the role of the cited field's twin: "the source port was 443", citing `dest_port`."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.names import name_of
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import ROLE, Role
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.rivals import describe, is_true_too, may_report

_LINEAGE: Final = frozenset({"from", "by", "under", "its", "above", "behind", "created", "caller", "calling"})
_PROGRAMS: Final = frozenset({"binary", "executable"})
_MAX_CANDIDATES: Final = 2000


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if not cited.roles and sentence.concepts.isdisjoint(context.lexicon.groups.marked):
        return None
    if not sentence.marks & ROLE and not cited.key.parts:
        return None
    wanted = _other_roles(sentence, cited, context)
    if not wanted:
        return None
    fields, neutral = context.fields, cited.name.neutral
    candidates = (fields.named_with(neutral) if neutral else fields.all)[:_MAX_CANDIDATES]
    twins = [
        field for field in candidates if _has_role(field, wanted, cited, context) and _is_twin(field, cited, context)
    ]
    if not twins and sentence.texts[:2] == ["the", "parent"] and _is_only_of_child(cited, context):
        return "is about its parent"
    if not twins and _is_other_time(sentence, wanted, cited, context):
        return "is about the other side of the change"
    if not twins or any(is_true_too(sentence, cited, twin.value) for twin in twins):
        return None
    if type(text := cited.quote or cited.value) is str and wanted <= name_of(text, context.lexicon).roles.items():
        return None  # in "the severity was high", citing "high", the value is no role
    return describe(twins[0], sentence, cited, context)


def _is_other_time(sentence: Sentence, wanted: set[Role], cited: Cited, context: Context) -> bool:
    """A new value is said to be the old one, and nothing old in the record holds it."""
    old, mention = context.lexicon.role("old"), cited.mention_in(sentence)
    if old not in wanted or cited.roles.get(old[0]) != 1 or not mention or not mention.is_defined or context.view.hides:
        return False
    earlier = [field for field in context.fields.all[:_MAX_CANDIDATES] if old in field.key.roles.items()]
    return bool(earlier) and not any(cited.spelling in str(field.value).lower() for field in earlier)


def _is_only_of_child(cited: Cited, context: Context) -> bool:
    line = context.lexicon.role("parent")[0]
    held = (field for field in context.fields.named_with({"parent"}) if str(cited.value) in str(field.value))
    return (
        "process" in cited.concepts
        and cited.key.end is None
        and line not in cited.roles
        and not context.view.hides
        and not any(held)
    )


def _other_roles(sentence: Sentence, cited: Cited, context: Context) -> set[Role]:
    """The roles that the sentence gives instead of the cited field's."""
    places = sentence.marked(ROLE) if sentence.marks & ROLE else ()
    said = {role for at in places if not sentence.negated[at] for role in sentence.words[at].roles.items()}
    parent, old = context.lexicon.role("parent"), context.lexicon.role("old")
    own = cited.roles.items()
    said |= _roles_of_value(sentence, cited, context)
    if old[0] in cited.roles and "had been" in sentence.lowered and "until" in sentence.texts:
        said.add(old)
    # A sentence about a parent or a former value says so. "The process is x" and "the role is x" do not.
    if parent in own and parent not in said and _is_about_process(sentence):
        said.add(context.lexicon.role("child"))
    if old in own and old not in said and _is_about_present(sentence):
        said.add(context.lexicon.role("new"))
    # A field without a role, such as `process.name`, is told apart only from one whose role is always marked.
    return {
        role
        for role in said
        if ((role[0], cited.roles[role[0]]) not in said if role[0] in cited.roles else role in (parent, old))
    }


def _roles_of_value(sentence: Sentence, cited: Cited, context: Context) -> set[Role]:
    """The roles that the sentence gives the cited value. Reading them is costly, so first there must be a twin."""
    parts, neutral = cited.key.parts, cited.name.neutral
    if not parts or cited.kind == "flag" or (value := str(cited.value).lower()[:200].strip()) not in sentence.lowered:
        return set()
    alike = [field for field in context.fields.all if field.key.name.neutral == neutral]
    has_twin = any(field.key.parts != parts and field.value != cited.value for field in alike)
    span = sentence.find(value) if has_twin and value else None
    return {role for role in roles_given(sentence, span) if role[0] in parts} if span else set()


def _is_about_process(sentence: Sentence) -> bool:
    spawns = not sentence.concepts.isdisjoint(sentence.lexicon.groups.spawning)
    is_run = sentence.texts[2:5] in (["that", "ran", "was"], ["that", "was", "run"], ["that", "was", "executed"])
    is_named = "process" in sentence.texts or not _PROGRAMS.isdisjoint(sentence.texts[:3])
    return is_named and (is_run or not spawns) and _LINEAGE.isdisjoint(sentence.texts)


def _is_about_present(sentence: Sentence) -> bool:
    is_past = any(text.endswith("ed") or text in ("was", "were", "had", "from", "until") for text in sentence.texts)
    return "is" in sentence.texts and not is_past and not any(sentence.negated)


def _has_role(field: Field, wanted: set[Role], cited: Cited, context: Context) -> bool:
    """One of the wanted roles, or none where the cited field's is the marked one, and otherwise the same roles."""
    roles = field.key.roles
    if wanted.isdisjoint(roles.items()):
        marked = context.lexicon.role("parent"), context.lexicon.role("old")
        if not any(line not in roles and (line, cited.roles.get(line)) in marked for line, _ in wanted):
            return False
    return cited.kind == "time" or field.key.name.roles.items() - wanted <= cited.name.roles.items()


def _is_twin(field: Field, cited: Cited, context: Context) -> bool:
    wrapper = context.lexicon.groups.wrapper
    theirs, ours = field.key.name.neutral, cited.name.neutral
    if theirs != ours:
        is_alike = (
            cited.kind == "time" or field.step == cited.place.trail[-1] or theirs - wrapper == (ours - wrapper or None)
        )
        if not is_alike or kind_of(field.value) != cited.kind:
            return False
    return may_report(field) and (field.value is not None or "old" in field.key.concepts or "new" in field.key.concepts)
