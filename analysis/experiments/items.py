"""What each card or item does, by experiment on paired games."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...sim.engine.kernel import uses
from ...sim.engine.rules.state import may_use
from ..results.card_list import CardList
from ..results.paired import Difference
from ..results.result import Result
from ..results.strength import MATTERS as MATTERS
from ..results.strength import Limits, typical_gain, usual_limit
from ..results.worth import Worth
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from ..study.study import Study
from .budget import Budget
from .variations import BATCH, LOOKS, PROBE, PROBE_WINS, against, other_tables, try_set, with_probe

# The least change in a game's length that matters, as a share of it.
MATTERS_TO_LENGTH = 0.02

_FIRST_LOOK, _SECOND_LOOK, _OTHER_BOTS, _AT_RANDOM = 0.55, 0.35, 0.1, 0.1
_TRIAL_GAMES = 20
_MOST_RETESTED = 3


@dataclass(frozen=True)
class Item:
    name: str
    games: int
    outlay: float  # see `CardList`
    limits: Limits
    removed: Difference | None  # the game without it, minus the game with it
    barred: Difference | None  # the game in which one player may not use it, minus the usual game
    unused: bool = False  # by the bots that played
    twins: tuple[str, ...] = ()  # those with the same effects, itself among them
    # If it is too strong: the same experiment at tables of other bots.
    for_other_bots: dict[str, "Item"] = field(default_factory=dict)
    basic: bool = False  # see `CardList`

    @property
    def limit(self) -> float:
        return self.limits.times

    @property
    def worth(self) -> Estimate | None:
        return self.worth_among(1)

    def worth_among(self, tests: int) -> Estimate | None:
        """The win chance that a player loses by being barred from it. None where the games cannot tell."""
        return Worth(self.name, self.barred, self.unused).in_all(tests) if self.barred else None


def loss_if_barred(item: Item, tests: int = 1) -> Estimate | None:
    change = item.barred.change(PROBE_WINS, tests) if item.barred else None
    return change and negated(change)


def negated(change: Estimate) -> Estimate:
    return Estimate(0 - change.value, -change.high, -change.low)


def sure_worths(items: Sequence[Item]) -> dict[str, Estimate]:
    """Each one's worth, in intervals that all hold together."""
    return {item.name: worth for item in items if (worth := item.worth_among(LOOKS * len(items)))}


def _as_one(item: Item, worths: Mapping[str, Estimate], outlays: Mapping[str, float]) -> list[str]:
    """It and its twins, which luck alone must not give different verdicts. Unless they plainly do differ."""
    twins = [name for name in item.twins if name in worths]
    lowest = max((worths[name].low / outlays[name] for name in twins), default=math.inf)
    agree = all(worths[name].high / outlays[name] >= lowest for name in twins)
    return twins if twins and agree else [item.name]


def strengths(items: Sequence[Item]) -> dict[str, Estimate]:
    """For each one that surely matters: how many times a typical helpful one's gain it gives, for its outlay."""
    worths, sure = {item.name: worth for item in items if (worth := item.worth)}, sure_worths(items)
    outlays, found = {item.name: item.outlay for item in items}, {}
    for item in (item for item in items if item.name in sure and math.isfinite(item.limit)):
        names = _as_one(item, sure, outlays)
        value, low, high = (sum(getattr(sure[name], end) for name in names) for end in ("value", "low", "high"))
        others = {other: its for other, its in worths.items() if other not in names}
        if low <= item.limits.least or not others:
            continue
        typical = typical_gain([(its, outlays[other]) for other, its in others.items()])
        outlay = sum(outlays[name] for name in names)
        found[item.name] = Estimate(*(end / outlay / typical for end in (value, low, high)))
    return found


def indispensable(items: Sequence[Item]) -> list[str]:
    worths = sure_worths(items)
    return [item.name for item in items if item.name in worths and worths[item.name].low > item.limits.most]


def too_strong(items: Sequence[Item]) -> dict[str, float]:
    """Those that are surely too strong, strongest first, each with its multiple of a typical one.

    One that is indispensable counts as at the limit, if it is not beyond it.
    """
    limits = {item.name: item.limit for item in items}
    found = {name: limits[name] for name in indispensable(items)}
    found |= {name: times.value for name, times in strengths(items).items() if times.low > limits[name]}
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def measure_items(runner: Runner, headline: Result, card_list: CardList, budget: Budget) -> list[Item]:
    """All get the same games at first. Those left unsettled are then measured again, on more and fresh ones."""
    study, names = headline.study, list(card_list.rows)
    games = budget.games("items", _designs_for(study, names), _FIRST_LOOK)
    items = _measure(runner, with_probe(study), headline, card_list, names, games)

    unsettled = _unsettled(list(items.values()))
    again = budget.games("items", _designs_for(study, unsettled), _SECOND_LOOK)
    if unsettled and again > games:
        fresh = with_probe(study).set({"seed": study.other_seed("items")})
        items |= _measure(runner, fresh, headline, card_list, unsettled, again)

    strong = [items[name] for name in too_strong(list(items.values()))][:_MOST_RETESTED]
    tables = other_tables(study) if strong and not study.learns else {}
    games = budget.games("items", len(tables) * (len(strong) + 1), _OTHER_BOTS)
    for bot, table in tables.items():
        for item in _at_another_table(runner, table, card_list, strong, games):
            items[item.name].for_other_bots[bot] = item
    return list(items.values())


def measure_worths(
    runner: Runner, result: Result, card_list: CardList, names: Sequence[str], games: int
) -> dict[str, Item]:
    """One look at each, in the design of `result`."""
    return _measure(runner, with_probe(result.study), result, card_list, names, games)


def _designs_for(study: Study, names: Sequence[str]) -> int:
    """Two for each, or with a learner one, and the unchanged game once for each batch."""
    changed = len(names) * (1 if study.learns else 2)
    return changed + math.ceil(changed / BATCH)


def _unsettled(items: Sequence[Item]) -> list[str]:
    """Those that may or may not be too strong; or if there are none, those that may or may not matter."""
    worths, limits = sure_worths(items), {item.name: item.limit for item in items}
    doubtful = [name for name, times in strengths(items).items() if times.low <= limits[name] < times.high]
    return doubtful or [name for name, worth in worths.items() if worth.low <= MATTERS < worth.high]


def _barring(base: Study, name: str) -> Study:
    return base.set({f"bot.{PROBE}.without": name})


def _measure(
    runner: Runner, base: Study, headline: Result, card_list: CardList, names: Sequence[str], games: int
) -> dict[str, Item]:
    # A learner has practised being barred from each, but would need training for each game that lacks one.
    designs = {} if base.learns else {("removed", name): try_set(base, card_list.removal(name)) for name in names}
    if uses(base.game, may_use):
        designs |= {("barred", name): _barring(base, name) for name in names}
    found, items = against(runner, base, designs, games, f"Testing {card_list.sheet}"), {}
    unused = card_list.unused(headline)
    for name in names:
        removed, barred = found.get(("removed", name)), found.get(("barred", name))
        outlay = card_list.outlay(headline, name)
        limits = Limits.of(barred.a, card_list, name) if barred else Limits(usual_limit(card_list))
        twins, is_basic = card_list.twins[name], name in card_list.basic
        items[name] = Item(name, games, outlay, limits, removed, barred, name in unused, twins, basic=is_basic)
    return items


def _at_another_table(
    runner: Runner, table: Study, card_list: CardList, items: Sequence[Item], games: int
) -> Iterator[Item]:
    """What barring a player from each does, with another bot in every seat."""
    base = with_probe(table)
    found = against(runner, base, {item.name: _barring(base, item.name) for item in items}, games, "Asking other bots")
    unused = card_list.unused(found[items[0].name].a)
    for item in items:
        yield replace(item, games=games, barred=found[item.name], unused=item.name in unused, for_other_bots={})


def measure_unused(
    runner: Runner, headline: Result, card_list: CardList, items: Sequence[Item], budget: Budget
) -> dict[str, Item]:
    """What those that the bots pass over are worth to players who choose at random, and so do try them."""
    names = card_list.unused(headline, surely=True)
    unused = [item for item in items if item.name in names and item.barred]
    if not unused or headline.study.learns:  # which has tried them all in its training
        return {}
    table = headline.study.set({"bots": ["random"]})
    (trial,) = runner.results([table], _TRIAL_GAMES, "Sizing up")
    # Where random play leads nowhere, nothing can be worth anything to it.
    if trial.value("unfinished") > 0.5 or not any(wins.value for wins in trial.wins):
        return {}
    games = budget.games("items", len(unused) + 1, _AT_RANDOM * min(1, budget.turns * trial.games / trial.turns_played))
    return {item.name: item for item in _at_another_table(runner, table, card_list, unused, games)}
