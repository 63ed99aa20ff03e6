"""Records as plain Python sees them."""

import mmap
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .fields import Field
from .limits import WORD
from .records import Words, offset_of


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
    for name in dtype.names or ():
        part, start = dtype[name], offset_of(dtype, name)
        if part.names is not None or part.shape:
            members["__slots__"].append(name)
            members["_nested"].append((name, part, start))
        else:
            members[name] = _scalar(name, start, part.kind == "f")
    return type("Record", (View,), members)


def view(words: Words, dtype: np.dtype[np.void], arrays: type = np.ndarray) -> Any:
    return _view_class(dtype, arrays)(words)


def blank_words(size: int) -> Words:
    """Tables sized for the limits are mostly idle. Fresh pages cost nothing until touched, unlike reused ones."""
    if size < 2**20:
        return np.zeros(size // WORD, np.int64)
    private: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    return np.frombuffer(mmap.mmap(-1, size, **private), np.int64)


def blank(dtype: np.dtype[np.void], declared: Mapping[str, Any]) -> Any:
    """A new record that holds each field's starting value."""
    record = view(blank_words(dtype.itemsize), dtype)
    for name, field in declared.items():
        if isinstance(field, Field) and np.any(field.start):
            if field.shape:
                getattr(record, name)[...] = field.start
            else:
                setattr(record, name, field.start)
    return record
