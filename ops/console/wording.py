"""What the pages call states, stages and standings, and what each means."""

from typing import Final, NamedTuple


class Term(NamedTuple):
    label: str
    meaning: str


STATES: Final = {
    "gap": Term("Gap", "Past the deadline, and some records were not judged."),
    "failed": Term("Failed", "The pipeline reported an error."),
    "silent": Term("Silent", "A run was due, and none came."),
    "undeclared": Term("Undeclared", "Records came, but no run event said what was found."),
    "lagging": Term("Lagging", "Past the deadline, but the workers have not read that far. Lag is not loss."),
    "in_flight": Term("In flight", "Not all judged yet, and the deadline has not come."),
    "quiet": Term("Quiet", "The query ran, and found nothing."),
    "complete": Term("Complete", "Every record that was found has been judged."),
}
"""The most urgent first."""

STAGES: Final = {
    "declared": Term("In the run event", "Its record never came."),
    "record": Term("As a record", "No response came."),
    "response": Term("As a response", "No record came."),
    "procedure": Term("As a pair", "No procedure was in force for it."),
    "model_error": Term("At the model", "The call failed."),
    "conflict": Term("In conflict", "Two events gave it different content."),
}

STANDINGS: Final = {
    "untested": Term("Earlier", "It has no fixtures. Records that name this version still get it."),
    "passed": Term("Earlier", "Its fixtures passed. Records that name this version still get it."),
    "awaiting_fixtures": Term("Awaiting fixtures", "It is not used until its fixtures pass."),
    "failed_fixtures": Term("Failed fixtures", "It is not used until its fixtures pass."),
    "disabled": Term("Disabled", "Records that name it go to a person."),
}

KINDS: Final = {
    "answer": "The model answered",
    "error": "The model call failed",
    "timeout": "The deadline passed",
    "conflict": "Events conflict",
    "unreadable": "An event could not be read",
}

VIEWS: Final = {
    "queue": Term("Needs a person", "Flagged verdicts that nobody has reviewed yet."),
    "sample": Term("Sample of verified", "Verified verdicts that nobody has reviewed, shuffled. Start at the top."),
    "reviewed": Term("Reviewed", "Verdicts with a review."),
    "all": Term("All", "Every verdict, superseded ones too."),
}

MAX_NOTE_LENGTH: Final = 4000

NO_VALUE: Final = {
    "grounded": "nothing against it",
    "unknown_field": "no such field",
    "ambiguous_field": "several such fields",
    "withheld_field": "withheld",
    "unknown_evidence": "no such item",
    "denial_contradicted": "what was denied: see the finding",
}
"""By a claim's result: what stands for the record's value where the claim carries none."""
