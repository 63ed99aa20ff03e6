"""The values that a sweep or the tuner may give a key: `a,b,c`, `1..8` or `0..0.5:0.1`."""

import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param, key_of, show
from ..inputs.files import path_from, read_bytes
from ..inputs.problems import Problems
from ..inputs.toml import parse_values
from .lineup import names_from
from .study import Study

MAX_POINTS = 100_000
_NUMBER = r"\s*([+-]?(?:[0-9]{1,19}(?:\.[0-9]{1,15})?|\.[0-9]{1,15}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Axis:
    """Listed `values`, or evenly spaced ones, which are not made until they are needed."""

    key: str
    values: tuple[Any, ...] = ()
    low: Decimal = Decimal(0)
    step: Decimal = Decimal(1)
    steps: int = 0

    def __len__(self) -> int:
        return len(self.values) or self.steps + 1

    def __getitem__(self, index: int) -> Any:
        if self.values:
            return self.values[index]
        value = self.low + range(self.steps + 1)[index] * self.step
        return int(value) if self.low % 1 == self.step % 1 == 0 else float(value)


def read_axes(study: Study, asked: Mapping[str, Any], source: str, fine: bool) -> list[Axis]:
    """`fine` divides a fractional key's range finely where no step is given, for sampling and tuning."""
    axes, problems = [], Problems(dict.fromkeys(asked, source))
    for name, values in asked.items():
        with problems.about(name):
            key = key_of(name)
            if key in ("games", "title"):
                raise InputError(f"{key} is not part of a design, and cannot be varied.")
            axes.append(_axis(key, study.param(key), values, fine))
    problems.raise_any()
    return axes


def _axis(key: str, param: Param, asked: Any, fine: bool) -> Axis:
    if isinstance(asked, str) and "..." not in asked and (match := _RANGE.fullmatch(asked)):
        low, high = Decimal(match[1]), Decimal(match[2])
        step = Decimal(match[3] or 1)
        if not param.takes_numbers:
            raise InputError(f"{key} takes {param.allowed}, so it cannot be the range {asked}.")
        if high < low or step <= 0:
            raise InputError(f"{key} is {asked}, but a range goes from low to high, in steps above 0.")
        if not match[3] and param.kind is float and fine and high > low:
            step = Decimal(10) ** ((high - low).adjusted() - 2)
        elif not match[3] and (low % 1 or high % 1):
            raise InputError(f"{key} is {asked}, which needs a step, as in {asked}:{(high - low) / 5 or 1}.")
        return Axis(key, (), low, step, min(int((high - low) / step), 2**62))
    if isinstance(asked, str):
        if re.search(r"\d\s*\.\.|\.\.\s*\d", asked) and not key.endswith(".file"):
            raise InputError(f"{key} is {show(asked)}, but a range is written as 1..8 or 0..0.5:0.1.")
        values = parse_values(asked)
    elif hasattr(asked, "__len__") and len(asked) > MAX_POINTS:
        raise InputError(f"{key} has {len(asked):,} values, but the most is {MAX_POINTS:,}.")
    else:
        values = list(asked) if hasattr(asked, "__iter__") else [asked]
    if not values:
        raise InputError(f"{key} has no values. Give them as a,b,c or 1..8 or 0..0.5:0.1.")
    return Axis(key, tuple({repr(value): value for value in map(_storable, values)}.values()))


def _storable(value: Any) -> Any:
    """A value as JSON can hold it. What becomes text here, such as a date, is refused when its point is read."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(map(_storable, value))
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else str(value)


def check_values(study: Study, axis: Axis) -> None:
    """Refuse each value that the key can never take. A range is judged by the ends that the designer wrote."""
    key, param, problems = axis.key, study.param(axis.key), Problems({})
    for value in axis.values or (axis[0], axis[len(axis) - 1]):
        with problems.about():
            if key in ("bots", "roles"):
                names_from(key, value, param.choices)
            elif key.endswith(".file"):
                for path in value if isinstance(value, list) else [value]:
                    read_bytes(path_from(str(path), Path()), key)
            else:
                param.validate(str(value) if key.endswith(".sheet") else value, key)
    problems.raise_any()


def _refuse_too_many(points: int, advice: str) -> None:
    if points > MAX_POINTS:
        raise InputError(f"The sweep has {points:,} points, but the most is {MAX_POINTS:,}.{advice}")


def grid(axes: Sequence[Axis]) -> list[dict[str, Any]]:
    _refuse_too_many(math.prod(map(len, axes)), " Use fewer values, or --sample N.")
    indexes = product(*(range(len(axis)) for axis in axes))
    return [{axis.key: axis[index] for axis, index in zip(axes, point, strict=True)} for point in indexes]


def sobol(axes: Sequence[Axis], count: int, seed: int) -> list[dict[str, Any]]:
    """Up to `count` distinct points, spread evenly. A larger sample begins with the smaller one."""
    from scipy.stats import qmc

    Param(1, "", 1, 10**18).validate(count, "--sample")
    _refuse_too_many(count, "")
    if math.prod(map(len, axes)) <= count:
        return grid(axes)
    engine, points = qmc.Sobol(len(axes), rng=seed), dict[tuple[int, ...], None]()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties")  # of counts that are no power of two
        while len(points) < count and engine.num_generated < 64 * count:
            for row in engine.random(count):
                points[tuple(int(u * len(axis)) for u, axis in zip(row, axes, strict=True))] = None
    return [{axis.key: axis[i] for axis, i in zip(axes, point, strict=True)} for point in list(points)[:count]]
