"""What a designer's rules may not do to the state, and the records that refuse it in plain Python.

`lowering.py` refuses the same in compiled code, which cannot name a line. A game that fails there is played
again on these records, which can.
"""

import dis
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..schema.errors import is_in_the_engine
from ..schema.records import Words
from ..schema.views import PlainArray, View, view
from .refusals import instructions

# The module that every copy of a function of the rules says it is from.
RULES_MODULE = __name__
BY_SEAT = ("score", "won", "place", "role")
NEGATIVE_INDEX = "is out of range: it must not be negative. Is it NO_CARD or NOBODY?"
NO_SUCH_SEAT = "is not a seat at the table. Seats count from 0 to state.players - 1"
LOST_FRACTION = "this array holds whole numbers, and would lose a fraction. Use np.round(), or divide with //"

_OF_A_STATE = {
    "turns": "end_turn() counts the turns. For a count of your own, declare a field with another name",
    "players": "The study sets it. To put a seat out of the game, call knock_out()",
    "over": "To end the game, call win() or finish()",
    "variant": "It is drawn before setup(). For a value of your own, declare a field with another name",
    "actions": "offer() fills it. For action points, declare a field with another name",
}
_OF_A_PILE = dict.fromkeys(("left", "discarded", "reshuffles"), "Use draw(), discard(), put_back() or reshuffle()")
# To end the game, or to empty a pile, by hand does just what it seems to.
_HARMLESS = {"over": 1, "left": 0, "discarded": 0}


@dataclass(frozen=True)
class Protection:
    message: str
    harmless: int | None  # the one value that the rules may store


def is_state(fields: Collection[str]) -> bool:
    return "_round_ends" in fields


def protection(fields: Collection[str], name: str) -> Protection | None:
    """Why the rules may not set a field of a record, if that field is the engine's."""
    if is_state(fields) and name in _OF_A_STATE:
        return Protection(f"state.{name} is not the rules' to change. {_OF_A_STATE[name]}", _HARMLESS.get(name))
    if "_keyed_for" in fields and name in _OF_A_PILE:
        return Protection(f"a pile's {name} is not the rules' to change. {_OF_A_PILE[name]}", _HARMLESS.get(name))
    return None


def _on_line(code: CodeType, line: int | None) -> Iterator[dis.Instruction]:
    return (one for one in instructions(code) if one.positions and one.positions.lineno == line)


def _arguments(instruction: dis.Instruction) -> tuple[Any, ...]:
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


@cache
def covers_every_chair(code: CodeType, line: int) -> bool:
    """Whether a line is in a loop such as `for seat in range(MAX_SEATS)`, which means to pass the empty seats too."""
    used = {name for one in _on_line(code, line) if one.opname.startswith("LOAD_FAST") for name in _arguments(one)}
    loops = [
        start.positions.lineno
        for start, store in pairwise(instructions(code))
        if start.opname == "FOR_ITER" and _arguments(store)[0] in used and start.positions
    ]
    nearest = max((loop for loop in loops if loop and loop <= line), default=0)
    return nearest > 0 and all(one.argval != "players" for one in _on_line(code, nearest))


def _is_written_out(frame: FrameType, number: Any) -> bool:
    """Whether the line that is running spells this number, or names it as a constant."""
    for one in _on_line(frame.f_code, frame.f_lineno):
        if one.opname in ("LOAD_CONST", "LOAD_SMALL_INT") and number in _arguments(one):
            return True
        named = frame.f_globals.get(one.argval) if one.opname == "LOAD_GLOBAL" else None
        if isinstance(named, int) and named == number and one.argval not in ("NO_CARD", "NOBODY"):
            return True
    return False


def _is_in_the_rules(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == RULES_MODULE and not is_in_the_engine(frame.f_code.co_filename)


class WholeArray(np.ndarray[Any, Any]):
    """Refuses to lose a fraction."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.dtype.kind == "i" and not isinstance(value, int):
            numbers = np.asarray(value)
            if numbers.dtype.kind == "f" and (numbers != np.floor(numbers)).any():
                raise TypeError(LOST_FRACTION)
        super().__setitem__(index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)


class StrictArray(PlainArray, WholeArray):
    """Also refuses a negative index, unless it is written out, as in `PRICES[-1]`, and a seat that is empty."""

    is_field = False  # an entry of a whole field is never counted from the end
    seats_of: Any = None  # the state, if this has an entry for each seat

    def __getitem__(self, index: Any) -> Any:
        self._check(index, writing=False)
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._check(index, writing=True)
        super().__setitem__(index, value)

    def _check(self, index: Any, writing: bool) -> None:
        parts = index if isinstance(index, tuple) else (index,)
        numbers = [part for part in parts if isinstance(part, int | np.integer)]
        for number in numbers:
            if number < 0:
                if (self.is_field and len(numbers) == self.ndim) or not _is_written_out(sys._getframe(2), number):
                    raise IndexError(f"index {number} {NEGATIVE_INDEX}")
            elif self.seats_of is not None and number >= self.seats_of.players:
                frame = sys._getframe(2)
                meant = covers_every_chair(frame.f_code, frame.f_lineno) or (
                    not writing and _is_written_out(frame, number)
                )
                if _is_in_the_rules(frame) and not meant:
                    raise IndexError(f"{number} {NO_SUCH_SEAT}")


class StrictTuple(tuple[Any, ...]):
    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and index < 0 and not _is_written_out(sys._getframe(1), index):
            raise IndexError(f"index {index} {NEGATIVE_INDEX}")
        return super().__getitem__(index)


def strict_constant(value: Any) -> Any:
    """A global as a designer's rules see it in plain Python."""
    if isinstance(value, np.ndarray):
        unchanging = value.view(StrictArray)
        unchanging.flags.writeable = False
        return unchanging
    return StrictTuple(map(strict_constant, value)) if type(value) is tuple else value


@cache
def _guarded(cls: Any, fields: tuple[str, ...]) -> type:
    protected = {name: found for name in fields if (found := protection(fields, name))}
    arrays = {name for name, part, _ in cls._nested if part.shape}

    def store(record: View, name: str, value: Any) -> None:
        rule = protected.get(name)
        if rule and _is_in_the_rules(sys._getframe(1)) and (rule.harmless is None or value != rule.harmless):
            raise AssertionError(rule.message)
        if name in arrays:
            getattr(record, name)[...] = value
        else:
            object.__setattr__(record, name, value)

    return type("Record", (cls,), {"__slots__": (), "__setattr__": store})


def _guard(record: Any, dtype: np.dtype[Any]) -> None:
    fields = dtype.names or ()
    for name, part, _ in record._nested:
        if part.names is not None:
            _guard(getattr(record, name), part)
        else:
            getattr(record, name).is_field = True
            if is_state(fields) and name in BY_SEAT:
                getattr(record, name).seats_of = record
    cls: type = type(record)
    record.__class__ = _guarded(cls, fields)


def strict_view(words: Words, dtype: np.dtype[np.void]) -> Any:
    record = view(words, dtype, StrictArray)
    _guard(record, dtype)
    return record
