"""Each card's worth, as `run --worth` gives it: rough for all of them first, and then finer."""

from collections.abc import Iterator

from ...analysis.results.card_list import card_list_of
from ...analysis.runner.runner import Runner
from ...analysis.runner.weighing import requests_for, totals_of, worths_in
from ...analysis.study.study import Study
from ...analysis.study.targets import can_bar
from ...sim.engine.schema.params import key_of
from ..answers import Figure, Status, Worths
from .link import Link
from .wording import plain_figure

_ROUNDS = (20_000, 400_000)  # games, for all the cards together
_FEWEST_GAMES = 200
_AT_ONCE = 16
# Each card needs a design of its own, and in a large sheet that takes long enough to hold up the next edit.
_CARDS_IN_A_BATCH_TIMES_KINDS = 500


def weigh_cards(runner: Runner, study: Study, link: Link) -> Iterator[None]:
    """Yields after each round."""
    card_list = card_list_of(study)
    if not card_list or study.searches or not can_bar(study.game):
        return
    keys, cards, played = list(map(key_of, card_list.rows)), dict[str, Figure](), dict[str, int]()
    batch = max(2, min(_AT_ONCE, _CARDS_IN_A_BATCH_TIMES_KINDS // len(keys)))
    for games in dict.fromkeys(min(study.games, max(_FEWEST_GAMES, total // len(keys))) for total in _ROUNDS):
        for start in range(0, len(keys), batch):
            link.check()
            link.send(Status(f"Weighing the {card_list.sheet}", start / len(keys)))
            some = keys[start : start + batch]
            with link.after_each_chunk(lambda: None):
                totals = totals_of(runner.all(requests_for(study, some, games), ""))
            for key, worth in worths_in(study, some, totals).items():
                cards[worth.name] = plain_figure(f"worth.{key}", "Worth", worth.in_all(), change=True)
                played[worth.name] = games
            link.send(Worths(cards, played))
        link.send(Status(""))
        yield
