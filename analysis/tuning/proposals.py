"""Two ways to think of designs worth playing: by climbing on a model, and from Optuna."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from ..study.knobs import Floats
from .space import Point, Points, Space

_CLIMB_STEPS = 10
_KEPT_A_STEP = 10


def climb(
    space: Space, starts: Sequence[Point], losses: Callable[[Points], list[Floats]], rng: np.random.Generator
) -> list[Point]:
    """The good points seen while going downhill. `losses` weighs points in several ways, and each is followed."""
    seen = dict.fromkeys(starts)

    @cache
    def look_around(point: Point) -> list[Point]:
        points = np.vstack([[point], space.neighbours(point, rng)])
        best = []
        for loss in losses(points):
            ranked = np.argsort(loss, kind="stable")[:_KEPT_A_STEP]
            found = list(map(tuple, points[ranked].tolist()))
            seen.update(dict.fromkeys(found))
            best.append(found[0])
        return best

    for start in starts:
        for way in range(len(losses(np.array([start])))):
            point = start
            for _ in range(_CLIMB_STEPS):
                point = look_around(point)[way]
    return list(seen)


def explore(space: Space, losses: Mapping[Point, float], count: int, rng: np.random.Generator) -> list[Point]:
    """What Optuna's TPE sampler would try next. It assumes nothing of how keys act, so it finds what a model misses.

    Its study is made anew from `losses` each time, as one that is stored and loaded would not repeat itself.
    """
    import optuna
    from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution

    ranges: dict[str, BaseDistribution] = {
        knob.key: IntDistribution(0, len(knob.values) - 1)
        if len(knob.numbers) == len(knob.values)
        else CategoricalDistribution(range(len(knob.values)))
        for knob in space.knobs
    }
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            # With the constant liar, the designs of one batch keep away from each other.
            sampler = optuna.samplers.TPESampler(seed=int(rng.integers(2**32)), multivariate=True, constant_liar=True)
            study = optuna.create_study(sampler=sampler)
            study.add_trials(
                optuna.create_trial(params=dict(zip(ranges, point, strict=True)), distributions=ranges, value=loss)
                for point, loss in losses.items()
            )
            asked = [study.ask(ranges).params for _ in range(count)]
    finally:
        optuna.logging.set_verbosity(verbosity)
    points = space.fitting(space.balanced(tuple(params[key] for key in ranges)) for params in asked)
    return [point for point in points if point not in losses]
