"""Each card's worth, by the report's own experiment: rough for all of them first, and then finer."""

from collections.abc import Iterator

from ...analysis.experiments.card_list import card_list_of
from ...analysis.experiments.items import Item
from ...analysis.experiments.variations import BATCH, PROBE, against, with_probe
from ...analysis.results.result import Result
from ...analysis.runner.runner import Runner
from ...sim.engine.kernel import uses
from ...sim.engine.rules.state import may_use
from ..answers import Figure, Status, Worths
from .link import Link
from .wording import plain_figure

_ROUNDS = (20_000, 400_000)  # games, for all the cards together
_FEWEST_GAMES = 200


def weigh_cards(runner: Runner, headline: Result, link: Link) -> Iterator[None]:
    """Yields after each round."""
    study, card_list = headline.study, card_list_of(headline.study)
    if not card_list or study.searches or not uses(study.game, may_use):
        return
    unused, base = card_list.unused(headline), with_probe(study)
    # Bots that never use a card, or hold it, lose nothing by being barred from it. Those go last.
    names = sorted(card_list.rows, key=lambda name: name in unused)
    cards, played = dict[str, Figure](), dict[str, int]()
    for games in dict.fromkeys(min(study.games, max(_FEWEST_GAMES, total // len(names))) for total in _ROUNDS):
        for start in range(0, len(names), BATCH):
            link.send(Status(f"Weighing the {card_list.sheet}, on {games:,} games each", start / len(names)))
            designs = {}
            for name in names[start : start + BATCH]:
                link.check()
                designs[name] = base.set({f"bot.{PROBE}.without": name})
            with link.after_each_chunk(lambda: None):
                found = against(runner, base, designs, games, "")
            for name, barred in found.items():
                worth = Item(name, games, 1, 1, None, barred, name in unused).worth
                cards[name], played[name] = plain_figure("win_share", "Worth", worth, change=True), games
            link.send(Worths(cards, played))
        link.send(Status(""))
        yield
