"""The error that users can put right, warnings, and how their text is quoted in them."""

import sys

from opsweep.analysis.wording import printable

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Bad input or usage. The message names the cause and, where there is one, the fix."""


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, with control characters spelt out."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def tell(command: str, text: str) -> None:
    """Says what the user should know about a command that goes on."""
    print(f"opsweep {command}: {printable(text)}", file=sys.stderr)
