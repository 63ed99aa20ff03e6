"""What the tuner returns. Every figure here comes from games that the search never saw."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..results.harm import Guard, Harm
from ..results.paired import Difference
from ..results.result import Result, Timing, as_json
from ..stats.estimates import Estimate
from ..storage.bundle import study_text
from ..study.study import Study
from ..study.targets import Verdict
from .space import Change


@dataclass(frozen=True)
class Effort:
    games: int
    budget: int
    designs: int
    timing: Timing


@dataclass(frozen=True)
class Design:
    """`study` is the designer's with `changes` made. `set` holds the keys that make it so."""

    study: Study
    changes: list[Change]
    set: dict[str, Any]
    result: Result
    harms: list[Harm] = field(default_factory=list)  # what it makes worse, among the figures with no target

    @property
    def met(self) -> bool:
        return self.result.met

    @property
    def words(self) -> str:
        return ", ".join(map(str, self.changes)) or "no change"

    def to_json(self) -> dict[str, Any]:
        fields = {"set": self.set, "changes": list(map(str, self.changes)), **self.result.to_json()}
        return fields | {"harms": [harm.to_json() for harm in self.harms]}


@dataclass(frozen=True)
class PassedOver:
    """A smaller change that met the targets in the search, but did harm."""

    changes: list[Change]
    guards: list[Guard]

    def to_json(self) -> dict[str, Any]:
        harms = [{"metric": guard.metric, "players": guard.players, "kind": guard.kind} for guard in self.guards]
        return {"changes": list(map(str, self.changes)), "harms": harms}


@dataclass
class Tuning:
    """If `best` does not meet every target, it is the nearest design, and `alternatives` are nearer in some one."""

    study: Study
    before: Result
    best: Design
    alternatives: list[Design]
    other_bots: dict[str, Result]  # the best design, with that bot in every seat
    effort: Effort
    notes: list[str] = field(default_factory=list)
    path: Path | None = None  # of the tuned study, if one was written
    passed_over: PassedOver | None = None

    @property
    def met(self) -> bool:
        return self.best.met

    @property
    def missed(self) -> bool:
        """Too close to call counts too: the tuner was asked for a design that is shown to meet the targets."""
        return not self.met

    def was(self, verdict: Verdict) -> Verdict:
        """The same target, with its figure before tuning."""
        return replace(verdict, estimate=self.before.by_count[verdict.players][verdict.metric])

    def verdicts_under(self, bot: str) -> list[Verdict]:
        """A target for one bot's wins means nothing at a table of another."""
        return [verdict for verdict in self.other_bots[bot].verdicts if not verdict.metric.startswith("bots.")]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each design and target."""

        designs = {"before": ("", self.before), "best": (self.best.words, self.best.result)}
        designs |= {f"alternative {n}": (one.words, one.result) for n, one in enumerate(self.alternatives, 1)}
        rows = [
            {"design": name, "changes": words, "games": result.games, "players": v.players, "metric": v.metric}
            | (vars(v.estimate) if v.estimate else {})
            | {"status": v.status}
            for name, (words, result) in designs.items()
            for v in result.verdicts
        ]
        columns = ["design", "changes", "games", "players", "metric", "value", "low", "high", "status"]
        return pd.DataFrame(rows, columns=columns)

    def to_json(self) -> dict[str, Any]:
        return {
            "best": self.best.to_json(),
            "alternatives": [design.to_json() for design in self.alternatives],
            "before": self.before.to_json(),
            "other_bots": {
                bot: result.to_json() | {"met": all(v.status == "met" for v in self.verdicts_under(bot))}
                for bot, result in self.other_bots.items()
            },
            "passed_over": self.passed_over and self.passed_over.to_json(),
            "notes": self.notes,
            "search": asdict(self.effort),
            "study": self.path and str(self.path),
        }


@dataclass
class BotFit:
    """The bot `name` is `bot` with `changes` to its weights. `study` seats it against `field`."""

    study: Study
    bot: str
    name: str
    field: list[str]
    changes: list[Change]
    difference: Difference  # on the same games: A has the old weights, and B the new
    effort: Effort
    path: Path | None = None
    missed = False  # a bot has no targets

    @property
    def metric(self) -> str:
        return f"bots.{self.name}"

    @property
    def gain(self) -> Estimate:
        """In win share."""
        gain = self.difference[self.metric]
        assert gain is not None
        return gain

    @property
    def stronger(self) -> bool:
        return self.gain.low > 0

    @property
    def set(self) -> dict[str, Any]:
        return {f"bot.{self.name}.base": self.bot} | {change.key: change.after for change in self.changes}

    @property
    def toml(self) -> str:
        """The bot as a table to paste into a study."""
        return study_text(self.set)

    def to_json(self) -> dict[str, Any]:
        before, after = self.difference.a, self.difference.b
        return {
            "best": {"set": self.set, "changes": list(map(str, self.changes)), **after.to_json()},
            "alternatives": [],
            "bot": {"name": self.name, "base": self.bot, "field": self.field, "weights": self.study.weights(self.name)}
            | {"before": as_json(before[self.metric]), "after": as_json(after[self.metric])}
            | {"gain": as_json(self.gain), "stronger": self.stronger, "toml": self.toml},
            "search": asdict(self.effort),
            "study": self.path and str(self.path),
        }
