"""Tune a design: search, then measure what was found on fresh games and under other bots."""

from ...sim.engine.schema.errors import InputError
from ..results.result import Result
from ..runner.runner import Runner
from ..study.knobs import read_knobs
from ..study.practice import ONE_TRAINING
from ..study.study import Study, at_players
from .goals import Goals
from .outcomes import Design, Effort, Tuning
from .search import OVERTIME, Search
from .space import Space, plain
from .trials import Trial, Trials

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
        self.budget = budget or _USUAL_BUDGET * max(study.games, least_a_count // 10) * len(self.counts)
        if self.budget < (least := least_a_count * len(self.counts)):
            raise InputError(f"--budget is {self.budget:,}, but these keys and targets need at least {least:,} games.")
        self.games = min(study.games, self.budget // (_LEAST_BUDGET * len(self.counts)))
        self._goals = Goals(study, self.games)  # not the search's own, which may stop asking for room

    def run(self, runner: Runner) -> Tuning:
        trials = Trials(runner, self.space, self.counts, self.budget)
        trials.limit -= int(_KEPT_FOR_CHECKS * self.games * len(self.counts))
        search = Search(trials, Goals(self.study, self.games))
        found = search.run()

        trials.announce("Measuring again on fresh games")
        designs = [self._design(trials, found[0], self.games)]
        longer = min(OVERTIME * self.games, self.games // 2 + self._left(trials))
        if not (designs[0].met or designs[0].result.missed) and longer >= 2 * self.games:
            designs = [self._design(trials, found[0], longer)]
        for trial in found[1:]:
            if self._left(trials) >= _KEPT_FOR_CHECKS * self.games:
                designs.append(self._design(trials, trial, self.games))
        # An alternative takes the place of a pick that fails only if it passed both the search and this check.
        checked = zip(designs, found, strict=False)
        passed = [design for design, trial in checked if design.met and search.goals.standing(trial) == "clear"]
        if designs[0].result.games > self.games:
            # One full run could not settle the pick, and the designer's may not either.
            passed.sort(key=lambda design: bool(self._goals.narrowly_met(design.result)))
        best = passed[0] if passed else designs[0]
        alternatives = [design for design in designs if design is not best and (design.met or not best.met)]
        before = trials.afresh(self.study, self._share(trials, 2)) if best.changes else best.result
        other_bots = self._under_other_bots(trials, best.study)
        effort = Effort(trials.spent, self.budget, len(trials.played), runner.timing)
        notes = self._notes(search, found[designs.index(best)], best)
        return Tuning(self.study, before, best, alternatives, other_bots, effort, notes)

    def _left(self, trials: Trials) -> int:
        """The games that remain, for each player count."""
        return (self.budget - trials.spent) // len(self.counts)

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
            notes.append(f"The budget of {self.budget:,} games ran out. A larger --budget may find {hope}.")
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
        if best.result.about_loops:
            notes.append(best.result.about_loops)
        if refused := [trial for trial in search.trials.all.values() if trial.error]:
            notes.append(f"The game refused {len(refused):,} of the designs. For the first: {refused[0].error}")
        if self.study.learns:
            notes.append(ONE_TRAINING)
        return notes
