"""A knob is one key that the tuner may change, with the values that it may take."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param
from ..inputs.problems import Problems
from .axes import Axis, check_values, read_axes
from .lineup import role_pool
from .study import Study

Floats = NDArray[np.float64]

MOST_VALUES = 2001
_COARSE = 21
_WEIGHT_VALUES = 41
_BUMPS = np.linspace(0, 1, 6)
_FIXED = {
    "seed": "a lucky seed is not a better design",
    "players": "list the counts in targets.for_players instead",
    "bots": "other players are not another design. To fit a bot, use --bot",
}


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Knob:
    """`values` has the numbers first, in order. `own` is the designer's value, which may not be among them."""

    key: str
    values: tuple[Any, ...]
    own: Any

    @classmethod
    def of(cls, key: str, allowed: Sequence[Any], own: Any) -> "Knob":
        numbers = {value for value in allowed if is_number(value)}
        if numbers and is_number(own) and min(numbers) <= own <= max(numbers):
            numbers.add(own)  # it need not lie on a step of the range
        return cls(key, (*sorted(numbers), *(value for value in allowed if not is_number(value))), own)

    @cached_property
    def numbers(self) -> Floats:
        return np.array([value for value in self.values if is_number(value)], float)

    @cached_property
    def start(self) -> int:
        """The index of the designer's value, or of the nearest that is allowed."""
        return int(np.argmin(self.costs))

    @cached_property
    def costs(self) -> Floats:
        """How large a change each value is: 1 for any change, and up to 1 more for the share of the range crossed."""
        costs = np.full(len(self.values), 2.0)
        if len(self.numbers) and is_number(self.own):
            span = np.ptp([*self.numbers, self.own]) or 1
            costs[: len(self.numbers)] = 1 + np.abs(self.numbers - self.own) / span
        return np.where([value == self.own for value in self.values], 0, costs)

    @cached_property
    def features(self) -> Floats:
        """A row for each value, from which a model builds the key's effect. The start's row is all zeros."""
        count, others = len(self.numbers), len(self.values) - len(self.numbers)
        place = np.linspace(0, 1, count)[:, None]
        # A slope, and bumps that let it bend.
        curves = np.hstack([place, 0.25 * np.exp(-(((place - _BUMPS) / 0.3) ** 2))]) if count else np.zeros((0, 0))
        rows = np.zeros((len(self.values), curves.shape[1] + others))
        rows[:count, : curves.shape[1]] = curves
        rows[count:, curves.shape[1] :] = 0.5 * np.eye(others)
        return np.asarray(rows - rows[self.start])

    def spread(self, count: int) -> list[int]:
        """The indexes of `count` numbers from end to end, and of every value that is not a number."""
        numbers = len(self.numbers)
        picked = np.linspace(0, numbers - 1, min(count, numbers)).round().astype(int).tolist()
        return [*picked, *range(numbers, len(self.values))]

    def moves(self, index: int) -> list[int]:
        """Where to go from `index`: anywhere coarsely, and finely close by."""
        near = [index + sign * step for step in (1, 2, 3, 5, 8, 13, 21, 34) for sign in (-1, 1)]
        found = {self.start, *self.spread(_COARSE), *(other for other in near if 0 <= other < len(self.numbers))}
        return sorted(found - {index})

    def ways_back(self, index: int) -> list[int]:
        """From `index` towards the start: all the way, then ever less, down to a step too small to matter."""
        gap = self.start - index
        if not gap or max(index, self.start) >= len(self.numbers):
            return [self.start] if gap else []
        steps = {max(1, abs(gap) // parts) for parts in (1, 2, 8, 32)}
        return [index + step * (1 if gap > 0 else -1) for step in sorted(steps, reverse=True)]


def read_knobs(study: Study, asked: dict[str, Any]) -> list[Knob]:
    """The knobs of a `[tune]` table. Every value is checked now, not when the search happens on it."""
    knobs, problems = [], Problems(dict.fromkeys(asked, "[tune]"))
    for axis in read_axes(study, asked, "[tune]", fine=True):
        with problems.about(axis.key):
            knobs.append(_knob(study, axis))
    problems.raise_any()
    return knobs


def _knob(study: Study, axis: Axis) -> Knob:
    key, param = axis.key, study.param(axis.key)
    if key in _FIXED:
        raise InputError(f"{key} cannot be tuned: {_FIXED[key]}.")
    check_values(study, axis)
    count = min(len(axis), MOST_VALUES)
    values = [axis[n * (len(axis) - 1) // max(count - 1, 1)] for n in range(count)]
    if key.endswith(".file"):
        return Knob.of(key, values, study.given.get(key))
    if key == "roles":
        # As the study holds them, so that the designer's own are known however they are written.
        return Knob.of(key, [role_pool(study.game, value, study.players) for value in values], study.values[key])
    if key.endswith(".sheet"):
        values = list(map(str, values))  # a tab's name may look like a number
    return Knob.of(key, list(dict.fromkeys(param.validate(value, key) for value in values)), param.default)


def weight_knob(key: str, weight: Param) -> Knob:
    """A bot's weight over its declared range, in steps that grow with the distance from 0."""
    own = weight.default
    values: list[Any] = [False, True] if weight.kind is bool else list(weight.choices)
    if weight.takes_numbers:
        usual = float(own) if isinstance(own, int | float) else 0.0
        reach = 20 * max(abs(usual), 1)
        low = max(weight.bounds[0], usual - reach) if weight.low is None else weight.low
        high = min(weight.bounds[1], usual + reach) if weight.high is None else weight.high
        unit = abs(usual) / 2 or (high - low) / 20 or 1
        ladder = unit * np.sinh(np.linspace(np.arcsinh(low / unit), np.arcsinh(high / unit), _WEIGHT_VALUES))
        if weight.kind is int:
            rounded = [round(value) for value in (ladder if high - low > 100 else np.arange(low, high + 1))]
        else:
            rounded = [float(f"{value:.2g}") if abs(value) > unit / 100 else 0.0 for value in ladder]
        values += [weight.kind(value) for value in (low, high, 0, *rounded) if low <= value <= high]
    return Knob.of(key, values or [own], own)
