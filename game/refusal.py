"""The errors that are shown to people."""

# For callers of the library. The bot words the same causes from its catalogues.
_ENGLISH = {
    "hand_size": "A puzzle needs 2 to 6 numbers, not {count}.",
    "number_range": "Numbers go from 1 to 100, so {text} is out of range.",
    "target_range": "The target must be a whole number from 1 to 999, not {text!r}.",
    "target_apart": "Give the target, {text}, apart from the cards.",
    "not_a_card": "{text!r} is not a card. Use A, J, Q, K or numbers from 1 to 100.",
    "ambiguous": "{text!r} could be {first} or {second}. Put spaces between the cards.",
}


class RefusalError(ValueError):
    """What a person asked for cannot be done. `cause` names the sentence that says why, and `details` fill it."""

    def __init__(self, cause: str, **details: object) -> None:
        super().__init__(cause, details)
        self.cause = cause
        self.details = details


class MistypedError(RefusalError):
    """A refusal of what was typed, which an example helps to mend."""


class PuzzleError(MistypedError):
    """These cards and this target are no puzzle."""

    def __str__(self) -> str:
        return _ENGLISH[self.cause].format(**self.details)
