"""What the doctor says about one thing."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Result:
    level: Literal["ok", "warn", "fail"]
    """`fail`: claimledger will not run, or may lose something. `warn`: it runs, but look."""
    subject: str
    message: str
    fix: str = ""
