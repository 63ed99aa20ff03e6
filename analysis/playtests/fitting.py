"""The bots' skill and the clock with which simulated games are most like the plays."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...sim.engine.schema.params import Param
from ..runner.loading import attempt
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from ..study.study import Study
from .agreement import Agreement, agreement_of, residuals_of
from .plays import Play
from .samples import Samples, sample_of

# Minutes are left out: slow players and slow play cannot be told apart by them.
SHOW_SKILL = ("rounds", "score", "wins")
_SKILLS = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.0)
_FAR_NEARER = 4  # times, in squared standard errors
_MOST_GAMES = 1000  # for each design that is tried
_FEWEST_FINISHED = 0.9
_STEPS, _NEAR = 6, 0.01


@dataclass(frozen=True)
class Level:
    """One way in which the bots might play."""

    name: str
    set: dict[str, Any]  # empty for the study's own
    agreement: Agreement
    distance: float  # from the plays, in squared standard errors


@dataclass(frozen=True)
class SkillFit:
    levels: list[Level]  # the study's own comes first
    by_degrees: bool  # whether they are a learner's skills, or different bots

    @property
    def chosen(self) -> Level | None:
        """The study's own, unless the plays rule it out. None if no other will do."""
        own = self.levels[0]
        if own.agreement.agrees:
            return own
        possible = [level for level in self.levels if level.agreement.agrees]
        if self.by_degrees and not possible:  # many plays can rule out the levels on both sides of theirs
            possible = [level for level in self.levels if _FAR_NEARER * level.distance < own.distance]
        return min(possible, key=lambda level: level.distance, default=None)


@dataclass(frozen=True)
class ClockFit:
    factor: Estimate  # how many times as long as simulated games the plays take
    set: dict[str, Any]  # empty if no values of the keys give that
    by_rounds: bool  # whether each play's rounds were allowed for


def _levels(study: Study) -> Iterator[tuple[str, dict[str, Any]]]:
    learners = {player.name: player.learner["skill"] for player in study.lineup if player.learner}
    if learners:
        others = (skill for skill in _SKILLS if {skill} != set(learners.values()))
        yield from ((f"skill {skill:g}", {f"bot.{name}.skill": skill for name in learners}) for skill in others)
    else:
        yield from ((f"{bot} bots", {"bots": [bot]}) for bot in study.other_bots)


def _resampled(runner: Runner, samples: Samples, changes: dict[str, Any]) -> Samples | None:
    """None if the game refuses those settings, or seldom ends with them."""
    changed = {}
    for players, sample in samples.items():
        study = attempt(sample.study.set, changes)
        if isinstance(study, str):
            return None
        # Poor play may never end a game, and each such game takes long.
        for games in sorted({min(sample.played, most) for most in (20, _MOST_GAMES)}):
            changed[players] = sample_of(runner, study, games)
            if len(changed[players]) / games < (_FEWEST_FINISHED if games > 20 else 0.5) * len(sample) / sample.played:
                return None
    return changed


def fit_skill(
    runner: Runner, plays: Sequence[Play], samples: Samples, thorough: bool
) -> tuple[SkillFit | None, Samples]:
    """Also returns the games of the level that is chosen. If `thorough`, others are tried even if the study's fits."""
    study = next(iter(samples.values())).study
    if not residuals_of(plays, samples).keys() & SHOW_SKILL:
        return None, samples
    levels, games = [], {}
    for name, changes in [("the study's bots", {}), *_levels(study)]:
        if played := _resampled(runner, samples, changes) if changes else samples:
            found = [one for key, one in residuals_of(plays, played).items() if key in SHOW_SKILL]
            distance = sum((one.mean / max(one.error, 1e-6)) ** 2 for one in found)
            levels.append(Level(name, changes, agreement_of(plays, played, SHOW_SKILL), distance))
            games[name] = played
        if levels[0].agreement.agrees and not thorough:
            break
    fit = SkillFit(levels, study.learns)
    return fit, games[fit.chosen.name] if fit.chosen else samples


def _clock_keys(study: Study) -> dict[str, Param]:
    """The times that are guesses. A limit on a turn is a rule, and a spread is no time."""
    keys = {key: study.param(key) for key in study.game.params if key.startswith("clock.")}
    keys = {key: param for key, param in keys.items() if param.takes_numbers and type(param.default) in (int, float)}
    keys = {key: param for key, param in keys.items() if param.assumed} or keys
    return {key: param for key, param in keys.items() if re.search("sec|min|time", key)} or keys


def _scaled(keys: dict[str, Param], factor: float) -> dict[str, Any]:
    values = {}
    for key, param in keys.items():
        (low, high), value = param.bounds, float(f"{factor * float(param.default or 0):.3g}")
        value = min(max(value, low), high)
        values[key] = round(value) if param.kind is int or value % 1 == 0 else value
    return values


def fit_clock(runner: Runner, plays: Sequence[Play], samples: Samples) -> ClockFit | None:
    """All the clock's times are scaled alike: a few plays cannot say which of them is off."""
    residuals = residuals_of(plays, samples, rounded=False)
    if "minutes" not in residuals:
        return None
    # Knowing a play's rounds takes most of the luck out of its length.
    by_rounds = "pace" in residuals and 2 * residuals["pace"].count > residuals["minutes"].count
    by_rounds = by_rounds and bool(agreement_of(plays, samples, ["rounds"]).agrees)
    found = residuals["pace" if by_rounds else "minutes"].interval()
    factor = Estimate(*map(math.exp, (found.value, found.low, found.high)))
    counts = [play.players for play in plays]
    sample = samples[max(samples, key=counts.count)]
    keys = _clock_keys(sample.study)
    if sample.study.game.rulebook:  # whose time is a sum of its keys, and has no part in play
        values = _scaled(keys, factor.value)
        is_in_range = any(values.values()) and all(values[key] < param.bounds[1] for key, param in keys.items())
        return ClockFit(factor, values if is_in_range else {}, by_rounds)
    fit = ClockFit(factor, {}, by_rounds)
    return replace(fit, set=_solved(runner, sample.study, keys, found.value, min(sample.played, _MOST_GAMES)))


def _solved(runner: Runner, study: Study, keys: dict[str, Param], wanted: float, games: int) -> dict[str, Any]:
    """Values that move the mean logarithm of the length by `wanted`. It need not be in proportion to them."""
    if study.learns:  # which would train again for each clock
        study = study.set({"bots": study.plain_bots[:1]})

    def length(design: Study | str) -> float:
        minutes = np.empty(0) if isinstance(design, str) else sample_of(runner, design, games).minutes
        return float(np.log(minutes).mean()) if len(minutes) else math.nan

    start, scale, misses = length(study), wanted, []
    for _ in range(_STEPS):
        values = _scaled(keys, math.exp(scale))
        moved = length(attempt(study.set, values)) - start
        if math.isnan(moved):
            break
        misses.append((abs(moved - wanted), values))
        if misses[-1][0] < _NEAR or moved * wanted <= 0:
            break
        scale *= min(max(wanted / moved, 0.5), 2)
    miss, values = min(misses, key=lambda pair: pair[0], default=(math.inf, {}))
    return values if miss < 5 * _NEAR else {}
