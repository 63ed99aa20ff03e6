"""`playtest`: real plays beside simulated games."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

from ...sim.engine.schema.errors import InputError, Problem
from ..results.result import MANY_UNFINISHED
from ..runner.loading import StudyLike, attempt, prepared
from ..runner.runner import Options, Runner
from ..study.study import Study, at_players
from .agreement import Agreement, Figure, agreement_of
from .fitting import ClockFit, SkillFit, fit_clock, fit_skill
from .plays import MAX_PLAYS, Log, Play
from .reading import plays_of
from .samples import Sample, Samples, sample_of

# For each number of players. The plays are so few that more would add nothing.
GAMES, _GAMES_IF_SEARCHING, _MOST_GAMES = 5000, 200, 100_000
_FEWEST_FINISHED = 10


@dataclass(frozen=True)
class Playtests:
    study: Study
    plays: list[Play]  # those that were compared
    samples: Samples  # the simulated games, by the number of players
    agreement: Agreement
    skill: SkillFit | None
    clock: ClockFit | None
    notes: list[str]

    @property
    def agrees(self) -> bool | None:
        """Whether the plays could have come from the simulator. None if they have no figure that the game has."""
        return self.agreement.agrees

    @property
    def figures(self) -> dict[str, Figure]:
        return self.agreement.figures

    @property
    def fit(self) -> dict[str, Any]:
        """The keys that bring the study nearest to the plays, as `Study.set` takes them."""
        level = self.skill and self.skill.chosen
        return (level.set if level else {}) | (self.clock.set if self.clock else {})

    def to_json(self) -> dict[str, Any]:
        fit: dict[str, Any] = {"set": self.fit, "clock": self.clock and self.clock.factor.to_json()}
        levels = self.skill.levels if self.skill else []
        fit["skill"] = [{"name": one.name, "set": one.set, "agrees": one.agreement.agrees} for one in levels]
        figures = {name: asdict(one) | {"real": one.real.to_json()} for name, one in self.figures.items()}
        return {
            "plays": len(self.plays),
            "agrees": self.agrees,
            "figures": figures,
            "fit": fit,
            "each_play": list(map(asdict, self.plays)),
            "notes": self.notes,
        }


def playtest(
    study: StudyLike,
    plays: Sequence[Play] | Log | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Playtests:
    """Say whether real plays agree with the simulator, and fit the clock and the bots' skill to them.

    `plays` are by default those of the study's `playtests.file`. `games` are played at each number of players.
    """
    study = prepared(study, games, seed)
    log = plays_of(study) if plays is None else plays if isinstance(plays, Log) else Log(list(plays))
    if log is None:
        text = (
            'The study names no plays. Set playtests.file = "plays.csv": a sheet with the columns players and '
            "minutes, a BG Stats export, or BoardGameGeek's plays XML."
        )
        raise InputError(Problem(text, "playtests.file"))
    if not 0 < len(log.plays) <= MAX_PLAYS:
        raise InputError(f"There are {len(log.plays):,} plays, but there must be from 1 to {MAX_PLAYS:,}.")
    usual = _GAMES_IF_SEARCHING if study.searches else GAMES
    with Runner(**options) as runner:
        done = compare_plays(runner, study, log, min(study.games, _MOST_GAMES if games else usual))
    if not done.plays:
        raise InputError(Problem(" ".join(["No play can be compared.", *done.notes]), "playtests.file"))
    return done


def compare_plays(
    runner: Runner, study: Study, log: Log, games: int, *, other_counts: bool = True, thorough: bool = True
) -> Playtests:
    """Without `other_counts`, only plays with the study's own number of players are compared."""
    (fewest, most), kept = study.game.players, Log(notes=list(log.notes))
    plays = [replace(play, players=play.players or most) for play in log.plays] if fewest == most else log.plays
    counts, samples = Counter(play.players or 0 for play in plays), dict[int, Sample]()
    kept.note(counts.pop(0, 0), "left out, as the number of players is not given")
    for players, count in sorted(counts.items()):
        left_out = f"with {players} player{'s' * (players > 1)} left out"
        if not fewest <= players <= most:
            kept.note(count, f"{left_out}: the game is for {fewest}{f' to {most}' * (most > fewest)}")
        elif not (other_counts or players == study.players):
            kept.note(count, f"{left_out}, to spare a training. `tabletune playtests` compares them all")
        elif isinstance(table := attempt(at_players, study, players), str):
            kept.note(count, f"{left_out}, as the study cannot seat so many: {table.removesuffix('.')}")
        elif len(sample := sample_of(runner, table, games)) < _FEWEST_FINISHED:
            kept.note(count, f"{left_out}, as only {len(sample)} of {games:,} simulated games finished")
        else:
            samples[players] = sample
            if len(sample) < (1 - MANY_UNFINISHED) * games:
                stopped = f"{1 - len(sample) / games:.0%} of simulated games with {players} players never finish"
                kept.notes.append(f"{stopped}. The plays are compared with the rest.")
    kept.plays = plays = [play for play in plays if play.players in samples]
    if not plays:
        return Playtests(study, [], {}, Agreement({}), None, None, kept.notes)
    _note_what_is_not_used(kept, study)
    skill, fitted = fit_skill(runner, plays, samples, thorough)
    clock = fit_clock(runner, plays, fitted)
    return Playtests(study, plays, samples, agreement_of(plays, samples), skill, clock, kept.notes)


def _note_what_is_not_used(log: Log, study: Study) -> None:
    if not study.game.timed and any(play.minutes for play in log.plays):
        log.notes.append("The minutes are not compared: this game has no clock.* keys, and so counts only rounds.")
    if not study.game.scored and any(play.scores for play in log.plays):
        log.notes.append("The scores are not compared: this game keeps none.")
    else:
        partial = sum(bool(play.scores) and math.isnan(play.mean_score) for play in log.plays)
        log.note(partial, "without a score for every player: taken with no scores")
