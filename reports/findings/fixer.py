"""Confirm a fix: the report's own verdict must be fine on fresh games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.allowance import Allowance, plan_allowance
from ...analysis.fixing.bench import AFRESH, Bench
from ...analysis.fixing.card_faults import OutOfLine
from ...analysis.fixing.confirming import Check, first_look, in_full, second_look, targets_after
from ...analysis.fixing.levers import Changes
from ...analysis.fixing.one_way import OneWay
from ...analysis.fixing.search import Search
from ...analysis.fixing.target_faults import OffTarget
from ...analysis.fixing.weighing import Weight
from ...analysis.runner.runner import Runner
from .faults import AnyFault
from .finding import Finding, Fix
from .fix_words import mended, not_mended, partly_mended
from .side_effects import matter_of, worsened

Judge = Callable[[Survey], Sequence[Finding]]


@dataclass(frozen=True)
class _Outcome:
    check: Check
    fresh: Survey
    findings: Sequence[Finding]  # of the changed design
    worsens: Sequence[Finding]
    confirmed: bool

    @property
    def new_problems(self) -> int:
        return sum(finding.severity == "problem" for finding in self.worsens)


def _verdicts_on(finding: Finding, after: Sequence[Finding]) -> set[str]:
    return {other.severity for other in after if matter_of(other) == matter_of(finding)}


def _is_fine(finding: Finding, after: Sequence[Finding]) -> bool:
    """Ties and cards have a verdict only when something is wrong."""
    return _verdicts_on(finding, after) <= {"fine"}


class Fixer:
    """For the findings from one table of bots."""

    def __init__(
        self, runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge, allowance: Allowance
    ) -> None:
        self.survey, self.allowance = survey, allowance
        self._runner, self._findings, self._judge = runner, findings, judge
        self._earlier: list[_Outcome] = []
        self._own: Fixer | None = None  # of the study's own bots, if these are others

    def at(self, table: Survey) -> "Fixer":
        """For what a table of learners found. Its fixes must not upset the targets of the study's own bots unseen."""
        other = Fixer(self._runner, table, self._judge(table), self._judge, plan_allowance(self._runner, table))
        other._own = self
        return other

    def can_search(self, fault: AnyFault) -> bool:
        return fault.practice != AFRESH or self._bench().affords_trainings(self.allowance.prices)

    def search(self, finding: Finding, fault: AnyFault) -> Fix:
        bench = self._bench()
        fault = fault.with_yardstick(bench, self.allowance.fresh) if isinstance(fault, OutOfLine) else fault
        search = Search(bench, fault)
        best = self._best(finding, fault, search)
        if best is None:
            return self._partial(finding, fault, search) or not_mended(self.survey, fault, search)
        self._earlier.append(best)
        return self._in_words(finding, fault, best)

    def _partial(self, finding: Finding, fault: AnyFault, search: Search) -> Fix | None:
        """Whole numbers may leave no value that is just right."""
        if not (isinstance(fault, OffTarget) and search.is_near and search.nearest):
            return None
        check = first_look(self._bench(), fault, search.nearest.changes, self.allowance)
        if check is None or check.reading.passes or check.reading.miss > fault.miss / 2:
            return None
        outcome = self._outcome(finding, fault, check, partly=True)
        if outcome is None or outcome.new_problems:
            return None
        return partly_mended(self.survey, search, self._in_words(finding, fault, replace(outcome, confirmed=True)))

    def shared(self, finding: Finding, fault: AnyFault) -> Fix | None:
        """An earlier fix that mends this too: a card may lie behind a missed target, or owe its strength to another."""
        for earlier in self._earlier:
            check, fresh = earlier.check, earlier.fresh
            if isinstance(fault, OutOfLine):
                if check.weight and check.weight.name in fault.names:
                    return self._in_words(finding, fault, earlier)
                weight = Weight.among(fresh.items, fault.name)
                if not (
                    weight and fault.is_surely_in_line(weight, fresh.items) and _is_fine(finding, earlier.findings)
                ):
                    continue
                reading = fault.judge(weight)
            elif _verdicts_on(finding, earlier.findings) == {"fine"} or self._evens_out(fault, earlier):
                reading, weight = fault.judge(fresh.headline.by_count[fault.goals[0].players]), None
            else:
                continue
            if not reading.miss:
                check = replace(check, reading=reading, weight=weight)
                return self._in_words(finding, fault, replace(earlier, check=check, confirmed=True))
        return None

    def _evens_out(self, fault: AnyFault, earlier: _Outcome) -> bool:
        """Fresh games leave out the ways to win, so they are played here, after a change to the best one's card."""
        weight, result = earlier.check.weight, earlier.fresh.headline
        if not (isinstance(fault, OneWay) and weight and weight.name in fault.way):
            return False
        return fault.complete(self._bench(), result) and fault.is_sure(result)

    def _bench(self) -> Bench:
        return Bench(self._runner, self.survey.headline, self.allowance.search, "Looking for a fix")

    def _in_words(self, finding: Finding, fault: AnyFault, outcome: _Outcome) -> Fix:
        # Only a target is known to be mended by the way: a card may escape its verdict for want of games.
        others = [other for other in self._findings if other.calls_for_action and other.goals and other is not finding]
        also = [other for other in others if _verdicts_on(other, outcome.findings) == {"fine"} and not self._own]
        return mended(self.survey, fault, outcome.check, outcome.confirmed, outcome.worsens, also)

    def _best(self, finding: Finding, fault: AnyFault, search: Search) -> _Outcome | None:
        """The first that is confirmed and makes no new problem, or else the one that makes fewest.

        With none confirmed, it is the likeliest that fresh games left unsettled.
        """
        waiting, outcomes, likely = search.run(), list[_Outcome](), list[Check]()
        for _ in range(self.allowance.candidates):
            if not waiting or any(one.confirmed and not one.new_problems for one in outcomes):
                break
            trial = waiting.pop(0)
            check = first_look(self._bench(), fault, trial.changes, self.allowance)
            if check is None:
                continue
            is_in_doubt = check.reading.passes and not self._looks_fine(finding, fault, check)
            if is_in_doubt and isinstance(fault, OffTarget) and self.allowance.looks_again:
                check = second_look(self._bench(), fault, check)
            if self._looks_fine(finding, fault, check):
                outcome = self._outcome(finding, fault, check)
                outcomes += [outcome] if outcome else []
                if outcome and outcome.confirmed:
                    continue
            elif check.reading.passes:
                likely.append(check)
            if following := search.after(trial, check.reading):
                # After two failures, a lever waits behind the next.
                failures = sum(other.lever == trial.lever for other in search.failed)
                waiting.insert(0 if failures < 2 else 1, following)
        if likely and not outcomes:
            return self._outcome(finding, fault, min(likely, key=lambda one: one.reading.miss))
        return min(outcomes, key=lambda one: (not one.confirmed, one.new_problems), default=None)

    def _looks_fine(self, finding: Finding, fault: AnyFault, check: Check) -> bool:
        if isinstance(fault, OutOfLine):
            return check.weight is not None and fault.is_surely_in_line(check.weight)
        passes = check.reading.passes and fault.is_sure(check.reading.result)
        return passes and check.fresh is not None and _is_fine(finding, self._judge(check.fresh))

    def _outcome(self, finding: Finding, fault: AnyFault, check: Check, partly: bool = False) -> _Outcome | None:
        """None if the whole of the fresh games show that the fault is still there, unless `partly` will do."""
        fresh = in_full(self._bench(), self.survey, check, self.allowance.fresh.headline)
        if fresh is None:
            return None
        check, findings = replace(check, fresh=fresh), self._judge(fresh)
        if _verdicts_on(finding, findings) & {"problem", "watch"} and not partly:
            return None
        confirmed = self._looks_fine(finding, fault, check) and _is_fine(finding, findings)
        if isinstance(fault, OutOfLine) and check.weight:
            confirmed &= fault.is_surely_in_line(check.weight, fresh.items)
        worse = worsened(self.survey, self._before, fresh, findings)
        if self._own:
            # The report's verdicts on targets are for the study's own bots.
            worse = [*(one for one in worse if not one.goals), *self._own._targets_worsened_by(check.changes)]
        worse = [one for one in worse if matter_of(one) != matter_of(finding)]
        return _Outcome(check, fresh, findings, worse, confirmed)

    @cached_property
    def _before(self) -> list[Finding]:
        """Fresh games have no second table, so they are set against this table's verdicts too."""
        return [*self._findings, *(self._judge(replace(self.survey, skilled=None)) if self.survey.skilled else ())]

    def _targets_worsened_by(self, changes: Changes) -> list[Finding]:
        fresh = targets_after(self._bench(), changes, self.allowance)
        worse = worsened(self.survey, self._before, fresh, self._judge(fresh)) if fresh else []
        return [finding for finding in worse if finding.goals]
