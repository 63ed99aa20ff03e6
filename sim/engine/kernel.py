"""Bind the playout loop to one game, and compile it."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from .compiler.cache import KernelFile, build_name
from .compiler.dispatch import compiled, dispatcher
from .compiler.inlining import inline
from .compiler.native import promise
from .compiler.specialise import Specialiser, is_ours
from .learning.choosing import learner_or
from .learning.options import try_options
from .learning.practising import play_and_learn
from .learning.records import RECORDS
from .learning.seeing import see_zones
from .learning.sets import describe_set, see_sets
from .learning.traits import describe_card, see_traits
from .loop.audit import ask_and_audit, verify_action, verify_state
from .loop.derived import derived_bindings
from .loop.job import JOB
from .loop.playout import ask_the_bot, play_games, play_out, start_again_if_shortlisted, with_own_loop
from .loop.search import ask_or_search
from .loop.tries import best_of_shortlist, judge_by_progress, shortlist
from .loop.watching import resume
from .rules import hooks
from .rules.card_declarations import check_use
from .rules.game import STEPS, Function, Game
from .rules.knockouts import knock_out
from .rules.lead import watch_half_way, watch_lead
from .rules.state import Mind, is_out

_COMPILING = threading.Lock()


@dataclass(frozen=True)
class Mode:
    jit: bool = True
    check: bool = False  # verify every action, audit the bots, and check all indexes
    search: bool = False
    learner: bool = False
    resumes: bool = False  # see `resumes_apart`


def _chain(policies: Sequence[Function], index: int = 0) -> Function:
    """One function that calls whichever policy a bot has. A function pointer would cost twice the time."""
    this = policies[index]
    if index == len(policies) - 1:
        return this
    rest = _chain(policies, index + 1)

    @inline
    def choose(state: Any, design: Any, bot: Mind) -> Any:
        if bot._policy == index:
            return this(state, design, bot)
        return rest(state, design, bot)

    return choose


def _seats_between(fewest: int, most: int) -> Function:
    @inline
    def seats(state: Any) -> Any:
        return max(fewest, min(state.players, most))

    return seats


def _seats_trusted(fewest: int, most: int) -> Function:
    @inline
    def seats(state: Any) -> Any:
        promise(state.players >= fewest)
        promise(state.players <= most)
        return most if fewest == most else state.players

    return seats


def _skip(*arguments: Any) -> None:
    """Takes the place of work that this kernel has no need of."""


@inline
def _always() -> bool:
    return True


def _none_once_out(progress: Function) -> Function:
    """A seat that is out neither leads nor is the runner-up, however far it had come."""

    @inline
    def progress_while_in(state: Any, design: Any, seat: int) -> Any:
        return 0.0 if is_out(state, seat) else progress(state, design, seat)

    return progress_while_in


def bindings(game: Game, mode: Mode) -> dict[Any, Any]:
    """Which function takes the place of each hook."""
    game = game.compiled_as or game
    bound = {getattr(hooks, step): getattr(game, step) for step in STEPS if getattr(game, step)}
    bound |= derived_bindings(game)
    if not game.progress:
        bound |= {watch_lead: _skip, watch_half_way: _skip}
    if game.calls(knock_out):
        bound[hooks.has_knockouts] = _always
        if game.progress:
            bound[hooks.progress] = _none_once_out(game.progress)
    if game.calls(shortlist):
        bound |= {hooks.reconsider: best_of_shortlist, hooks.judge: game.judge or judge_by_progress}
        bound[hooks.start_again] = start_again_if_shortlisted
    if resumes_apart(game) and not mode.resumes:
        bound[resume] = _skip
    ask = ask_and_audit if mode.check else ask_the_bot
    decide = ask_or_search if mode.search else ask
    bound[hooks.seats] = _seats_between(*game.players)
    bound[hooks.play] = play_out
    if mode.learner:
        decide, bound[hooks.play] = learner_or(decide, mode.check), play_and_learn
        # To copy and redeal zones for each option would take most of the learner's time.
        of_zones = [see_zones, see_traits, describe_card, see_sets, describe_set]
        bound |= dict.fromkeys([try_options] if game.store else of_zones, _skip)
    if mode == Mode():
        # The last is `random`, which seldom has a table to itself.
        for policy, choose in enumerate(game.policies[:-1]):
            if "inline" in choose.__dict__:
                bound[hooks.play] = with_own_loop(policy, choose, bound[hooks.play])
    return bound | {hooks.choose: _chain(game.policies), hooks.ask: ask, hooks.decide: decide}


def is_shipped(game: Game) -> bool:
    return all(map(is_ours, game.functions))


def resumes_apart(game: Game) -> bool:
    """To play on from a kept game takes a designer's `redeal`, which an ordinary run must not need to compile."""
    return game.redeal is not None and not is_shipped(game)


@cache
def uses(game: Game, helper: Function) -> bool:
    """As `Game.calls`, but also through what the engine does for the game, such as offering a choice's answers."""
    if game.compiled_as:
        return uses(game.compiled_as, helper)
    specialise = Specialiser(bindings(game, Mode()))
    specialise(play_games)
    return helper in specialise.copies


class Kernel:
    """`play_games`, or another `main` with its arguments, for one game.

    Parameters are data, so one kernel serves every design.
    """

    def __init__(self, game: Game, mode: Mode, main: Function = play_games) -> None:
        checked = mode.check or not is_shipped(game)
        wrap = partial(dispatcher, checked=checked, entry_code=main.__code__) if mode.jit else None
        trusted = {verify_state: _skip, verify_action: _skip, hooks.seats: _seats_trusted(*game.players)}
        specialise = Specialiser(bindings(game, mode) | ({} if checked else trusted), wrap)
        self._entry = specialise(main)
        check_use(game, specialise.copies)
        self.fingerprint = specialise.fingerprint
        self._play: Callable[..., int] = self._entry
        self._types = (JOB, game.design_type, game.state_type, game.mind_type, *(RECORDS if mode.learner else ()))
        self.ready, self._plain = not mode.jit, not checked
        self.name = build_name(specialise.fingerprint, checked, [dtype.descr for dtype in self._types])
        # Symbols are otherwise named by counters that restart in each process, so that one game's
        # cached code could call another's.
        for copy in specialise.copies.values():
            copy.__qualname__ = f"{copy.__name__}_{self.name}"
        if mode.jit:
            # Numba cannot link functions that call each other if their options differ.
            for callee in specialise.recursive:
                callee.targetoptions["forceinline"] = False

    @property
    def needs_compiling(self) -> bool:
        return not self.ready and KernelFile(self.name).read() is None

    def load(self) -> float:
        """Compile, or load from the cache. Returns the seconds that it took."""
        started = time.perf_counter()
        with _COMPILING:
            if not self.ready:
                self._play = compiled(self._entry, KernelFile(self.name, self._plain), self._types)
                self.ready = True
        return time.perf_counter() - started

    @property
    def play(self) -> Callable[..., int]:
        if not self.ready:
            self.load()
        return self._play


@cache
def kernel_for(game: Game, mode: Mode, *main: Function) -> Kernel:
    return kernel_for(game.compiled_as, mode, *main) if game.compiled_as else Kernel(game, mode, *main)
