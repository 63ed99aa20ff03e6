"""State, designs and bots are declared as classes, and stored as flat NumPy records of 8-byte words.

A record is the one container that Numba passes around with no reference counting.
"""

import inspect
import mmap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import GameError
from .params import Param

Words = NDArray[np.int64]
WORD = 8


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


_KINDS: dict[object, type] = {
    int: int,
    bool: bool,
    float: float,
    Ints: int,
    Flags: bool,
    Floats: float,
    Text: str,
}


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


def fields(cls: type) -> dict[str, Any]:
    """What a class and its bases declare, by name, with each entry's kind taken from its annotation."""
    return _fields(cls)


@cache
def _fields(cls: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        annotations = inspect.get_annotations(base, eval_str=True)
        for name, declared in vars(base).items():
            if (isinstance(declared, Field | Param) or _has_layout(declared)) and name not in annotations:
                raise GameError(f"{base.__name__}.{name} needs a type, as in `{name}: int = ...`.")
        for name, annotation in annotations.items():
            where = f"{base.__name__}.{name}"
            if name in found:
                raise GameError(f"{where}: the name is taken by a base class. Choose another.")
            found[name] = _typed(where, name, annotation, vars(base).get(name, 0))
    return found


def _has_layout(declared: Any) -> bool:
    """Whether it is a record of its own, as a pile or a sheet is."""
    return hasattr(declared, "layout")


def _typed(where: str, name: str, annotation: object, declared: Any) -> Any:
    if isinstance(declared, int | float):
        declared = Field(start=declared)
    if _has_layout(declared):
        return declared
    if annotation not in _KINDS or not isinstance(declared, Field | Param):
        raise GameError(f"{where} must be an int, float or bool, or Ints or Floats made with array(...).")
    if isinstance(declared, Param):
        return replace(declared, kind=_KINDS[annotation], key=declared.key or name)
    if bool(declared.shape) != (annotation in (Ints, Flags, Floats)):
        raise GameError(f"{where}: Ints and Floats go with array(...), and int, float and bool without.")
    if isinstance(declared, Counter) and _KINDS[annotation] is float:
        raise GameError(f"{where}: a counter holds whole numbers.")
    return replace(declared, kind=_KINDS[annotation])


def params_of(cls: type) -> dict[str, Param]:
    return {name: field for name, field in fields(cls).items() if isinstance(field, Param)}


def layout(declared: Mapping[str, Any], lengths: Mapping[str, int]) -> np.dtype[np.void]:
    """The record type for some fields. Small ones come first, so that one copy resets them all."""
    entries: list[Any] = []
    for name, field in declared.items():
        if _has_layout(field):
            entries.append((name, field.layout()))
            continue
        shape = getattr(field, "shape", ())
        for length in shape:
            if isinstance(length, str) and length not in lengths:
                raise GameError(f'{name}: there is no sheet or list of labels named "{length}".')
        sizes = tuple(lengths[length] if isinstance(length, str) else length for length in shape)
        entries.append((name, np.float64 if field.kind is float else np.int64, sizes))
    return np.dtype(sorted(entries, key=lambda entry: np.dtype([entry]).itemsize), align=True)


def offset_of(dtype: np.dtype[np.void], name: str) -> int:
    """Where a field starts, in words."""
    assert dtype.fields is not None
    return int(dtype.fields[name][1]) // WORD


class PlainArray(np.ndarray[Any, Any]):
    """Its entries are Python's numbers. NumPy's own would make True + True true, where compiled code has 2."""

    def __getitem__(self, index: Any) -> Any:
        found = _get_item(self, index)
        plain = _PLAIN.get(type(found))
        return plain(found) if plain else found

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if return_scalar else array.view(PlainArray)


_get_item = np.ndarray.__getitem__
_PLAIN: dict[type, type] = {np.int64: int, np.float64: float, np.bool_: bool}


class View:
    """A record as plain Python sees it.

    Unlike `np.record` it hides no field behind a method of the same name, and its numbers are Python's.
    """

    _array_class: type[NDArray[Any]] = np.ndarray
    _nested: Sequence[tuple[str, np.dtype[Any], int]] = ()  # its arrays and records, with their offsets
    __slots__ = ("_floats", "_ints", "_log", "_words")

    def __init__(self, words: Words) -> None:
        self._words = words
        self._ints = words.data.cast("B").cast("q")
        self._floats = words.data.cast("B").cast("d")
        self._log: list[tuple[str, tuple[Any, ...]]] | None = None
        for name, part, start in self._nested:
            own = words[start : start + part.itemsize // WORD]
            if part.names is not None:
                setattr(self, name, view(own, part, self._array_class))
            else:
                setattr(self, name, own.view(part.base).reshape(part.shape).view(self._array_class))


def _parts(dtype: np.dtype[np.void]) -> Iterator[tuple[str, np.dtype[Any], int]]:
    for name in dtype.names or ():
        yield name, dtype[name], offset_of(dtype, name)


def _scalar(name: str, index: int, floating: bool) -> property:
    def store_float(record: View, value: Any) -> None:
        record._floats[index] = float(value)

    def store_int(record: View, value: Any) -> None:
        if value != int(value):
            raise TypeError(f"{name} is an int, and would lose the fraction of {value}")
        record._ints[index] = int(value)

    if floating:
        return property(lambda record: record._floats[index], store_float)
    return property(lambda record: record._ints[index], store_int)


@cache
def _view_class(dtype: np.dtype[np.void], arrays: type) -> type:
    members: dict[str, Any] = {"__slots__": [], "_array_class": arrays, "_nested": []}
    for name, part, start in _parts(dtype):
        if part.names is not None or part.shape:
            members["__slots__"].append(name)
            members["_nested"].append((name, part, start))
        else:
            members[name] = _scalar(name, start, part.kind == "f")
    return type("Record", (View,), members)


def view(words: Words, dtype: np.dtype[np.void], arrays: type = np.ndarray) -> Any:
    return _view_class(dtype, arrays)(words)


def _zeros(size: int) -> Words:
    """Tables sized for the limits are mostly idle. Fresh pages cost nothing until touched, unlike reused ones."""
    if size < 2**20:
        return np.zeros(size // WORD, np.int64)
    private: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    return np.frombuffer(mmap.mmap(-1, size, **private), np.int64)


def blank(dtype: np.dtype[np.void], declared: Mapping[str, Any]) -> Any:
    """A new record that holds each field's starting value."""
    record = view(_zeros(dtype.itemsize), dtype)
    for name, field in declared.items():
        if isinstance(field, Field) and np.any(field.start):
            if field.shape:
                getattr(record, name)[...] = field.start
            else:
                setattr(record, name, field.start)
    return record
