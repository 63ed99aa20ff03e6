"""State, designs and bots are declared as classes, and stored as flat NumPy records of 8-byte words.

A record is the one container that Numba passes around with no reference counting.
"""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import GameError
from .fields import Counter, Field, Flags, Floats, Ints, Text
from .limits import WORD
from .params import Param

Words = NDArray[np.int64]


_KINDS: dict[object, type] = {
    int: int,
    bool: bool,
    float: float,
    Ints: int,
    Flags: bool,
    Floats: float,
    Text: str,
}


def fields(cls: type) -> dict[str, Any]:
    """What a class and its bases declare, by name, with each entry's kind taken from its annotation."""
    return _fields(cls)


@cache
def _fields(cls: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        annotations = inspect.get_annotations(base, eval_str=True)
        for name, declared in vars(base).items():
            if (isinstance(declared, Field | Param) or _is_a_record(declared)) and name not in annotations:
                raise GameError(f"{base.__name__}.{name} needs a type, as in `{name}: int = ...`.")
        for name, annotation in annotations.items():
            where = f"{base.__name__}.{name}"
            if name in found:
                raise GameError(f"{where}: the name is taken by a base class. Choose another.")
            found[name] = _typed(where, name, annotation, vars(base).get(name, 0))
    return found


def _is_a_record(declared: Any) -> bool:
    """Whether it is a record of its own, as a pile or a sheet is."""
    return hasattr(declared, "layout") and not isinstance(declared, Field)


def _typed(where: str, name: str, annotation: object, declared: Any) -> Any:
    if isinstance(declared, int | float):
        declared = Field(start=declared)
    if _is_a_record(declared):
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
        if _is_a_record(field):
            entries.append((name, field.layout()))
            continue
        try:
            entries.append((name, (Field(kind=field.kind) if isinstance(field, Param) else field).layout(lengths)))
        except GameError as error:
            raise GameError(f"{name}: {error}") from None
    return np.dtype(sorted(entries, key=lambda entry: np.dtype([entry]).itemsize), align=True)


def offset_of(dtype: np.dtype[np.void], name: str) -> int:
    """Where a field starts, in words."""
    assert dtype.fields is not None
    return int(dtype.fields[name][1]) // WORD
