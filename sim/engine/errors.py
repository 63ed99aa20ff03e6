"""The two errors that a user can mend."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A study, sheet or option is wrong. It holds every problem found, a sentence each."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class GameError(InputError):
    """A game's rules or bots misbehaved."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that gives the nearest valid spelling, or nothing if none is near."""
    nearest = difflib.get_close_matches(word.lower()[:200], list(known), n=1, cutoff=0.55)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
