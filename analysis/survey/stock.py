"""The cards or items of a design: the rows of its first sheet with names."""

from dataclasses import dataclass
from statistics import median_high

from ...sim.engine.params import key_of
from ...sim.engine.sheets import Row, SheetSpec
from ..estimates import Estimate
from ..result import Result
from ..study import Study

# A price is far above the rest when it is over this many times the middling one.
_DEAR = 3


@dataclass(frozen=True)
class Stock:
    sheet: str
    spec: SheetSpec
    rows: dict[str, Row]  # by name, without those that the design leaves out

    @property
    def priced(self) -> bool:
        return bool(self.spec.price and self.spec.used)

    @property
    def middling_price(self) -> float:
        return max(1, median_high(map(self.price, self.rows)))

    @property
    def dear(self) -> list[str]:
        return [name for name in self.rows if self.priced and self.price(name) > _DEAR * self.middling_price]

    def removal(self, name: str) -> dict[str, int]:
        """The setting that takes one out of the game. A sheet without that column refuses it."""
        return {f"{self.key(name)}.{self.spec.frequency}": 0}

    def key(self, name: str) -> str:
        return f"{self.sheet}.{key_of(name)}"

    def price(self, name: str) -> float:
        return float(self.rows[name][self.spec.price])

    def paid(self, result: Result, name: str) -> float:
        """The mean price paid, if a counter such as `price_paid` has it, or else the listed price."""
        counter = f"{self.spec.price}_paid"
        declared = result.study.game.counters.get(counter)
        paid = result[f"counters.{counter}.{key_of(name)}"] if declared and declared.over else None
        return paid.value if paid else self.price(name)

    def uses(self, result: Result, name: str) -> Estimate | None:
        """Plays or purchases in a game, by all players together, if the game counts them."""
        return result[f"counters.{self.spec.used}.{key_of(name)}"] if self.spec.used else None


def stock_of(study: Study) -> Stock | None:
    for sheet, spec in study.game.sheets.items():
        if spec.named:
            rows = {row["name"]: row for row in study.tables[sheet][0].rows if row.get(spec.frequency, 1)}
            return Stock(sheet, spec, rows) if rows else None
    return None
