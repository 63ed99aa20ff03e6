"""Tune a design: search, then measure what was found on fresh games and under other bots."""

from dataclasses import replace

from ...sim.engine.schema.errors import InputError
from ..results.harm import harms_between
from ..results.result import Result
from ..results.worth import about_untested
from ..runner.fair_training import about_trainings
from ..runner.runner import Runner
from ..study.knobs import read_knobs
from ..study.study import Study, at_players
from .goals import Goals
from .outcomes import Design, Effort, PassedOver, Tuning
from .search import OVERTIME, Search
from .space import Space, plain
from .spoiling import spoiled
from .strong_cards import RUNS_TO_WEIGH, made_too_strong, may_strengthen
from .trials import Trial, Trials, load_of

# In full runs, which are the study's `games` at each player count of its targets.
_USUAL_BUDGET, _LEAST_BUDGET, _KEPT_FOR_CHECKS = 24, 6, 1.5
_MOST_OTHER_BOTS = 6


class DesignTuner:
    """Making one checks the study's `[tune]` and the budget, before anything is played or written."""

    def __init__(self, study: Study, budget: int | None) -> None:
        if not study.section("tune"):
            raise InputError(
                'The study does not say what may change. Add a [tune] table, with lines such as "KEY" = "2..12".'
                " `tabletune params` lists the keys."
            )
        self.study, self.counts = study, study.targets.counts(study.players)
        for players in self.counts:
            at_players(study, players).simulator()
        self.space = Space(study, read_knobs(study, study.section("tune")))
        least_a_count = 50 * (len(self.space.probes(2)) + 1)
        load, usual = load_of(study), _USUAL_BUDGET * max(study.games, least_a_count // 10) * len(self.counts)
        self._asked = budget or load * usual
        self.budget = self._asked // load
        if self._asked < (least := load * least_a_count * len(self.counts)):
            raise InputError(f"--budget is {self._asked:,}, but these keys and targets need at least {least:,} games.")
        self.games = min(study.games, self.budget // (_LEAST_BUDGET * len(self.counts)))
        self._goals = Goals(study, self.games)  # not the search's own, which may stop asking for room

    def run(self, runner: Runner) -> Tuning:
        trials = Trials(runner, self.space, self.counts, self.budget, of_designs=True)
        trials.limit -= int(_KEPT_FOR_CHECKS * self.games * len(self.counts))
        # So many games are kept to see whether the answer makes a card too strong.
        to_weigh = int(RUNS_TO_WEIGH * self.budget / _USUAL_BUDGET) if may_strengthen(self.space) else 0
        trials.limit, trials.kept = trials.limit - to_weigh, to_weigh
        search = Search(trials, Goals(self.study, self.games, len(self.space.knobs)))
        found = search.run()

        trials.announce("Measuring again on fresh games")
        designs = [self._design(trials, found[0], self.games)]
        longer = min(OVERTIME * self.games, self.games // 2 + self._left(trials))
        if not (designs[0].met or designs[0].result.missed) and longer >= 2 * self.games:
            designs = [self._design(trials, found[0], longer)]
        for trial in found[1:]:
            if self.study.learns and any(design.met for design in designs):
                break  # each would take several trainings
            if self._left(trials) >= _KEPT_FOR_CHECKS * self.games:
                designs.append(self._design(trials, trial, self.games))
        changed = any(design.changes for design in designs)
        before = trials.afresh(self.study, self._share(trials, 2)) if changed else designs[0].result
        strong, worse_to_play = made_too_strong(trials, before, designs), spoiled(trials, before, designs)
        for place, design in enumerate(designs):
            harms = harms_between(before.by_count.values(), design.result.by_count.values())
            designs[place] = replace(design, harms=[*harms, *strong[place], *worse_to_play[place]])
        trials.kept = 0
        # An alternative takes the place of the pick only if it passed both the search and this check.
        checked = zip(designs, found, strict=False)
        passed = [design for design, trial in checked if design.met and search.goals.standing(trial) == "clear"]
        if designs[0].result.games > self.games:
            # One full run could not settle the pick, and the designer's may not either.
            passed.sort(key=lambda design: bool(self._goals.narrowly_met(design.result)))
        best = min(passed, key=lambda design: bool(design.harms), default=designs[0])
        alternatives = [design for design in designs if design is not best and (design.met or not best.met)]
        other_bots = self._under_other_bots(trials, best.study)
        effort = Effort(trials.load * trials.spent, self._asked, len(trials.played), runner.timing)
        pick = found[designs.index(best)]
        tuning = Tuning(
            self.study,
            before if best.changes else best.result,
            best,
            alternatives,
            other_bots,
            effort,
            self._notes(search, pick, best),
        )
        if not best.harms and (smaller := search.passed_over(pick)):
            tuning.passed_over = PassedOver(self.space.changes(smaller[0].point), smaller[1])
        return tuning

    def _left(self, trials: Trials) -> int:
        """The games that remain, for each player count."""
        return (self.budget - trials.spent - trials.kept) // len(self.counts)

    def _share(self, trials: Trials, parts: int) -> int:
        return max(1, min(self.games, self._left(trials) // parts))

    def _design(self, trials: Trials, trial: Trial, games: int) -> Design:
        changes, study = self.space.changes(trial.point), self.space.study_at(trial.point)
        settings = {change.key: change.after for change in changes}
        # Where a deck's size scales the sheet's counts, even those that stay as they were may have to be named.
        brief = self.study.set(settings, "[tune]")
        if brief.identity == study.identity:
            study = brief
        else:
            settings = self.space.settings(trial.point) | settings
        return Design(study, changes, settings, trials.afresh(study, games))

    def _under_other_bots(self, trials: Trials, study: Study) -> dict[str, Result]:
        # The random bot says little of how people play, and its games can be very long.
        bots = [name for name in study.other_bots if name != "random"] or study.other_bots
        bots = bots[: min(_MOST_OTHER_BOTS, self._left(trials))]
        games = min(self._share(trials, len(bots) or 1), -(-2 * self.games // max(len(bots), 2)))
        return {bot: trials.afresh(study.set({"bots": [bot]}), games) for bot in bots}

    def _notes(self, search: Search, pick: Trial, best: Design) -> list[str]:
        notes = [
            f"{knob.key} is {plain(knob.own)}, which [tune] does not allow, so it had to change."
            for knob in self.space.knobs
            if knob.own not in knob.values
        ]
        if search.cut_short:
            hope = "a smaller change" if best.met else "a better design"
            notes.append(f"The budget of {self._asked:,} games ran out. A larger --budget may find {hope}.")
        more = "--games" if self.games == self.study.games else "--budget"
        if best.met and (close := search.close_call(pick)):
            words = ", ".join(map(str, self.space.changes(close.point))) or "no change at all"
            notes.append(
                f"A smaller change ({words}) was too near the edge of a target to rely on, with {self.games:,} games "
                f"a design. A larger {more} might show that it will do."
            )
        if best.met and (narrow := self._goals.narrowly_met(best.result)):
            metrics = ", ".join(dict.fromkeys(verdict.metric for verdict in narrow))
            notes.append(
                f"There is little room to spare on {metrics}. Another run of {self.games:,} games may find that too "
                "close to call."
            )
        if best.result.missed:
            changed = {change.key: change.after for change in best.changes}
            numeric = [knob for knob in self.space.knobs if len(knob.numbers)]
            ends = [k.key for k in numeric if changed.get(k.key) in k.numbers[[0, -1]].tolist()]
            widen = f"Already at an end of its range: {', '.join(ends)}. Widen a range" if ends else "Widen a range"
            notes.append(f"{widen}, add a key to [tune], or ease a target.")
        elif not best.met:
            notes.append(f"No target is clearly missed. A larger {more} might show that all are met.")
        notes += about_untested(best.result.worths)
        if best.result.about_loops:
            notes.append(best.result.about_loops)
        if refused := [trial for trial in search.trials.all.values() if trial.error]:
            notes.append(f"The game refused {len(refused):,} of the designs. For the first: {refused[0].error}")
        if self.study.learns:
            notes.append(
                "In the search, one learner practised each design briefly. These figures are from learners that were "
                f"trained afresh on each design shown. {about_trainings(best.result.study)}"
            )
        return notes
