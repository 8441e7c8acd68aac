"""The errors that users are meant to read."""


class ClaimledgerError(Exception):
    """Something that the user can put right. The message names the cause; commands print it and exit with 2."""


class OutageError(ClaimledgerError):
    """A service does not answer. Never a finding: agents wait and try again."""


class UnreadableError(ClaimledgerError):
    """Bytes that are no event. The message never quotes them, since they may hold withheld values."""

    def __init__(self, message: str, code: str = "unreadable_event") -> None:
        super().__init__(message)
        self.code = code
