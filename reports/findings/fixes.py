"""A fix for each of the first findings: a change counts only if the report's own verdict is fine on fresh games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...analysis.experiments.card_list import card_list_of
from ...analysis.experiments.survey import Survey
from ...analysis.fixing.allowance import Allowance, plan_allowance
from ...analysis.fixing.bench import Bench
from ...analysis.fixing.confirming import fresh_design, fresh_headline, with_cards
from ...analysis.fixing.faults import OffTarget, OutOfLine, UnevenRoles
from ...analysis.fixing.search import Search, Trial
from ...analysis.fixing.weighing import Weight, weigh
from ...analysis.runner.runner import Runner
from .finding import Finding, Fix
from .fix_words import mended, not_mended
from .side_effects import matter_of, worsened

Judge = Callable[[Survey], Sequence[Finding]]
AnyFault = OffTarget | OutOfLine

_LABEL = "Looking for fixes"
# The card that is mended gets this many times the games of a trial in the search.
_CLOSER_LOOK = 4


@dataclass(frozen=True)
class _Confirmed:
    trial: Trial
    fresh: Survey
    findings: Sequence[Finding]
    worsens: Sequence[Finding]
    weight: Weight | None

    @property
    def new_problems(self) -> int:
        return sum(finding.severity == "problem" for finding in self.worsens)


def fault_of(finding: Finding, survey: Survey, fresh_games: int) -> AnyFault | None:
    """None where a finding is not about the design, such as one on the bots."""
    if not finding.calls_for_action:
        return None
    if finding.goals:
        is_a_gap = len(finding.goals) > 1 and finding.subject.startswith("roles.")
        return (UnevenRoles if is_a_gap else OffTarget)(survey, finding.goals, fresh_games)
    card_list = card_list_of(survey.study)
    names = [name for name in card_list.rows if card_list.key(name) == finding.subject] if card_list else []
    return OutOfLine(survey, card_list, names[0]) if card_list and names else None


class _Fixer:
    def __init__(self, runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge) -> None:
        self._runner, self._survey, self._findings, self._judge = runner, survey, findings, judge
        self.allowance: Allowance = plan_allowance(runner, survey)
        self._confirmed: list[_Confirmed] = []

    def fix(self, finding: Finding, fault: AnyFault) -> Fix:
        search = Search(Bench(self._runner, self._survey.headline, self.allowance.search, _LABEL), fault)
        best = self._shared(finding, fault) or self._best(finding, fault, search)
        if best is None:
            return not_mended(self._survey, fault, search)
        self._confirmed.append(best)
        also = [other for other in self._findings if other is not finding and self._is_cleared_too(other, best)]
        return mended(self._survey, fault, best.trial.changes, best.fresh, best.weight, best.worsens, also)

    def _shared(self, finding: Finding, fault: AnyFault) -> _Confirmed | None:
        """An earlier fix that mends this too, since a card may lie behind a missed target. Twins share theirs."""
        for earlier in self._confirmed:
            if isinstance(fault, OutOfLine):
                if earlier.weight and earlier.weight.name in fault.names:
                    return earlier
            elif not fault.judge(earlier.fresh.headline.by_count[finding.goals[0].players]).miss:
                if self._is_fine(finding, earlier.findings):
                    return replace(earlier, weight=None)
        return None

    def _best(self, finding: Finding, fault: AnyFault, search: Search) -> _Confirmed | None:
        """The first that is confirmed and makes no new problem, or else the one that makes fewest."""
        waiting, confirmed = search.run(), []
        for _ in range(self.allowance.candidates):
            if not waiting or any(not one.new_problems for one in confirmed):
                break
            trial = waiting.pop(0)
            outcome = self._confirm(finding, fault, trial, search)
            if isinstance(outcome, _Confirmed):
                confirmed.append(outcome)
            elif outcome:
                # After two failures, a lever waits behind the next.
                failures = sum(changes.keys() == trial.changes.keys() for changes in search.failed)
                waiting.insert(0 if failures < 2 else 1, outcome)
        return min(confirmed, key=lambda one: one.new_problems, default=None)

    def _confirm(self, finding: Finding, fault: AnyFault, trial: Trial, search: Search) -> _Confirmed | Trial | None:
        """Or, if it falls short, the next change to try. The cheapest test comes first."""
        bench, budget, weight = search.bench, self.allowance.fresh, None
        design = fresh_design(bench, trial.changes)
        if design is None:
            return None
        if isinstance(fault, OutOfLine):
            weight = weigh(bench, design, fault.name, min(budget.headline, _CLOSER_LOOK * fault.games))
            if weight is None or not fault.is_surely_in_line(weight, self._survey.items):
                return weight and search.after(trial, fault.judge(weight))
        fresh = fresh_headline(bench, design, budget.headline)
        if fresh is None:
            return None
        if isinstance(fault, OffTarget):
            reading = fault.judge(fresh.headline.by_count[fault.goals[0].players])
            if not (reading.passes and self._is_fine(finding, self._judge(fresh))):
                return search.after(trial, reading)
        fresh = with_cards(bench, fresh, budget)
        findings = self._judge(fresh)
        if isinstance(fault, OutOfLine) and weight:
            if not (fault.is_surely_in_line(weight, fresh.items) and self._is_fine(finding, findings)):
                return search.after(trial, fault.judge(weight))
        return _Confirmed(trial, fresh, findings, worsened(self._findings, findings, fresh), weight)

    @staticmethod
    def _is_fine(finding: Finding, after: Sequence[Finding]) -> bool:
        return all(other.severity == "fine" for other in after if matter_of(other) == matter_of(finding))

    def _is_cleared_too(self, other: Finding, fix: _Confirmed) -> bool:
        """Only a target is known to be: a card may escape its verdict for want of games."""
        return (
            other.calls_for_action
            and bool(other.goals)
            and other.subject != "ties"
            and self._is_fine(other, fix.findings)
        )


def with_fixes(runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge) -> list[Finding]:
    """The same findings, worst first, with a fix on as many as the effort allows. `judge` gives a survey's findings."""
    if survey.study.learns or not any(fault_of(finding, survey, 1) for finding in findings):
        return list(findings)
    fixer, fixed = _Fixer(runner, survey, findings, judge), []
    left = fixer.allowance.findings or len(findings)
    for finding in findings:
        fault = fault_of(finding, survey, fixer.allowance.fresh.headline) if left else None
        fixed.append(replace(finding, fix=fixer.fix(finding, fault)) if fault else finding)
        # One that has nothing to change costs no games, and takes no other's place.
        left -= bool(fault and any(fault.levers()))
    return fixed
