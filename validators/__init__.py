"""What "verified" means. Pure: nothing here talks to a service, a clock or a model."""

from claimledger.schemas.verdict import Claim, Finding, Verdict
from claimledger.validators.front_matter import ProcedureError
from claimledger.validators.procedure import Procedure
from claimledger.validators.verifier import VERSION, verify

__all__ = ["VERSION", "Claim", "Finding", "Procedure", "ProcedureError", "Verdict", "verify"]
