"""The errors that mofc raises on purpose. Each message names the cause and the fix."""

import difflib
import re
from collections.abc import Iterable


class MofcError(Exception):
    """Work that could not be finished. The command line prints it without a traceback."""

    exit_code = 1


class InputError(MofcError, ValueError):
    """A bad file, option or argument."""

    exit_code = 2


class PluginError(MofcError):
    """A plugin that cannot be loaded, or that broke its interface."""

    exit_code = 2


def printable(text: str) -> str:
    """The text with ? for each code that would drive a terminal. Lines and tabs stay."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {what} {name!r}.{hint} Choices: {', '.join(choices) or 'none'}.")
