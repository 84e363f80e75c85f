"""The error that users can put right, and how their text is quoted in it."""

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Bad input or usage. The message names the cause and, where there is one, the fix."""


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, with control characters spelt out."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")
