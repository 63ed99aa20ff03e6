"""A finding, how findings are ranked, and the phrases that they share."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ...analysis.experiments.variations import chosen_for
from ...analysis.stats.estimates import Estimate
from ...analysis.stats.metrics import is_fraction
from ...analysis.study.study import Study
from ...analysis.study.targets import Range, Verdict
from ...sim.engine.schema.params import as_typed
from ..words import full, label_of, listing, range_of, sentence

Severity = Literal["problem", "watch", "unsettled", "fine"]
SEVERITIES: tuple[Severity, ...] = ("problem", "watch", "unsettled", "fine")
BY_STATUS: dict[str, Severity] = {"missed": "problem", "too close to call": "unsettled", "met": "fine"}
MEDIAN_LENGTHS = ("turns.p50", "rounds.p50", "minutes.p50")
_VAGUE_SHARE, _VAGUE = 0.1, 0.25


@dataclass(frozen=True)
class Fix:
    """A change that mended a finding on fresh games. If none did, `set` is empty, and `text` says what was tried."""

    set: Mapping[str, Any] = field(hash=False)  # as --set takes them
    text: str
    lead: str = ""  # the opening words of `text`
    caution: str = ""  # its closing words, where there is a catch
    confirmed: bool = False  # if not, fresh games were too few to be sure of it
    worsens: tuple["Finding", ...] = ()  # other verdicts, as they are after the change
    reminders: tuple[str, ...] = ()  # what its keys mean
    nearest: Mapping[str, Any] = field(default_factory=dict, hash=False)  # with no `set`: what goes most of the way

    @property
    def evidence(self) -> str:
        return self.text.removeprefix(self.lead).removesuffix(self.caution).strip()

    @property
    def title(self) -> str:
        if self.set:
            return "Fix: " if self.confirmed else "Likely fix: "
        return "Partial fix: " if self.nearest else ""

    @property
    def changes(self) -> Mapping[str, Any]:
        """What there is to try, whether it mends all of the fault or most."""
        return self.set or self.nearest

    @property
    def flags(self) -> str:
        changes = self.changes.items()
        return shlex.join(word for key, value in changes for word in ("--set", f"{key}={as_typed(value)}"))

    def to_json(self) -> dict[str, Any]:
        worsens = [{"severity": one.severity, "subject": one.subject, "text": one.text} for one in self.worsens]
        fields = {"set": dict(self.set), "text": self.text, "confirmed": self.confirmed, "worsens": worsens}
        return fields | {"nearest": dict(self.nearest)}


@dataclass(frozen=True)
class Finding:
    severity: Severity
    subject: str
    text: str
    section: str  # where its chart is
    size: float = 0  # how many times over the limit it is, to rank findings of one severity
    lead: str = ""  # the opening words of `text`, which pages print in bold
    goals: tuple[Verdict, ...] = ()  # the ranges that would make it fine, by which a fix is sought
    fix: Fix | None = None

    @classmethod
    def of(cls, severity: Severity, subject: str, lead: str, evidence: str, section: str, size: float = 0) -> Self:
        """A conclusion in a few plain words, and then the figures that it rests on."""
        return cls(severity, subject, f"{lead} {evidence}", section, size, lead)

    @property
    def evidence(self) -> str:
        return self.text.removeprefix(self.lead).strip()

    @property
    def calls_for_action(self) -> bool:
        return self.severity in ("problem", "watch")

    def to_json(self) -> dict[str, Any]:
        fix = self.fix.to_json() if self.fix else None
        return {"severity": self.severity, "subject": self.subject, "text": self.text, "fix": fix}


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), -finding.size))


def size_of(verdict: Verdict) -> float:
    """1 at the edge of the range, and one more for each tenth of the limit beyond it (for shares, each limit)."""
    if verdict.estimate is None:
        return 1
    (low, high), value = verdict.wanted, verdict.estimate.value
    edge = high if value > high else low
    unit = max(high, 0.01) if low == 0 and high <= 1 else max(abs(edge) / 10, 1e-9)
    return 1 + max(value - high, low - value) / unit


def target_name(wanted: Range, metric: str) -> str:
    said = range_of(wanted, metric)
    return f"the limit of {said.removeprefix('0 to ')}" if wanted[0] == 0 else f"the target of {said}"


def against_target(verdict: Verdict, games: int) -> str:
    wanted = target_name(verdict.wanted, verdict.metric)
    if verdict.estimate is None:
        return f"so it cannot meet {wanted}"
    if verdict.status == "met":
        return f"within {wanted}"
    if verdict.status == "missed":
        return f"{'above' if verdict.estimate.value > verdict.wanted[1] else 'below'} {wanted}"
    if verdict.needs_trainings:
        return f"too close to call against {wanted}; the learners differ, so it takes more bot.learner.trainings"
    more = verdict.more_games(games)
    if verdict.metric == "seat_gap" and verdict.estimate.low == 0 and verdict.wanted[1] > 0:
        # Such a gap may be all noise, and will shrink with more games: enough are needed to show a fair game fair.
        noise = verdict.estimate.high - verdict.estimate.value
        more = int(float(f"{games * max((2 * noise / verdict.wanted[1]) ** 2, 1):.0e}"))
    advice = f"; about {more:,} more games would settle it" if more else ""
    return f"too close to call against {wanted}{advice}"


def calibration(study: Study, verdict: Verdict) -> str:
    """A sentence, where a target is met by stand-ins that were picked to meet it."""
    keys = chosen_for(study, verdict.metric)
    if not keys or verdict.status == "missed":
        return ""
    values = listing(f"{key} = {as_typed(study.values[key])}" for key in keys)
    return (
        f"This is calibration, not a finding: {values} {'is a stand-in' if len(keys) == 1 else 'are stand-ins'}, "
        f"chosen to give about this figure. Set {'it' if len(keys) == 1 else 'them'} from the real game."
    )


def is_vague(estimate: Estimate | None, metric: str) -> bool:
    """Whether its interval is too wide to say anything from, with no target to judge it by."""
    if estimate is None:
        return False
    return estimate.half_width > (_VAGUE_SHARE if is_fraction(metric) else max(1, _VAGUE * abs(estimate.value)))


def topic(metric: str) -> str:
    """What a target is about, as in "the length misses its target"."""
    if metric in MEDIAN_LENGTHS:
        return "the length"
    usual = f"the figure for {label_of(metric)}" if metric.startswith("counters.") else f"the {label_of(metric)}"
    return {"seat_gap": "seat fairness", "unfinished": "the share of unfinished games"}.get(metric, usual)


def opening(metric: str) -> str:
    """The words that lead up to a figure."""
    if metric in MEDIAN_LENGTHS:
        return "a typical game takes"
    openings = {"seat_gap": "the best and worst seats differ by", "unfinished": "unfinished games make up"}
    return openings.get(metric, f"{topic(metric)} is")


def claim(metric: str, estimate: Estimate | None) -> str:
    """A figure as a clause, as in "a typical game takes 41 minutes (40 to 42)"."""
    if estimate is None:
        return "most games do not finish" if metric in MEDIAN_LENGTHS else f"{topic(metric)} cannot be measured"
    return f"{opening(metric)} {full(estimate, metric, short=True)}"


def judged(verdict: Verdict, games: int) -> str:
    return f"{sentence(claim(verdict.metric, verdict.estimate))}, {against_target(verdict, games)}."
