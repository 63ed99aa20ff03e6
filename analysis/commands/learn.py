"""`learn`: train a learner, and find how well it plays and what it does."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Unpack

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param
from ...sim.engine.training.exam import Rung
from ..results.result import Result, as_json
from ..runner.loading import StudyLike, prepared
from ..runner.runner import Options, Runner
from ..stats import estimates
from ..stats.estimates import Estimate
from ..study.lineup import names_from
from ..study.practice import Practice
from ..study.study import Study
from .habits import Contrast, Habits, contrasts, watch
from .tournament import Tournament, play_matches

_GAMES, _GAMES_AGAINST_SEARCH = 10_000, 400
_GAMES_WATCHED = 200


@dataclass(frozen=True)
class Learning:
    """`curve` is by games trained: a seat's share of wins, or its lead in score, against the finished learner.

    For one that trains against a rival, it is against that.
    """

    study: Study
    bot: str
    attempts: int
    curve: dict[int, Estimate]
    matches: dict[str, Tournament]  # by the other bot
    usual: Result  # at a table like those at which it trained
    habits: Habits  # there
    contrasts: list[Contrast]  # with its rival, if it trained against one

    @property
    def rival(self) -> str | None:
        rival = self.study.bots[self.bot].rival
        return rival.name if rival and self.study.players > 1 else None

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.study.bots[self.bot].learner or {})

    @property
    def against(self) -> dict[str, Estimate]:
        """Its share of games against each other bot, with half the seats. With no opponents, that bot's own wins."""
        return {
            other: match.matrix[other][self.bot] if match.sides == "together" else match.matrix[self.bot][other]
            for other, match in self.matches.items()
        }

    @property
    def beaten_by(self) -> list[str]:
        return [other for other, match in self.matches.items() if match.beats(other, self.bot)]

    @property
    def warnings(self) -> list[str]:
        said = list(self.usual.warnings)
        if self.beaten_by:
            said.append(
                f"{self.bot} plays worse than {', '.join(self.beaten_by)}. Before you trust it, "
                f"raise bot.{self.bot}.games or set bot.{self.bot}.guide."
            )
        return said

    def to_json(self) -> dict[str, Any]:
        return {
            "bot": self.bot,
            "settings": self.settings | {"against": self.rival},
            "attempts": self.attempts,
            "curve": [{"games": games, **estimate.to_json()} for games, estimate in self.curve.items()],
            "against": {other: as_json(share) for other, share in self.against.items()},
            "habits": asdict(self.habits),
            "warnings": self.warnings,
        }


def learn(
    study: StudyLike,
    bot: str | None = None,
    *,
    bots: Sequence[str] | str | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Learning:
    """Train `bot`, or load it from the cache, and play `games` games against each of `bots`.

    By default it is the first learner that the study seats, or else `learner`, and they are all that neither search
    nor learn, and any that the study seats.
    """
    study = prepared(study, games, seed)
    seated = study.values["bots"]
    learners = [name for name in dict.fromkeys([*seated, *study.bots]) if study.bots[name].learner]
    if not learners:
        raise InputError('This study has a bot of its own named "learner". Rename it, so that ours can be trained.')
    name = str(Param(None, "", choices=tuple(learners)).validate(learners[0] if bot is None else bot, "--bot"))
    rivals = [rival.name] * (study.players - 1) if (rival := study.bots[name].rival) else []
    plain = [other for other, player in study.bots.items() if player.is_plain or other in (*seated, *rivals)]
    others = names_from("--bots", bots, tuple(study.bots)) if bots else plain
    table = study.set({"bots": [name, *rivals], "rotate_seats": True} if rivals else {"bots": [name]})

    def games_against(other: str) -> int:
        return games or (_GAMES_AGAINST_SEARCH if study.bots[other].search else min(_GAMES, study.games))

    with Runner(**options) as runner:
        training = runner.teacher.training(Practice(study, name))
        (usual,) = runner.results([table], games_against(name), "Playing")
        matches = {
            other: play_matches(runner, study, [name, other], games_against(other))
            for other in dict.fromkeys(others)
            if other != name
        }
        habits = watch(runner.simulator(table), min(_GAMES_WATCHED, usual.games), runner.mode())
    is_share = (study.bots[name].learner or {})["aim"] == "win"
    curve = {rung.games: _estimate(rung, is_share) for rung in training.curve}
    unlike = contrasts(habits[name], habits[rivals[0]]) if rivals else []
    return Learning(study, name, training.attempts, curve, matches, usual, habits[name], unlike)


def _estimate(rung: Rung, is_share: bool) -> Estimate:
    if is_share:
        return estimates.share(rung.result, rung.result_error**2, rung.played)
    half = estimates.Z * rung.result_error
    return Estimate(rung.result, rung.result - half, rung.result + half)
