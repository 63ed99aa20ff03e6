"""`experience`: what a game is like to play."""

from typing import Unpack

from ..results.result import Result
from ..runner.loading import StudyLike, prepared
from ..runner.runner import Options, Runner
from ..watching.measuring import Experience, measure_experience
from .budget import Budget, check_effort, plan_budget

# The work in all, in games, however fast they are.
_MOST_WORK = {"quick": 12_000, "standard": 24_000, "deep": 100_000}


def experience(
    study: StudyLike,
    *,
    effort: str = "standard",
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Experience:
    """The figures that a report of this effort has, without its other experiments."""
    check_effort(effort)
    study = prepared(study, games, seed)
    with Runner(**options) as runner:
        budget = plan_budget(runner, study, effort)
        (headline,) = runner.results([study], budget.headline, "Playing")
        return watch_games(runner, headline, budget, effort)


def watch_games(runner: Runner, headline: Result, budget: Budget, effort: str) -> Experience:
    work = min(2 * budget.shares["story"], 5 * budget.headline, _MOST_WORK[effort])
    return measure_experience(runner, headline, work)
