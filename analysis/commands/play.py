"""A person takes one seat of a game, and the study's bots take the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...sim.engine.deciding import Searcher
from ...sim.engine.rules.state import CUT_OFF
from ...sim.engine.schema.errors import GameError, InputError
from ...sim.engine.schema.limits import MAX_GAMES
from ...sim.engine.schema.params import Param
from ...sim.engine.schema.records import Words
from ...sim.engine.stepper import Event, Stepper
from ..runner.faults import describe_failure
from ..runner.loading import StudyLike, prepared
from ..runner.pool import in_background
from ..runner.progress import Progress
from ..runner.runner import Runner
from .perspective import Option, Perspective


@dataclass(frozen=True)
class Ending:
    winners: list[int]  # seats, from 0
    unfinished: bool
    turns: int
    scores: list[int]  # empty unless the game is scored


@dataclass(frozen=True)
class _Decision:
    """Enough to come back to one of the person's decisions."""

    actions_before: int
    minds: Words
    events: list[Event]


class Match:
    """Game number `game` of a study, with a person in seat `seat`, counted from 1.

    It always stands at that person's decision, or at the end. All that it gives out is what their seat may see.
    """

    def __init__(
        self,
        study: StudyLike,
        *,
        seat: int = 1,
        game: int = 0,
        seed: int | None = None,
        jit: bool = True,
        progress: bool = False,
    ) -> None:
        self.study = prepared(study, None, seed)
        Param(0, "", 0, MAX_GAMES).validate(game, "--game")
        Param(1, "", 1, self.study.players).validate(seat, "--seat")
        self.seat, self.number = int(seat) - 1, int(game)
        with Runner(progress=progress) as runner:
            self._simulator = runner.simulator(self.study)
        self._searcher = Searcher(self._simulator, jit) if self.study.searches or self.study.learns else None
        self._progress = Progress(progress)
        self._actions: list[int] = []
        self._decisions: list[_Decision] = []
        self.events: list[Event] = []  # since the person's last decision
        self._stepper = self._new_stepper()
        self._view = Perspective(self._simulator, self.number, self.seat)
        with self._explaining():
            self._play_the_bots(self._stepper.start())

    @property
    def seating(self) -> list[str]:
        """Each seat's bot, with that whose place the person has taken."""
        return [self._simulator.lineup[self._stepper.job.order[seat]].name for seat in range(self.study.players)]

    @property
    def variant(self) -> str:
        return self._simulator.variants[self._stepper.state.variant] if self._simulator.variants else ""

    @property
    def withholds_events(self) -> bool:
        return self._view.withholds_events

    @property
    def shows_every_field(self) -> bool:
        return self._view.shows_every_field

    @property
    def ending(self) -> Ending | None:
        state, seats = self._stepper.state, range(self.study.players)
        if not state.over:
            return None
        unfinished = state.over == CUT_OFF
        winners = [seat for seat in seats if state.won[seat] and not unfinished]
        scores = [int(state.score[seat]) for seat in seats] if self.study.game.scored else []
        return Ending(winners, unfinished, state.turns, scores)

    def table(self) -> str:
        with self._explaining():
            return self._view.table(self._stepper)

    def options(self) -> list[Option]:
        with self._explaining():
            return self._view.options(self._stepper, self._legal())

    def take(self, action: int) -> None:
        """Take one of the options. The bots then play up to the person's next decision."""
        with self._explaining():
            if self._stepper.state.over or action not in self._legal():
                raise InputError(f"The action {action} is not one of the options.")
            minds = np.stack([bot._words for bot in self._stepper.bots[: self.study.players]])
            self._decisions.append(_Decision(len(self._actions), minds, self.events))
            self._play_the_bots(self._step(action))

    def undo(self) -> bool:
        """Go back to the person's last decision. False if they have made none."""
        if not self._decisions:
            return False
        decision = self._decisions.pop()
        del self._actions[decision.actions_before :]
        self._stepper, self.events = self._new_stepper(), decision.events
        self._stepper.start()
        for action in self._actions:
            self._stepper.step(action)
        for bot, words in zip(self._stepper.bots, decision.minds, strict=False):
            bot._words[:] = words
        return True

    def _new_stepper(self) -> Stepper:
        return Stepper(self._simulator, self.number, strict=True)

    def _legal(self) -> list[int]:
        """In order, since the order in which they are offered may follow from something hidden."""
        actions = sorted(set(self._stepper.legal()))
        if not actions:
            raise GameError(f"Game {self.number} failed: legal() offered no action, but the game is not over.")
        return actions

    def _step(self, action: int) -> list[Event]:
        self._actions.append(action)
        return self._stepper.step(action)

    def _play_the_bots(self, events: list[Event]) -> None:
        state = self._stepper.state
        while not state.over and state.seat != self.seat:
            action = self._bots_choice()
            if action not in self._stepper.legal():
                bot = self.seating[state.seat]
                raise GameError(
                    f"Game {self.number} failed: the bot {bot} chose an action that legal() does not offer."
                )
            events += self._step(action)
        self.events = self._view.told(events)

    def _bots_choice(self) -> int:
        place = self._stepper.job.order[self._stepper.state.seat]
        if self._searcher is None or self._simulator.lineup[place].is_plain:
            return self._stepper.choice()
        if self._searcher.kernel.needs_compiling:
            self._progress.say("Compiling the search bot. This happens once, and takes up to a minute.")
        (action,) = in_background(partial(map, self._searcher.choice, [self._stepper]), lambda: None)
        return int(action)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise GameError(describe_failure(error, self.number)) from error
