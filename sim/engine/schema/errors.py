"""The two errors that a user can mend."""

import difflib
import functools
import linecache
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

_ENGINE = Path(__file__).resolve().parents[1]


@cache
def is_in_the_engine(file: str | Path) -> bool:
    """So that a fault is put down to the line of the game that led to it."""
    return Path(file).resolve().is_relative_to(_ENGINE)


class InputError(ValueError):
    """A study, sheet or option is wrong. It holds every problem found, a sentence each."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class GameError(InputError):
    """A game's rules or bots misbehaved."""


class FieldError(GameError):
    """A field of one of a game's classes is declared wrongly."""

    def __init__(self, cls: type, name: str, fault: str) -> None:
        owner = next((base for base in cls.__mro__ if name in vars(base).get("__annotations__", ())), cls)
        self.cls, self.name = owner, name
        super().__init__(f"{owner.__name__}.{name} {fault}")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that gives the nearest valid spelling, or nothing if none is near."""
    spellings = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word.lower()[:200], spellings, n=1, cutoff=0.55)
    return f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""


def source_line(file: str, line: int) -> str:
    linecache.checkcache(file)  # a notebook may have read it before the last edit
    return linecache.getline(file, line).strip()


def at_authors_line(error: BaseException, file: str) -> str:
    """An error with the innermost line that it passed through in the folder of an author's file."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if Path(frame.filename).parent == Path(file).parent] or frames)[-1]
    what = str(error) if isinstance(error, GameError) else f"{type(error).__name__}: {error}"
    return f"{frame.filename}, line {frame.lineno}: {what}\n  {frame.line}"


def explaining(function: Callable[..., Any] | None) -> Callable[..., Any] | None:
    """One of a game's plain Python functions, made to fail with its line rather than a traceback."""
    if function is None:
        return None

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            result = function(*arguments)
            return list(result) if isinstance(result, Iterator) else result
        except InputError:
            raise
        except Exception as error:
            file = getattr(getattr(function, "__code__", None), "co_filename", "")
            raise GameError(at_authors_line(error, file)) from error

    return call
