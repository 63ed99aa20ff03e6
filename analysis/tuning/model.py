"""A guess at the figures of designs not yet played, from those that were. It only chooses what to play next.

Each figure is a Gaussian process: every key has its own curve, and keys interact a little.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..study.knobs import Floats
from .space import Point, Points, Space

_SHARED_LUCK = 0.4  # the correlation that playing the same games is taken to give two designs' errors
_INTERACTION = 0.1
_ROUGHNESS = 0.002  # the part of a design's variance that no other design tells anything about


@dataclass(frozen=True)
class Readings:
    """A row for each design, and a column for each figure. A figure that does not exist is NaN."""

    values: Floats
    errors: Floats  # standard errors
    games: Floats


class _Figure:
    def __init__(self, features: Floats, owners: Points, values: Floats, errors: Floats, games: Floats) -> None:
        self._features, self._level = features, np.median(values)
        offsets, errors = values - self._level, np.maximum(errors, 1e-6)
        # Of two designs, the one with more games shares only its first ones with the other.
        overlap = np.sqrt(np.minimum.outer(games, games) / np.maximum.outer(games, games))
        noise = np.outer(errors, errors) * (_SHARED_LUCK * overlap + (1 - _SHARED_LUCK) * np.eye(len(games)))
        self._base = float(np.mean(offsets**2 + errors**2))
        # Start from the part of the spread that noise does not explain.
        signal = max(np.mean(offsets**2 - np.diag(noise) * (1 - _SHARED_LUCK)), 0.1 * np.min(errors) ** 2)
        usual = signal / max(float(np.mean(np.sum(features**2, axis=1))), 0.01)
        strengths = np.full(owners.max() + 1, usual)
        for _ in range(4):
            self._weights = strengths[owners]
            covariance = self._between(features) + np.diag(_ROUGHNESS * (features**2 @ self._weights)) + noise
            self._inverse = np.linalg.inv(covariance + 1e-9 * np.diag(np.diag(covariance)))
            self._pull = self._inverse @ offsets
            # MacKay's update: a key's strength becomes what the data show, or stays typical if they show little.
            shown = np.bincount(owners, (self._weights * (self._pull @ features)) ** 2)
            known = np.bincount(owners, self._weights * np.sum(features * (self._inverse @ features), axis=0))
            strengths = (shown + 0.1 * strengths.mean()) / (known + 0.1)

    def _covariance(self, additive: Floats) -> Floats:
        return np.asarray(self._base + additive + _INTERACTION * additive**2 / self._weights.max())

    def _between(self, features: Floats) -> Floats:
        return self._covariance((features * self._weights) @ self._features.T)

    def mean(self, features: Floats) -> Floats:
        return np.asarray(self._level + self._between(features) @ self._pull)

    def deviation(self, features: Floats) -> Floats:
        between, own = self._between(features), features**2 @ self._weights
        variance = self._covariance(own) - np.sum((between @ self._inverse) * between, axis=1)
        return np.asarray(np.sqrt(np.maximum(variance, 0) + _ROUGHNESS * own + 1e-12))


class Model:
    def __init__(self, space: Space, points: Points, readings: Readings) -> None:
        self._space = space
        features = space.features(points)
        owners = np.concatenate([[k] * knob.features.shape[1] for k, knob in enumerate(space.knobs)])
        self._figures: list[_Figure | None] = []
        for values, errors, games in zip(readings.values.T, readings.errors.T, readings.games.T, strict=True):
            seen = np.isfinite(values + errors)
            figure = _Figure(features[seen], owners, values[seen], errors[seen], games[seen]) if seen.any() else None
            self._figures.append(figure)

    def means(self, points: Points) -> Floats:
        features, unknown = self._space.features(points), np.full(len(points), np.nan)
        return np.stack([figure.mean(features) if figure else unknown for figure in self._figures], axis=1)

    def deviations(self, points: Points) -> Floats:
        features, unknown = self._space.features(points), np.ones(len(points))
        return np.stack([figure.deviation(features) if figure else unknown for figure in self._figures], axis=1)

    def sketch(self, centre: Point) -> Callable[[Points], Floats]:
        """`means` around one design, with the keys' effects simply added: quick enough for thousands of designs."""
        here = self.means(np.array([centre]))
        effects = []
        for k, knob in enumerate(self._space.knobs):
            points = np.tile(centre, (len(knob.values), 1))
            points[:, k] = np.arange(len(points))
            effects.append(self.means(points) - here)
        return lambda points: here + sum(effect[points[:, k]] for k, effect in enumerate(effects))
