"""A fix for each of the first findings: it is confirmed only if the report's own verdict is fine on fresh games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.allowance import Allowance
from ...analysis.fixing.bench import Bench
from ...analysis.fixing.confirming import Check, first_look, in_full
from ...analysis.fixing.faults import OffTarget, OutOfLine, UnevenRoles
from ...analysis.fixing.off_worth import OffWorth
from ...analysis.fixing.search import Search
from ...analysis.results.card_list import card_list_of
from ...analysis.runner.runner import Runner
from ...analysis.stats.metrics import weighed_card
from .finding import Finding, Fix
from .fix_words import mended, not_mended
from .side_effects import is_a_gap_between_roles, matter_of, worsened

Judge = Callable[[Survey], Sequence[Finding]]
AnyFault = OffTarget | OutOfLine


@dataclass(frozen=True)
class _Outcome:
    check: Check
    findings: Sequence[Finding]  # of the changed design
    worsens: Sequence[Finding]
    confirmed: bool

    @property
    def new_problems(self) -> int:
        return sum(finding.severity == "problem" for finding in self.worsens)


def fault_of(finding: Finding, survey: Survey, fresh_games: int) -> AnyFault | None:
    """None where a finding is not about the design, such as one on the bots."""
    if not finding.calls_for_action:
        return None
    if finding.goals and weighed_card(finding.goals[0].metric):
        return OffWorth(survey, finding.goals, fresh_games)
    if finding.goals:
        return (UnevenRoles if is_a_gap_between_roles(finding) else OffTarget)(survey, finding.goals, fresh_games)
    card_list = card_list_of(survey.study)
    names = [name for name in card_list.rows if card_list.key(name) == finding.subject] if card_list else []
    return OutOfLine(survey, card_list, names[0]) if card_list and names else None


def _verdicts_on(finding: Finding, after: Sequence[Finding]) -> set[str]:
    return {other.severity for other in after if matter_of(other) == matter_of(finding)}


def _is_fine(finding: Finding, after: Sequence[Finding]) -> bool:
    """Ties and cards have a verdict only when something is wrong."""
    return _verdicts_on(finding, after) <= {"fine"}


class _Fixer:
    def __init__(
        self, runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge, allowance: Allowance
    ) -> None:
        self._runner, self._survey, self._allowance = runner, survey, allowance
        self._findings, self._judge = findings, judge
        self._earlier: list[_Outcome] = []
        self._searches_left = allowance.findings or len(findings)

    def fix(self, finding: Finding, fault: AnyFault) -> Fix | None:
        """None once the effort allows no more searches, unless an earlier fix mends this too."""
        bench = Bench(self._runner, self._survey.headline, self._allowance.search, "Looking for a fix")
        search = Search(bench, fault)
        best = self._shared(finding, fault)
        if not (best or self._searches_left):
            return None
        if best is None:
            best = self._best(finding, fault, search)
            # One that has nothing to change costs no games, and takes no other's place.
            self._searches_left -= bool(search.trials)
        if best is None:
            return not_mended(self._survey, fault, search)
        self._earlier.append(best)
        # Only a target is known to be mended by the way: a card may escape its verdict for want of games.
        others = [other for other in self._findings if other.calls_for_action and other.goals and other is not finding]
        also = [other for other in others if _verdicts_on(other, best.findings) == {"fine"}]
        return mended(self._survey, fault, best.check, best.confirmed, best.worsens, also)

    def _shared(self, finding: Finding, fault: AnyFault) -> _Outcome | None:
        """An earlier fix that mends this too, since a card may lie behind a missed target. Twins share theirs."""
        for earlier in self._earlier:
            weight, fresh = earlier.check.weight, earlier.check.fresh
            if isinstance(fault, OutOfLine) and weight and weight.name in fault.names:
                return earlier
            if isinstance(fault, OffTarget) and fresh and _is_fine(finding, earlier.findings):
                reading = fault.judge(fresh.headline.by_count[finding.goals[0].players])
                if not reading.miss:
                    return replace(earlier, check=replace(earlier.check, reading=reading, weight=None), confirmed=True)
        return None

    def _best(self, finding: Finding, fault: AnyFault, search: Search) -> _Outcome | None:
        """The first that is confirmed and makes no new problem, or else the one that makes fewest.

        With none confirmed, it is the likeliest that fresh games left unsettled.
        """
        waiting, outcomes, likely = search.run(), list[_Outcome](), list[Check]()
        for _ in range(self._allowance.candidates):
            if not waiting or any(one.confirmed and not one.new_problems for one in outcomes):
                break
            trial = waiting.pop(0)
            check = first_look(search.bench, fault, trial.changes, self._allowance.fresh)
            if check is None:
                continue
            if self._looks_fine(finding, fault, check):
                outcomes += self._outcome(finding, fault, check, search.bench)
                if outcomes and outcomes[-1].confirmed:
                    continue
            elif check.reading.passes:
                likely.append(check)
            if following := search.after(trial, check.reading):
                # After two failures, a lever waits behind the next.
                failures = sum(other.lever == trial.lever for other in search.failed)
                waiting.insert(0 if failures < 2 else 1, following)
        if likely and not outcomes:
            outcomes += self._outcome(finding, fault, min(likely, key=lambda one: one.reading.miss), search.bench)
        return min(outcomes, key=lambda one: (not one.confirmed, one.new_problems), default=None)

    def _looks_fine(self, finding: Finding, fault: AnyFault, check: Check) -> bool:
        if isinstance(fault, OutOfLine):
            return check.weight is not None and fault.is_surely_in_line(check.weight, self._survey.items)
        return check.reading.passes and check.fresh is not None and _is_fine(finding, self._judge(check.fresh))

    def _outcome(self, finding: Finding, fault: AnyFault, check: Check, bench: Bench) -> list[_Outcome]:
        """Nothing, if the whole of the fresh games show that the fault is still there."""
        whole = in_full(bench, check, self._allowance.fresh)
        if whole is None or whole.fresh is None:
            return []
        findings = self._judge(whole.fresh)
        if _verdicts_on(finding, findings) & {"problem", "watch"}:
            return []
        confirmed = self._looks_fine(finding, fault, whole) and _is_fine(finding, findings)
        if isinstance(fault, OutOfLine) and whole.weight:
            confirmed &= fault.is_surely_in_line(whole.weight, whole.fresh.items)
        worse = [one for one in worsened(self._findings, findings, whole.fresh) if matter_of(one) != matter_of(finding)]
        return [_Outcome(whole, findings, worse, confirmed)]


def with_fixes(
    runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge, allowance: Allowance
) -> list[Finding]:
    """The same findings, worst first, with a fix on as many as the effort allows. `judge` gives a survey's findings."""
    fixer = _Fixer(runner, survey, findings, judge, allowance)
    faults = (fault_of(finding, survey, allowance.fresh.headline) for finding in findings)
    return [
        replace(one, fix=fixer.fix(one, fault)) if fault else one for one, fault in zip(findings, faults, strict=True)
    ]
