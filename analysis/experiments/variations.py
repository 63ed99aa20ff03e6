"""Designs that differ from a study in one thing: its player count, a ruling or its bots."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from ...sim.engine.schema.params import Param, as_typed
from ..results.paired import Difference
from ..results.result import Result
from ..runner.loading import attempt
from ..runner.request import Request
from ..runner.runner import Runner
from ..study.keys import design_keys
from ..study.practice import CLOCK
from ..study.probe import PROBE as PROBE
from ..study.probe import PROBE_WINS as PROBE_WINS
from ..study.probe import with_probe as with_probe
from ..study.study import Study, at_players
from .budget import Budget

K = TypeVar("K")

# An experiment is looked at twice, and its verdicts allow for that.
LOOKS = 2
BATCH = 16  # designs that are paired with one run of the unchanged game


def try_set(study: Study, changes: Mapping[str, Any]) -> Study | None:
    """The changed study, or None if the game refuses that design."""
    changed = attempt(study.set, changes)
    return None if isinstance(changed, str) else changed


def other_counts(study: Study) -> dict[int, Study]:
    fewest, most = study.game.players
    tables = {count: try_set(at_players(study, count), {}) for count in range(fewest, most + 1)}
    return {count: table for count, table in tables.items() if table and count != study.players}


def other_tables(study: Study) -> dict[str, Study]:
    """Each other bot in every seat. Nobody plays a whole game at random, so that bot is left out."""
    return {bot: study.set({"bots": [bot]}) for bot in study.other_bots if bot != "random"}


def assumptions_of(study: Study) -> dict[str, Param]:
    """The assumed keys, less those that only shape a stand-in, such as a generated board, which a file replaces."""
    sheets = study.game.sheets.values()
    replaced = tuple(f"{s.group}." for s in sheets if not s.named and f"{s.group}.file" in study.given)
    declared = design_keys(study.game, study.tables)
    return {key: param for key, param in declared.items() if param.assumed and not key.startswith(replaced)}


def chosen_for(study: Study, metric: str) -> list[str]:
    """The stand-ins still in use whose values were picked to meet the game's own target for this metric."""
    names = (metric, metric.split(".")[0])
    return [key for key, param in assumptions_of(study).items() if param.chosen_for in names and key not in study.given]


def _other_values(key: str, param: Param, now: Any) -> Iterator[Any]:
    if param.kind is bool:
        yield not now
    elif param.choices:
        yield from param.choices
    elif key.endswith("seed"):
        yield now + 1
    elif param.takes_numbers:
        yield from (float(f"{now * by:.3g}") if param.kind is float else round(now * by) for by in (3 / 4, 4 / 3))


def other_rulings(study: Study) -> dict[str, Study]:
    """Each other reading of each assumption. A number is tried a quarter lower and a third higher."""
    designs = {}
    for key, param in assumptions_of(study).items():
        now = study.values[key]
        # Keys that a sheet gives rise to, such as each shelf's size, are that sheet's design and no ruling.
        if now is None or key not in study.game.params:
            continue
        # The designer knows their own rules: a key that the study sets is settled.
        if key in study.given:
            continue
        # Any other would need a training of its own.
        if study.learns and not key.startswith(CLOCK):
            continue
        for value in _other_values(key, param, now):
            if value != now and (changed := try_set(study, {key: value})):
                designs[f"{key} = {as_typed(value)}"] = changed
    return designs


def against(
    runner: Runner, base: Study, designs: Mapping[K, Study | None], games: int, label: str
) -> dict[K, Difference]:
    """Each design minus `base`, on the same games. Those that are None are left out."""
    valid = {name: design for name, design in designs.items() if design}
    studies = list(valid.values())
    batches = [[base, *studies[start : start + BATCH]] for start in range(0, len(studies), BATCH)]
    played = runner.play((Request(batch, games) for batch in batches), games * sum(map(len, batches)), label)
    return dict(zip(valid, (one for request in played for one in request.differences()), strict=True))


def play_variations(
    runner: Runner, designs: Mapping[K, Study], budget: Budget, experiment: str, label: str
) -> dict[K, Result]:
    """Half of the games go to all designs alike, and the rest to those with a target too close to call."""
    games = budget.games(experiment, len(designs), part=1 / LOOKS)
    requests = {name: Request([design], games) for name, design in designs.items()}
    close = [
        request
        for request in runner.play(requests.values(), games * len(requests), label)
        if any(v.status == "too close to call" for v in request.results()[0].verdicts_among(LOOKS * len(designs)))
    ]
    more = min(budget.headline, games + budget.games(experiment, len(close), part=1 / LOOKS))
    for request in close:
        request.games = more
    runner.all(close, label)
    return {name: request.results()[0] for name, request in requests.items()}
