"""Every source of chance has a stream of its own, fixed by the run's seed and the game's number.

So a change to one card or bot leaves all other luck alone, and two designs can play paired games.
"""

from ..compiler.inlining import inline
from ..compiler.native import scramble
from ..schema.limits import MAX_SEATS
from . import hooks
from .state import GAME_STREAMS, GameState, Mind

# Streams run along one SplitMix64 sequence. Keyed chance uses its negative half.
VARIANT, SEATING, ROLES, BOTS, PILES, REDEALS, KEYED = range(-1, -8, -1)


@inline
def below(word: int, count: int) -> int:
    """Turn a random word into 0 to `count - 1`."""
    return (word >> 32 & 0xFFFFFFFF) * count >> 32


@inline
def fraction(word: int) -> float:
    """Turn a random word into a number strictly between 0 and 1."""
    return ((word & (1 << 52) - 1) + 0.5) / (1 << 52)


@inline
def _coming(state: GameState, stream: int) -> int:
    return scramble(state._seed, state._draws[stream])


@inline
def reseed(state: GameState, seed: int) -> None:
    state._seed = seed
    for seat in range(hooks.seats(state)):
        state._dice[seat] = _coming(state, seat)


@inline
def roll(state: GameState, sides: int) -> int:
    """Roll a die, 1 to `sides`, from the dice of the seat whose turn it is."""
    assert sides > 0, "roll() needs a die with at least one side"
    # Each word is made a roll ahead, so that the rules never wait for it.
    word = state._dice[state.turn]
    state._draws[state.turn] += 1
    state._dice[state.turn] = _coming(state, state.turn)
    return 1 + below(word, sides)


@inline
def pick(state: GameState, stream: int, count: int) -> int:
    """A random number from 0 to `count - 1`. Give each source of chance its own `stream`, 0 to 15."""
    assert 0 <= stream < GAME_STREAMS, "pick() takes a stream from 0 to 15"
    assert count > 0, "pick() needs at least one thing to pick from"
    word = _coming(state, MAX_SEATS + stream)
    state._draws[MAX_SEATS + stream] += 1
    return below(word, count)


@inline
def luck(state: GameState, source: int, key: int, occasion: int) -> float:
    """A random fraction that depends on its three labels alone, whatever else has happened in the game."""
    assert source == int(source) and key == int(key) and occasion == int(occasion), "luck() takes whole numbers"
    return fraction(scramble(scramble(scramble(scramble(state._seed, KEYED), source), key), occasion))


@inline
def _whim(bot: Mind) -> int:
    bot._draws += 1
    return scramble(bot._seed, bot._draws)


@inline
def bot_pick(bot: Mind, count: int) -> int:
    """For bots: a random number from 0 to `count - 1`, from the bot's own stream."""
    return below(_whim(bot), count)


@inline
def bot_luck(bot: Mind) -> float:
    """For bots: a random fraction from the bot's own stream."""
    return fraction(_whim(bot))
