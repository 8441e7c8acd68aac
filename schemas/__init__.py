"""What an event is: its Avro schema, its model, its topic and its bytes."""

from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.schemas.inputs import Acknowledgement, ProcedureEvent, Record, Response, Review, Run
from claimledger.schemas.outputs import Missing, Reconciliation, ReviewOutcome, VerdictEvent
from claimledger.schemas.position import Position

__all__ = [
    "Acknowledgement",
    "ClaimledgerError",
    "Missing",
    "OutageError",
    "Position",
    "ProcedureEvent",
    "Reconciliation",
    "Record",
    "Response",
    "Review",
    "ReviewOutcome",
    "Run",
    "VerdictEvent",
]
