"""Python's built-in functions that Numba lacks, in a form that it compiles."""

from collections.abc import Iterable
from typing import Any


def any_of(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


STAND_INS = {"any": any_of, "all": all_of}
