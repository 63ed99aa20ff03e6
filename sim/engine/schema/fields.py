"""The kinds of field that a state, a design or a bot can declare."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .errors import GameError
from .limits import WORD


class Ints:
    """Annotates an array of whole numbers. At run time it is a NumPy array."""

    def __getitem__(self, index: int | tuple[int, ...]) -> int:
        raise NotImplementedError

    def __setitem__(self, index: Any, value: Any) -> None:
        raise NotImplementedError


class Flags(Ints):
    """Annotates a yes-or-no column of a sheet."""


class Text:
    """Annotates a column of free text. Rules cannot read it, but a game's `prepare` can."""


class Floats:
    """Annotates an array of fractions. At run time it is a NumPy array."""

    def __getitem__(self, index: int | tuple[int, ...]) -> float:
        raise NotImplementedError

    def __setitem__(self, index: Any, value: Any) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Span:
    """A stretch of a state's field that a design uses, in words from the field's start."""

    start: int
    length: int
    reset: bool = True  # between games
    copied: bool = True  # with the state, for a search or a check
    # If its length varies in play: where two neighbouring words are, whose sum is the length to copy.
    counted_at: int | None = None


@dataclass(frozen=True)
class Field:
    """A field that is not a parameter. A name in `shape` stands for the length of that sheet or label list."""

    shape: tuple[int | str, ...] = ()
    start: float | tuple[int, ...] = 0
    kind: type = int
    # False spares the reset of an array that the rules always write before they read it.
    reset: bool = True
    copied: bool = True

    def layout(self, lengths: Mapping[str, int]) -> np.dtype[Any]:
        """`lengths` has the most rows of each sheet, and the length of each list of labels."""
        for length in self.shape:
            if isinstance(length, str) and length not in lengths:
                raise GameError(f'there is no sheet or list of labels named "{length}".')
        sizes = tuple(lengths[length] if isinstance(length, str) else length for length in self.shape)
        return np.dtype((np.float64 if self.kind is float else np.int64, sizes))

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        """An array that is sized for the largest sheet is mostly idle."""
        length = part.itemsize // WORD
        if self.shape and isinstance(self.shape[0], str) and length:
            length = length // part.shape[0] * used[self.shape[0]]
        yield Span(0, length, self.reset, self.copied)


@dataclass(frozen=True)
class Counter(Field):
    meaning: str = ""
    over: str = ""


def array(*shape: int | str, start: float | tuple[int, ...] = 0) -> Any:
    """Declare an array. Its first length may be the name of a sheet, for one entry a row."""
    return Field(shape, start)


def counter(meaning: str, *, per: str = "", over: str = "") -> Any:
    """Declare a whole number that results average over games.

    `per` names a sheet or a list of labels, for one count each. `over` names another counter to divide
    by in place of the number of games: coins paid over items bought is a mean price.
    """
    return Counter((per,) if per else (), meaning=meaning, over=over)
