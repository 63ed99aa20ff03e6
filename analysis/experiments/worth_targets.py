"""The worths that a report needs, to judge the study's targets for them."""

from collections.abc import Sequence

from ...sim.engine.schema.params import key_of
from ..results.result import Result
from ..results.worth import Worth
from ..runner.runner import Runner
from ..runner.weighing import designs_for, weigh
from ..study.probe import cards_to_weigh
from .items import Item

_MOST_RUNS = 4  # of a player count's own games, on the cards that the report has not weighed already


def weigh_for_targets(runner: Runner, headline: Result, items: Sequence[Item]) -> None:
    """The report's own experiments are used where it has them, so that a card has one worth on the page."""
    study = headline.study
    if not study.targets.has_worths:
        return
    wanted = cards_to_weigh(study)
    tested = {key_of(item.name): Worth(item.name, item.barred, item.unused) for item in items if item.barred}
    headline.worths = {card: tested[card] for card in wanted if card in tested} | headline.worths
    for count, result in headline.by_count.items():
        cards = [card for card in cards_to_weigh(result.study) if card not in result.worths]
        if cards and count in study.targets.counts(study.players):
            games = min(result.games, max(1, _MOST_RUNS * result.games // designs_for(cards)))
            weigh(runner, result, cards, games=games)
