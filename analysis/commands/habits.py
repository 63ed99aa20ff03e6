"""What a table's bots do, found by watching their games. Only decisions with more than one option count."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median_low, quantiles

from ...sim.engine.kernel import Mode
from ...sim.engine.simulator import Simulator
from ...sim.engine.stepper import Stepper

OPENING_ROUNDS = 2
# Fewer turns than this say too little of how often a chance is taken.
FEWEST_CHANCES = 30


@dataclass(frozen=True)
class Habit:
    """One action. Those that differ only in a number are one, with N in its place."""

    action: str
    times: float  # for each seat in a game
    chances: int  # the turns in which a seat could take it
    taken: float  # in this share of those
    early: float | None  # the same, in the first third of a game's rounds
    late: float | None  # and in the last
    rounds: tuple[int, int] | None  # the middle half of those in which it is taken
    number: int | None  # the median of its first N


@dataclass(frozen=True)
class Habits:
    games: int
    actions: list[Habit]  # the most taken first
    opening: list[dict[str, float]]  # for each of the first rounds, the share of seats that take each action in it


@dataclass
class _Notes:
    rounds: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    chances: Counter[int] = field(default_factory=Counter)  # by third of the game
    taken: Counter[int] = field(default_factory=Counter)

    def habit(self, action: str, seats: int) -> Habit:
        early, late = (self.taken[n] / self.chances[n] if self.chances[n] >= FEWEST_CHANCES else None for n in (0, 2))
        rounds = None
        if len(self.rounds) > 1:
            first, _, last = quantiles(self.rounds, method="inclusive")
            rounds = round(first), round(last)
        number, chances = median_low(self.numbers) if self.numbers else None, self.chances.total()
        return Habit(
            action, len(self.rounds) / seats, chances, self.taken.total() / chances, early, late, rounds, number
        )


class _Namer:
    def __init__(self, simulator: Simulator) -> None:
        self._game, self._labels = simulator.game, simulator.labels
        # A number in a card's name is no amount.
        names = {name for names in self._labels.values() for name in names if re.search(r"\d", name)}
        kept = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True)]
        self._numbers = re.compile("|".join([*kept, r"\b(\d+)\b"]))

    def name(self, stepper: Stepper, action: int) -> tuple[str, list[int]]:
        """With the numbers that were taken out of it."""
        if self._game.describe:
            parts = self._game.describe(stepper.state, stepper.design, self._labels, action)
            text = parts if isinstance(parts, str) else ", ".join(parts)
        elif (text := stepper.label(action)) == str(action):
            return f"action {action}", []
        numbers = [int(found[1]) for found in self._numbers.finditer(text) if found[1]]
        return self._numbers.sub(lambda found: "N" if found[1] else found[0], text), numbers


@dataclass(frozen=True)
class _Decision:
    seat: int
    turn: int
    round: int
    offered: frozenset[str]
    action: str
    numbers: list[int]


def _decisions(simulator: Simulator, namer: _Namer, number: int, mode: Mode) -> Iterator[_Decision]:
    stepper = Stepper(simulator, number)
    stepper.start()
    for action in simulator.record(number, mode)[1].tolist():
        if len(legal := stepper.legal()) > 1:
            state, names = stepper.state, {one: namer.name(stepper, one) for one in legal}
            offered = frozenset(name for name, _ in names.values())
            yield _Decision(state.seat, state.turns, state._round_number, offered, *names[action])
        stepper.step(action)


def watch(simulator: Simulator, games: int, mode: Mode) -> Habits:
    notes: dict[str, _Notes] = defaultdict(_Notes)
    namer, opening = _Namer(simulator), [Counter[str]() for _ in range(OPENING_ROUNDS)]
    for number in range(games):
        decisions = list(_decisions(simulator, namer, number, mode))
        chances, taken = set(), set()
        for one in decisions:
            third = 3 * (one.round - 1) // decisions[-1].round
            chances |= {(name, one.seat, one.turn, third) for name in one.offered}
            taken.add((one.action, one.seat, one.turn, third))
            notes[one.action].rounds.append(one.round)
            notes[one.action].numbers += one.numbers[:1]
        for name, *_, third in chances:
            notes[name].chances[third] += 1
        for name, *_, third in taken:
            notes[name].taken[third] += 1
        for index, counts in enumerate(opening):
            counts.update(name for name, _ in {(one.action, one.seat) for one in decisions if one.round == index + 1})
    seats = games * simulator.players
    habits = sorted((one.habit(name, seats) for name, one in notes.items()), key=lambda one: (-one.times, one.action))
    ranked = (sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])) for counts in opening)
    return Habits(games, habits, [{name: count / seats for name, count in one} for one in ranked])
