"""A parameter is declared once; validation, listings, sweeps and the docs derive from that."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .errors import GameError, InputError, did_you_mean

Value = bool | int | float | str | None

# Far inside int64, so that rules can add and multiply a value whose range was left open.
LARGEST = 10**9
_FLAG, _NUMBER = re.compile("true|false"), re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """How a name is spelt inside a key: lower case, with `_` for spaces."""
    return re.sub(r"\s+", "_", unicodedata.normalize("NFC", name).strip().lower())


def show(value: object) -> str:
    """A value as it would be typed in a study."""
    if isinstance(value, float):
        return f"{value:.12g}"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else text[:200] + "..."


def as_typed(value: object) -> str:
    """As `show`, but text has no quotes."""
    return value if isinstance(value, str) else show(value)


@dataclass(frozen=True)
class Param:
    """A key of a study, a column of a sheet or a weight of a bot."""

    default: Value
    meaning: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    assumed: bool = False
    key: str = ""
    kind: type = int
    required: bool = False
    repeats: int = 1
    chosen_for: str = ""  # the metric, such as "minutes", whose target this stand-in was chosen to meet

    @property
    def takes_numbers(self) -> bool:
        return self.kind in (int, float) and (not self.choices or self.low is not None)

    @property
    def bounds(self) -> tuple[float, float]:
        return (-LARGEST if self.low is None else self.low, LARGEST if self.high is None else self.high)

    @property
    def allowed(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return "text"
        options = list(self.choices)
        if self.takes_numbers:
            low, high = (f"{int(end):,}" if end % 1 == 0 else f"{end:,.15g}" for end in self.bounds)
            kind = "whole number" if self.kind is int else "number"
            options.append(low if low == high else f"a {kind} from {low} to {high}")
        return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))

    def validate(self, value: object, where: str) -> Value:
        """The value in its standard form, or an error that says what is allowed."""
        if self.kind in (bool, str):
            if isinstance(value, bool | str) and type(value) is self.kind:
                return value
        elif isinstance(value, str):
            for choice in self.choices:
                if key_of(choice) == key_of(value):
                    return choice
        elif self.takes_numbers and isinstance(value, int | float) and not isinstance(value, bool):
            low, high = self.bounds
            if low <= value <= high and (self.kind is float or value == math.floor(value)):
                return float(value) if self.kind is float else int(value)
        hint = ""
        if isinstance(value, str):
            quoted = _FLAG.fullmatch(value) if self.kind is bool else self.takes_numbers and _NUMBER.fullmatch(value)
            hint = " Write it without quotes." if quoted else did_you_mean(value, self.choices)
        raise InputError(f"{where} is {show(value)}, but must be {self.allowed}.{hint}")

    def encode(self, value: Value) -> float:
        """The number that rules see. A choice is its index, or -1, -2, ... where numbers are allowed too."""
        if value is None:
            return -1
        if isinstance(value, str):
            index = self.choices.index(value)
            return -1 - index if self.takes_numbers else index
        return value


def _listed(choices: Sequence[str]) -> tuple[str, ...]:
    if isinstance(choices, str | set | frozenset):
        raise GameError('choices must be a list of words, in order, as in choices=["near", "far"].')
    return tuple(choices)


def param(
    default: Value,
    meaning: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[str] = (),
    assumed: bool = False,
    key: str = "",
    chosen_for: str = "",
) -> Any:
    """Declare a parameter of a design, or a weight of a bot. Its key is its name, unless `key` is given."""
    return Param(default, meaning, low, high, _listed(choices), assumed, key, chosen_for=chosen_for)


def column(
    meaning: str,
    *,
    blank: Value = None,
    required: bool = False,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[str] = (),
    repeats: int = 1,
) -> Any:
    """Declare a column of a sheet.

    An empty cell means `blank`. With neither `blank` nor `required`, rules see it as -1.
    `repeats=3` also reads `effect2` and `effect3`, and rules index it as `[row, 0..2]`.
    """
    return Param(blank, meaning, low, high, _listed(choices), required=required, repeats=repeats)
