"""OpenSpiel, Pgx and pyminion. It runs in their own environment: for each name read, it prints a rate."""

import logging
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

PLAYOUTS = 1000
BATCH = 4096


def openspiel_random() -> int:
    import pyspiel

    game, games = pyspiel.load_game("connect_four"), 50_000
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    for number in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, number)
    return games


def openspiel_search() -> int:
    import pyspiel

    game, playouts = pyspiel.load_game("connect_four"), 0
    # With its solver off, so that it plays every playout, as ours does.
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 1.0, PLAYOUTS, 1000, False, 1, False)
    for _ in range(4):
        state = game.new_initial_state()
        while not state.is_terminal():
            if len(state.legal_actions()) > 1:
                playouts += PLAYOUTS
            state.apply_action(bot.step(state))
    return playouts


@cache
def _pgx_batch() -> Callable[[Any], Any]:
    import jax
    import jax.numpy as jnp
    import pgx

    game = pgx.make("connect_four")

    def step(carried: Any) -> Any:
        state, key = carried
        key, choice = jax.random.split(key)
        return jax.vmap(game.step)(state, jax.random.categorical(choice, jnp.log(state.legal_action_mask))), key

    def play(key: Any) -> Any:
        start = jax.vmap(game.init)(jax.random.split(key, BATCH))
        return jax.lax.while_loop(lambda carried: ~carried[0].terminated.all(), step, (start, key))[0].rewards

    return jax.jit(play)


def pgx_random() -> int:
    import jax

    for seed in range(12):
        _pgx_batch()(jax.random.PRNGKey(seed)).block_until_ready()
    return 12 * BATCH


def pyminion_lists() -> int:
    """Money with a card that draws three, against the same."""
    from pyminion.bots.examples import BigMoneySmithy
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game

    logging.disable()
    bots, games = [BigMoneySmithy(player_id=name) for name in "ab"], 300
    for _ in range(games):
        Game(players=bots, expansions=[base_set], kingdom_cards=[smithy], log_stdout=False).play()
    return games


if __name__ == "__main__":
    works = {work.__name__: work for work in (openspiel_random, openspiel_search, pgx_random, pyminion_lists)}
    for name in sys.stdin:
        started = time.perf_counter()
        print(works[name.strip()]() / (time.perf_counter() - started), flush=True)
