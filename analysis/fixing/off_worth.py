"""A card whose worth misses its target. It is mended by its price or its effect, and not by cutting its copies."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..results.card_list import card_list_of
from ..results.worth import worths_from
from ..runner.loading import attempt
from ..runner.weighing import requests_for
from ..stats.metrics import weighed_card
from ..study.study import Study, at_players
from .bench import Bench
from .faults import OffTarget, Reading
from .levers import Lever, card_levers


@dataclass(frozen=True)
class OffWorth(OffTarget):
    @property
    def card(self) -> str:
        return weighed_card(self.goals[0].metric) or ""

    def levers(self) -> Iterator[list[Lever]]:
        name, card_list = self._today.worths[self.card].name, card_list_of(self.survey.study)
        if card_list and name in card_list.rows:
            yield card_levers(self.survey.study, card_list, [name], copies=False)

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None:
        table = attempt(at_players, design, self.goals[0].players)
        if isinstance(table, str) or not (
            played := bench.play(requests_for(table, [self.card], games)[0].studies, games)
        ):
            return None
        (barred,) = played.differences()
        barred.a.worths = worths_from({self.card: barred})
        return self.judge(barred.a)
