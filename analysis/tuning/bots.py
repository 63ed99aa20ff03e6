"""Fit a bot's weights to win against a field."""

from dataclasses import replace
from itertools import count

import numpy as np

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param
from ..runner.request import Request
from ..runner.runner import Runner
from ..stats.estimates import Z
from ..study.knobs import Floats, Knob, read_knobs, weight_knob
from ..study.study import Study
from .model import Model, Readings
from .outcomes import BotFit, Effort
from .proposals import climb, explore
from .space import Point, Points, Space, with_values
from .trials import Trials

_USUAL_BUDGET = 10  # times the study's `games`
_PROBES = 5  # values of each weight that are tried alone
_ROUNDS, _FROM_MODEL, _FROM_OPTUNA = 16, 3, 2
_FINALISTS = 8
# Shares of the budget. What is left measures the old and the new weights afresh.
_SEARCHING, _RACING, _UNDOING = 0.55, 0.2, 0.125
_NEGLIGIBLE = 0.003  # of win share


class BotTuner:
    """One seat has a copy of the bot, whose weights move. The other seats keep the study's bots."""

    def __init__(self, study: Study, bot: str, budget: int | None) -> None:
        self.bot = str(Param(None, "", choices=tuple(study.bots)).validate(bot, "--bot"))
        names = (f"{self.bot}_tuned{number if number > 1 else ''}" for number in count(1))
        self.name = next(name for name in names if name not in study.bots)
        self.field = [player.name for player in study.lineup]
        self.field.pop(self.field.index(self.bot) if self.bot in self.field else 0)
        table = study.set({f"bot.{self.name}.base": self.bot, "bots": [self.name, *self.field], "rotate_seats": True})
        self.space = Space(table, self._knobs(study))
        self._tries = 1 + len(self.space.probes(_PROBES)) + _ROUNDS * (_FROM_MODEL + _FROM_OPTUNA)
        least = 10 * self._tries
        self.budget = budget or max(_USUAL_BUDGET * study.games, least)
        if self.budget < least:
            raise InputError(f"--budget is {self.budget:,}, but fitting {self.bot} needs at least {least:,} games.")

    def _knobs(self, study: Study) -> list[Knob]:
        """Those of the bot's weights that `[tune]` names, or else all of them."""
        prefix, player = f"bot.{self.bot}.", study.bots[self.bot]
        if asked := {key: values for key, values in study.section("tune").items() if key.startswith(prefix)}:
            knobs = read_knobs(study, asked)
        elif player.search:
            raise InputError(f"{self.bot} searches, and has no weights. Fit its rollout bot, {player.rollout}.")
        elif player.learner:
            raise InputError(f"{self.bot} trains itself, and has no weights to fit. Try `tabletune learn`.")
        else:
            keys = [prefix + weight for weight in study.game.all_bots[player.base].weights]
            knobs = [weight_knob(key, study.param(key)) for key in keys]
        if not knobs:
            able = list(filter(study.weights, study.plain_bots))
            others = f" These have: {', '.join(able)}." if able else ""
            raise InputError(f"{self.bot} has no weights to fit.{others}")
        return [replace(knob, key=f"bot.{self.name}.{knob.key.removeprefix(prefix)}") for knob in knobs]

    def run(self, runner: Runner) -> BotFit:
        study = self.space.study
        trials = Trials(runner, self.space, [study.players], self.budget)
        point = _Fitting(trials, f"bots.{self.name}").run(int(_SEARCHING * self.budget / self._tries))

        trials.announce("Measuring again on fresh games")
        fitted, games = self.space.study_at(point), min(study.games, (self.budget - trials.spent) // 2)
        request = runner.one(Request([trials.with_fresh_seed(one) for one in (study, fitted)], games))
        changes = [replace(change, label=change.key.rpartition(".")[2]) for change in self.space.changes(point)]
        effort = Effort(trials.spent + 2 * games, self.budget, len(trials.played), runner.timing)
        return BotFit(fitted, self.bot, self.name, self.field, changes, request.differences(runner.timing)[0], effort)


class _Fitting:
    def __init__(self, trials: Trials, metric: str) -> None:
        self.trials, self.space, self.metric = trials, trials.space, metric
        (self.players,) = trials.counts
        self._rng = np.random.default_rng(self.space.study.other_seed("tune: proposals"))

    def run(self, games: int) -> Point:
        """The best weights found, with `games` games for each first try."""
        trials = self.trials
        trials.announce("Trying each weight alone")
        trials.play([self.space.start, *self.space.probes(_PROBES)], games)
        trials.announce("Trying weights together")
        for _ in range(_ROUNDS):
            losses = {point: -self._share(point) if trial.results else 1 for point, trial in trials.all.items()}
            trials.play([*self._promising(), *explore(self.space, losses, _FROM_OPTUNA, self._rng)], games)
        trials.announce("Racing the best")
        best = self._race(games)
        moved = self.space.moved(best)
        for knob in moved:
            best = self._without(best, knob, int(_UNDOING * trials.budget) // (2 * len(moved)))
        return best

    def _share(self, point: Point) -> float:
        return self.trials[point].results[self.players].value(self.metric)

    def _model(self) -> tuple[Model, Points]:
        played = self.trials.played
        rows = [
            [(share.value, share.half_width / Z, result.games)]
            for result in (trial.results[self.players] for trial in played)
            if (share := result[self.metric])
        ]
        points = np.array([trial.point for trial in played])
        return Model(self.space, points, Readings(*np.array(rows).transpose(2, 0, 1))), points

    def _promising(self) -> list[Point]:
        """New weights that the model expects most of, with more and more credit for what it does not know."""
        model, played = self._model()
        centre = tuple(played[model.means(played)[:, 0].argmax()].tolist())
        sketch = model.sketch(centre)

        def losses(points: Points) -> list[Floats]:
            # The sketch is good only near its centre, so there are short steps too.
            shares, steps = sketch(points)[:, 0], (points != centre).sum(axis=1)
            return [price * steps - shares for price in (0.0001, 0.002, 0.01)]

        found = [point for point in climb(self.space, [centre], losses, self._rng) if point not in self.trials.all]
        chosen: list[Point] = []
        if found:
            means, doubts = model.means(np.array(found))[:, 0], model.deviations(np.array(found))[:, 0]
            for daring in range(_FROM_MODEL):
                ranked = (found[index] for index in np.argsort(-means - daring * doubts, kind="stable"))
                chosen += [point for point in ranked if point not in chosen][:1]
        return chosen

    def _race(self, games: int) -> Point:
        """Successive halving: each heat has an equal part of the games, and the worse half drops out."""
        model, played = self._model()
        ranked = np.argsort(-model.means(played)[:, 0], kind="stable")[:_FINALISTS]
        runners = list(map(tuple, played[ranked].tolist()))
        heat = int((_SEARCHING + _RACING) * self.trials.budget - self.trials.spent) // 3
        while len(runners) > 1:
            games += heat // len(runners)
            self.trials.play(runners, games)
            runners = sorted(runners, key=self._share, reverse=True)[: -(-len(runners) // 2)]
        return runners[0]

    def _without(self, best: Point, knob: int, games: int) -> Point:
        """`best` with one weight as it was, if that wins as often on the same games."""
        undone = self.trials[with_values(best, {knob: self.space.start[knob]})]
        if undone.error:
            return best
        self.trials.spent += 2 * games
        pair = [trial.studies[self.players] for trial in (self.trials[best], undone)]
        change = self.trials.runner.one(Request(pair, games)).differences()[0][self.metric]
        # Noise must not undo a weight that helps, so the loss has to be shown to be small.
        return undone.point if change and (change.value + change.low) / 2 >= -_NEGLIGIBLE else best
