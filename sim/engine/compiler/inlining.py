"""Marks that say whether a function is compiled into its callers."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def inline(function: F) -> F:
    """Compile a function into each of its callers. Only speed changes."""
    function.__dict__["inline"] = True
    return function


def apart(function: F) -> F:
    """Never compile a function into its callers, so that rare work does not crowd a busy loop."""
    # The second stops the vectoriser, which makes a loop over a few seats several times slower.
    function.__dict__["apart"] = ("noinline", "noimplicitfloat")
    return function


def in_bulk(function: F) -> F:
    """As `apart`, but for a long loop, which gains by being vectorised."""
    function.__dict__["apart"] = ("noinline",)
    return function
