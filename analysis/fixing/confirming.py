"""Play a changed design as a report would, on games that neither the report nor the search has seen."""

from dataclasses import dataclass, replace

from ...sim.engine.schema.errors import InputError
from ..experiments.budget import Budget
from ..experiments.experience import watch_games
from ..experiments.items import measure_items
from ..experiments.prices import measure_dear_items
from ..experiments.survey import Survey
from ..experiments.worth_targets import weigh_for_targets
from ..results.card_list import card_list_of
from ..study.study import Study
from .allowance import Allowance, plan_allowance
from .bench import AFRESH, Bench
from .card_faults import OutOfLine
from .faults import Reading
from .levers import Changes
from .target_faults import OffTarget
from .weighing import Weight, weigh

# A card that has been changed gets this many times the games of a trial in the search.
_CLOSER_LOOK, _FEWEST_FOR_A_CARD = 4, 2000


@dataclass(frozen=True)
class Check:
    changes: Changes
    design: Study
    reading: Reading
    fresh: Survey | None = None
    weight: Weight | None = None  # of the card that is at fault, if one is


def _fresh_design(bench: Bench, changes: Changes, practice: float) -> Study | None:
    return bench.design(changes, f"confirming {sorted(changes.items())}", practice, alone=practice == AFRESH)


def targets_after(bench: Bench, changes: Changes, allowance: Allowance) -> Survey | None:
    design = _fresh_design(bench, changes, allowance.practice)
    return _headline(bench, design, allowance.fresh.headline) if design else None


def first_look(bench: Bench, fault: OffTarget | OutOfLine, changes: Changes, allowance: Allowance) -> Check | None:
    """Only the games that show whether the fault is mended. None if the game refuses the change."""
    design, budget = _fresh_design(bench, changes, max(allowance.practice, fault.practice)), allowance.fresh
    if design is None:
        return None
    if isinstance(fault, OutOfLine):
        weight = weigh(
            bench, design, fault.name, min(budget.headline, max(_CLOSER_LOOK * fault.games, _FEWEST_FOR_A_CARD))
        )
        return Check(changes, design, fault.judge(weight), weight=weight) if weight else None
    return _on_target(bench, fault, changes, design, budget.headline)


def second_look(bench: Bench, fault: OffTarget, check: Check) -> Check:
    """More games, for a figure that is within its limit but not yet surely so."""
    games = min(bench.headline.study.games, _CLOSER_LOOK * check.reading.result.games)
    if games < 2 * check.reading.result.games:
        return check
    return _on_target(bench, fault, check.changes, check.design, games) or check


def _on_target(bench: Bench, fault: OffTarget, changes: Changes, design: Study, games: int) -> Check | None:
    fresh = _headline(bench, design, games)
    result = fresh.headline.by_count[fault.goals[0].players] if fresh else None
    return Check(changes, design, fault.judge(result), fresh) if result and fault.complete(bench, result) else None


def in_full(bench: Bench, survey: Survey, check: Check, games: int) -> Survey | None:
    """With every target, and what the next report would have on cards and on what it is like to play."""
    fresh = check.fresh or _headline(bench, check.design, games)
    if fresh is None:
        return None
    try:
        # A shorter game affords experiments that today's did not, and a longer one fewer games.
        budget = plan_allowance(bench.runner, replace(fresh, effort=survey.effort)).fresh
        # Where the cards are judged at a table of learners, these bots' verdicts on them are not the report's.
        fresh = _with_cards(bench, fresh, budget) if survey.on_cards is survey else fresh
        if survey.experience:
            fresh.experience = watch_games(bench.runner, fresh.headline, budget, survey.effort)
    except InputError:
        return None
    # Other verdicts lean on how well the bots play, which is taken to be as it was.
    return replace(fresh, ladder=survey.ladder, exploit=survey.exploit)


def _headline(bench: Bench, design: Study, games: int) -> Survey | None:
    """At each number of players that the study's targets name."""
    results = {}
    for count in dict.fromkeys([design.players, *design.targets.counts(design.players)]):
        if count not in bench.headline.by_count:
            continue
        if (result := bench.result_at(design, count, games)) is None:
            return None
        results[count] = result
    headline = results.pop(design.players)
    headline.other_counts = results
    return Survey(headline)


def _with_cards(bench: Bench, fresh: Survey, budget: Budget) -> Survey:
    card_list, runner = card_list_of(fresh.study), bench.runner
    if card_list is None:
        return fresh
    items = measure_items(runner, fresh.headline, card_list, budget) if "items" in budget.shares else []
    weigh_for_targets(runner, fresh.headline, items)
    dear = []
    if card_list.dear and not fresh.study.learns:
        # A change may make the first item that is far dearer than the rest.
        shares = {"dear_items": len(card_list.dear) * budget.headline / 2, **budget.shares}
        dear = measure_dear_items(runner, fresh.study, card_list, replace(budget, shares=shares))
    return replace(fresh, items=items, dear_items=dear)
