"""`claimledger procedure disable`."""

from claimledger.ops.procedure_switch import switch_command

command = switch_command(
    "disable", "disabled", "Stop verifying under a procedure. Its answers go to a person until it is enabled again."
)
