"""How many games fixes and fair prices get. As in the rest of a report, the numbers follow from the study alone."""

from dataclasses import dataclass, replace

from ..experiments.budget import Budget, plan_budget, rounded_games
from ..experiments.survey import Survey
from ..runner.runner import Runner


@dataclass(frozen=True)
class _Plan:
    """Games are in parts of all that the report's experiments have."""

    findings: int | None  # how many get a fix, from the top
    search: float  # for each finding
    candidates: int  # the most that get fresh games, for each finding
    headline: float  # the most fresh games for a candidate
    cards: float  # and for its cards, as a part of what the report's own had
    prices: float
    practice: float  # of a learner on a candidate, as a part of a usual adaptation


_PLANS = {
    "quick": _Plan(1, 0.2, 2, 0.15, 0.3, 0, 0.5),
    "standard": _Plan(3, 0.2, 3, 0.15, 0.4, 0.4, 0.5),
    "deep": _Plan(None, 0.1, 5, 0.12, 0.25, 0.4, 1),
}
# A learner must practise each candidate and each price, which takes most of the time.
_FEWER_CANDIDATES, _MORE_GAMES = 1, 3


@dataclass(frozen=True)
class Allowance:
    findings: int | None
    search: float
    candidates: int
    fresh: Budget  # for the games that confirm a fix
    prices: float
    practice: float
    looks_again: bool  # at a figure that is left in doubt. More games do little for the noise of training.


def plan_allowance(runner: Runner, survey: Survey) -> Allowance:
    plan, budget = _PLANS[survey.effort], plan_budget(runner, survey.study, survey.effort)
    whole, learns = budget.headline + sum(budget.shares.values()), survey.study.learns
    # A study that asks for fewer games than the effort affords has them all again.
    headline = min(survey.headline.games, rounded_games(plan.headline * whole))
    shares = {name: games * plan.cards for name, games in budget.shares.items()}
    candidates = plan.candidates - (_FEWER_CANDIDATES if learns else 0)
    whole *= _MORE_GAMES if learns else 1
    looks_again = survey.effort != "quick" and not learns
    fresh = replace(budget, headline=headline, shares=shares)
    return Allowance(
        plan.findings, plan.search * whole, candidates, fresh, plan.prices * whole, plan.practice, looks_again
    )
