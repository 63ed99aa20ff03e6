"""The step interface as the engine calls it. For each game, its own functions take these ones' places.

The bodies here are what a game gets when it leaves a function out.
"""

from typing import Any

from ..compiler.inlining import inline


def setup(state: Any, design: Any) -> None:
    """Lay out a game. The state already holds its fields' starting values."""


def legal(state: Any, design: Any) -> None:
    """Offer each action open to `state.seat`. A game of pure chance has just one."""
    state.actions[0] = 0
    state.offered = 1


def apply(state: Any, design: Any, action: int) -> None:
    """Carry out an action, and all that follows up to the next decision."""
    raise NotImplementedError


def progress(state: Any, design: Any, seat: int) -> float:
    """How near a seat is to winning, from 0 to 1."""
    return 0.0


def redeal(state: Any, design: Any, seat: int) -> None:
    """Deal afresh all that a seat cannot see. Dice to come and the order of piles are already new."""


def invariant(state: Any, design: Any) -> None:
    """Assert what must hold after every action."""


def judge(state: Any, design: Any, bot: Any, seat: int) -> float:
    """What the table is worth to a seat, at the end of a try by its bot."""
    raise NotImplementedError


@inline
def remember(bot: Any, action: int, gain: float) -> None:
    """Tell a bot by how much an action that was tried beat its usual choice."""


def then(state: Any, design: Any, choice: int, seat: int, answer: int) -> bool:
    """Carry out the answer to whichever of the game's choices this is."""
    raise NotImplementedError


def otherwise(state: Any, design: Any, choice: int, seat: int, answer: int) -> bool:
    """Go on after that choice was declined, or had no option."""
    raise NotImplementedError


def allows(state: Any, design: Any, choice: int, seat: int, option: int) -> bool:
    """Whether an option of that choice is open to a seat."""
    raise NotImplementedError


def count_cards(job: Any, state: Any, row: Any, start: int) -> None:
    """End a game's row with what its zones counted."""


def seats(state: Any) -> int:
    """`state.players`, in a form from which the compiler can tell the game's fewest and most."""
    return int(state.players)


def has_knockouts() -> bool:
    """Whether the rules call `knock_out`. It is a constant, so other games pay nothing for that call."""
    return False


def choose(state: Any, design: Any, bot: Any) -> int:
    """Ask whichever of the game's bots this one is."""
    raise NotImplementedError


@inline
def reconsider(job: Any, states: Any, design: Any, bots: Any, usual: int) -> int:
    """The action that a bot takes, once any that it shortlisted have been tried against the one that it returned."""
    return usual


@inline
def start_again(job: Any, states: Any, bots: Any, buffers: Any) -> bool:
    """Whether the game that a table's own loop has just played must be played again. If so, it is reset."""
    return False


def ask(job: Any, states: Any, design: Any, bots: Any, buffers: Any) -> int:
    """Get a bot's own choice in the live game, audited in check mode."""
    raise NotImplementedError


def decide(job: Any, states: Any, design: Any, bots: Any, buffers: Any) -> int:
    """Get the next action of the live game: that choice, or the result of a search."""
    raise NotImplementedError


def play(job: Any, states: Any, design: Any, bots: Any, buffers: Any, actions: Any, verified: bool) -> None:
    """Play the live game to its end, in the loop that suits its table."""
    raise NotImplementedError
