"""`claimledger procedure enable`."""

from claimledger.ops.procedure_switch import switch_command

command = switch_command(
    "enable", "enabled", "Undo a disabling. What arrived meanwhile, within the horizon, is then verified."
)
