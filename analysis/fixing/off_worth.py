"""A card whose worth misses its target. It is mended by its price or its effect, and not by cutting its copies."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..results.card_list import card_list_of
from ..results.result import Result
from ..results.worth import worths_from
from ..runner.weighing import requests_for
from ..stats.metrics import weighed_card
from ..study.targets import Range, Verdict
from .bench import Bench
from .faults import FAR
from .levers import Lever, card_levers
from .target_faults import OffTarget


@dataclass(frozen=True)
class OffWorth(OffTarget):
    @property
    def card(self) -> str:
        return weighed_card(self.goals[0].metric) or ""

    def levers(self) -> Iterator[list[Lever]]:
        name, card_list = self._today.worths[self.card].name, card_list_of(self.survey.study)
        if card_list and name in card_list.rows:
            yield card_levers(self.survey.study, card_list, [name], copies=False)

    def complete(self, bench: Bench, result: Result) -> bool:
        (request,) = requests_for(result.study, [self.card], result.games)
        played = bench.play(request.studies, result.games)
        result.worths |= worths_from({self.card: played.differences()[0]}) if played else {}
        return played is not None

    def _excess(self, result: Result, goal: Verdict, wanted: Range) -> float:
        """A card that goes unused has no worth, and has been weakened too far."""
        return super()._excess(result, goal, wanted) if result[goal.metric] else -FAR
