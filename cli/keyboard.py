"""Lines that a person types, or that a pipe gives."""

import io
import sys

from ..reports.terminal.results import printable


def say(text: str) -> None:
    print(printable(text), flush=True)


def ask(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    try:
        # PowerShell starts a pipe with a byte order mark.
        typed = input(prompt).removeprefix("\ufeff")
    except EOFError:
        say("")
        raise
    if not sys.stdin.isatty():
        say(typed)  # as a terminal would have shown it
    return typed
