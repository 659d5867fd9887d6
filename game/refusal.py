"""The one error that is shown to people."""


class RefusalError(ValueError):
    """What a person asked for cannot be done. `cause` names the sentence that says why, and `details` fill it."""

    def __init__(self, cause: str, **details: object) -> None:
        super().__init__(cause, details)
        self.cause = cause
        self.details = details
