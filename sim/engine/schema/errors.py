"""The two errors that a user can mend, and where each problem is."""

import difflib
import functools
import linecache
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_ENGINE = Path(__file__).resolve().parents[1]


@functools.cache
def is_in_the_engine(file: str | Path) -> bool:
    """So that a fault is put down to the line of the game that led to it."""
    return Path(file).resolve().is_relative_to(_ENGINE)


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong. `text` says it all, and the rest say where it is, as far as that is known."""

    text: str
    key: str | None = None
    file: str | None = None
    tab: str | None = None  # of a workbook
    row: int | None = None  # as a spreadsheet numbers it
    column: str | None = None  # the game's name for it, such as "count"
    cell: str | None = None  # such as "B3"
    line: int | None = None  # of a study or a game's source
    game: int | None = None  # the number of the game that went wrong

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


class InputError(ValueError):
    """A study, sheet or option is wrong. `problems` has all that was found, in words, and `details` has it as data.

    Where one sentence tells of several cells, each has its own entry in `details`.
    """

    def __init__(self, *problems: str | Problem) -> None:
        self.details = tuple(found if isinstance(found, Problem) else Problem(found) for found in problems)
        self.problems = tuple(dict.fromkeys(problem.text for problem in self.details))
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class GameError(InputError):
    """A game's rules or bots misbehaved."""


class CrashError(GameError):
    """They raised an exception in the middle of a game."""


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


def at_line(file: str, line: int, what: str) -> Problem:
    return Problem(f"{file}, line {line}: {what}\n  {source_line(file, line)}", file=file, line=line)


def at_authors_line(error: BaseException, file: str) -> Problem:
    """An error with the innermost line that it passed through in the folder of an author's file."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if Path(frame.filename).parent == Path(file).parent] or frames)[-1]
    what = str(error) if isinstance(error, GameError) else f"{type(error).__name__}: {error}"
    return at_line(frame.filename, frame.lineno or 0, what)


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
