"""Play a changed design as a report would, on games that neither the report nor the search has seen."""

from dataclasses import replace

from ..experiments.budget import Budget
from ..experiments.card_list import card_list_of
from ..experiments.items import measure_items
from ..experiments.prices import measure_dear_items
from ..experiments.survey import Survey
from ..study.study import Study
from .bench import Bench
from .levers import Changes


def fresh_design(bench: Bench, changes: Changes) -> Study | None:
    return bench.design(changes, f"confirming {sorted(changes.items())}")


def fresh_headline(bench: Bench, design: Study, games: int) -> Survey | None:
    """At each number of players that the study's targets name. None if the game refuses the design at any."""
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


def with_cards(bench: Bench, fresh: Survey, budget: Budget) -> Survey:
    """With the experiments on cards that the report itself could afford."""
    card_list, runner = card_list_of(fresh.study), bench.runner
    if card_list is None:
        return fresh
    items = measure_items(runner, fresh.headline, card_list, budget) if "items" in budget.shares else []
    dear = []
    if card_list.dear and not fresh.study.learns:
        # A change may make the first item that is far dearer than the rest.
        shares = {"dear_items": len(card_list.dear) * budget.headline / 2, **budget.shares}
        dear = measure_dear_items(runner, fresh.study, card_list, replace(budget, shares=shares))
    return replace(fresh, items=items, dear_items=dear)
