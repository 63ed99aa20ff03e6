"""What a table's bots do, found by watching their games. Only decisions with more than one option count."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import median_low, quantiles
from typing import NamedTuple

from ...sim.engine.kernel import Mode
from ...sim.engine.learning.records import FOLLOWS
from ...sim.engine.learning.weights import Network
from ...sim.engine.simulator import Simulator
from ...sim.engine.stepper import Stepper

OPENING_ROUNDS = 2
# Fewer turns than this say too little of how often a chance is taken.
FEWEST_CHANCES = 30
_LONG_MENU = 512  # options, of which no one is taken often enough to count
_DIFFERENT = 0.1  # in the share of its chances that a bot takes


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
    sampled: bool  # it is a part of one action among very many


@dataclass(frozen=True)
class Delay:
    """An action that a learner puts off, though its guide would take it."""

    action: str
    until: float  # the leader's progress


@dataclass(frozen=True)
class Habits:
    games: int
    actions: list[Habit]  # the most taken first
    opening: list[dict[str, float]]  # for each of the first rounds, the share of seats that take each action in it
    delays: list[Delay]
    follows: bool  # a learner that does as its guide does, but for those and in sampled actions


class Contrast(NamedTuple):
    ours: Habit
    theirs: Habit


@dataclass
class _Notes:
    rounds: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    chances: Counter[int] = field(default_factory=Counter)  # by third of the game
    taken: Counter[int] = field(default_factory=Counter)
    sampled: bool = False

    def habit(self, action: str, seats: int) -> Habit:
        early, late = (self.taken[n] / self.chances[n] if self.chances[n] >= FEWEST_CHANCES else None for n in (0, 2))
        rounds = None
        if len(self.rounds) > 1:
            first, _, last = quantiles(self.rounds, method="inclusive")
            rounds = round(first), round(last)
        number, chances = median_low(self.numbers) if self.numbers else None, self.chances.total()
        times, taken = len(self.rounds) / seats, self.taken.total() / chances
        return Habit(action, times, chances, taken, early, late, rounds, number, self.sampled)


class _Namer:
    def __init__(self, simulator: Simulator) -> None:
        self._game, self._labels = simulator.game, simulator.labels
        self.known: dict[int, str] = {}  # the actions that have been on offer
        # A number in a card's name is no amount.
        names = {name for names in self._labels.values() for name in names if re.search(r"\d", name)}
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        kept = [rf"(?<!\w)(?:{either})(?!\w)"] if names else []
        self._numbers = re.compile("|".join([*kept, r"\b(\d+)\b"]))
        self._without_numbers = cache(self._take_out_numbers)

    def parts(self, stepper: Stepper, action: int) -> tuple[str, list[str]]:
        """An action's opening words, and those with each of its other parts, as in "hide on A1"."""
        describe = self._game.describe
        said = describe(stepper.state, stepper.design, self._labels, action) if describe else stepper.label(action)
        opening, *rest = [said] if isinstance(said, str) else said
        if not rest:
            return "", [opening]
        return opening, [f"{opening} {part.removeprefix('and ').strip(' ,')}" for part in rest]

    def name(self, stepper: Stepper, action: int) -> tuple[str, list[int]]:
        """With the numbers that were taken out of it."""
        if self._game.describe:
            parts = self._game.describe(stepper.state, stepper.design, self._labels, action)
            text = parts if isinstance(parts, str) else ", ".join(parts)
        elif (text := stepper.label(action)) == str(action):
            return f"action {action}", []
        return self._without_numbers(text)

    def _take_out_numbers(self, text: str) -> tuple[str, list[int]]:
        numbers = [int(found[1]) for found in self._numbers.finditer(text) if found[1]]
        return self._numbers.sub(lambda found: "N" if found[1] else found[0], text), numbers


@dataclass(frozen=True)
class _Decision:
    bot: str
    seat: int
    turn: int
    round: int
    offered: frozenset[str]
    action: str
    numbers: list[int]
    menu: str | None = None  # for a part of an action that is one of very many: their opening words


def _decisions(simulator: Simulator, namer: _Namer, number: int, mode: Mode) -> Iterator[_Decision]:
    stepper = Stepper(simulator, number)
    stepper.start()
    for action in simulator.record(number, mode)[1].tolist():
        state, legal = stepper.state, stepper.legal()
        when = simulator.lineup[stepper.job.order[state.seat]].name, state.seat, state.turns, state._round_number
        if len(legal) > _LONG_MENU:
            menu, parts = namer.parts(stepper, action)
            yield from (_Decision(*when, frozenset(), part, [], menu) for part in parts)
        elif len(legal) > 1:
            names = {one: namer.name(stepper, one) for one in legal}
            namer.known |= {one: name for one, (name, _) in names.items()}
            yield _Decision(*when, frozenset(name for name, _ in names.values()), *names[action])
        stepper.step(action)


class _Diary:
    """Of one bot."""

    def __init__(self) -> None:
        self._notes: dict[str, _Notes] = defaultdict(_Notes)
        self._opening = [Counter[str]() for _ in range(OPENING_ROUNDS)]

    def add(self, decisions: Sequence[_Decision], rounds: int) -> None:
        """Those of one game."""
        notes, chances, taken = self._notes, set(), set()
        for one in decisions:
            third = 3 * (one.round - 1) // rounds
            chances |= {(name, one.seat, one.turn, third) for name in one.offered}
            taken.add((one.action, one.seat, one.turn, third))
            notes[one.action].rounds.append(one.round)
            notes[one.action].sampled = one.menu is not None
            notes[one.action].numbers += one.numbers[:1]
        for name, *_, third in chances:
            notes[name].chances[third] += 1
        for name, *_, third in taken:
            notes[name].taken[third] += 1
        for index, counts in enumerate(self._opening):
            counts.update(name for name, _ in {(one.action, one.seat) for one in decisions if one.round == index + 1})

    def habits(self, games: int, seats: int, network: Network | None, names: Mapping[int, str]) -> Habits:
        habits = [one.habit(name, games * seats) for name, one in self._notes.items()]
        habits.sort(key=lambda one: (-one.times, one.action))
        ranked = (sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])) for counts in self._opening)
        opening = [{name: count / games / seats for name, count in one} for one in ranked]
        holds = network.holds if network else ()
        delays = [Delay(names[hold.action], hold.until) for hold in holds if hold.action in names]
        return Habits(games, habits, opening, delays, network is not None and network.trust[0] >= FOLLOWS)


def watch(simulator: Simulator, games: int, mode: Mode) -> dict[str, Habits]:
    """Of each bot at the table, by its name."""
    namer, diaries = _Namer(simulator), {bot: _Diary() for bot in simulator.bots}
    played = [list(_decisions(simulator, namer, number, mode)) for number in range(games)]
    menus: dict[str | None, set[str]] = defaultdict(set)
    for one in (one for game in played for one in game if one.menu is not None):
        menus[one.menu].add(one.action)
    for game in played:
        decisions = [replace(one, offered=frozenset(menus[one.menu])) if one.menu in menus else one for one in game]
        for bot, diary in diaries.items() if decisions else ():
            diary.add([one for one in decisions if one.bot == bot], decisions[-1].round)
    seats = Counter(player.name for player in simulator.lineup)
    networks = {player.name: player.networks[0] for player in simulator.lineup if player.networks}
    return {bot: diary.habits(games, seats[bot], networks.get(bot), namer.known) for bot, diary in diaries.items()}


def contrasts(ours: Habits, theirs: Habits) -> list[Contrast]:
    """The actions that two bots take most differently, when both can."""
    others, found = {habit.action: habit for habit in theirs.actions}, []
    # One that follows its guide meets other positions than that does, which is no habit of its own.
    for habit in (habit for habit in ours.actions if habit.sampled or not ours.follows):
        if (other := others.get(habit.action)) and min(habit.chances, other.chances) >= FEWEST_CHANCES:
            # Were each turn a fresh chance.
            usual = (habit.taken + other.taken) / 2
            error = math.sqrt(usual * (1 - usual) * (1 / habit.chances + 1 / other.chances))
            if abs(habit.taken - other.taken) > max(_DIFFERENT, 4 * error):
                found.append(Contrast(habit, other))
    return sorted(found, key=lambda pair: -abs(pair.ours.taken - pair.theirs.taken))
