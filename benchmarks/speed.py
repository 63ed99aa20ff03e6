"""tabletune beside its peers and beside C.

python benchmarks/speed.py [PYTHON_THAT_HAS_THE_PEERS]
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from side_by_side import BARE_RACE, Measure, games_a_second, heading, one_core, race_in_c, report, seconds

from tabletune.analysis import Study, load_study, replay, run, sweep

RACE, MAZE = load_study("shapes-and-colors"), load_study("stacking-maze")


def searched_moves(study: Study, game: int) -> int:
    """Those with more than one column open. No search is made for the others."""
    heights, moves = [0] * 7, 0
    for event in replay(study, game).events:
        if event["event"] == "drop":
            moves += sum(height < 6 for height in heights) > 1
            heights[event["column"] - 1] += 1
    return moves


def playouts_a_second(games: int = 40, playouts: int = 1000) -> Measure:
    study = load_study("connect-four", {"bots": ["search"], "bot.search.playouts": playouts})
    total = playouts * sum(searched_moves(study, game) for game in range(games))
    return lambda: total / seconds(lambda: run(study, games=games, jobs=1))


def beside_peers(python: str) -> None:
    script = Path(__file__).with_name("peers.py")
    with subprocess.Popen([python, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as peers:

        def peer(name: str) -> float:
            assert peers.stdin and peers.stdout
            print(name, file=peers.stdin, flush=True)
            return float(peers.stdout.readline())

        ours = games_a_second(load_study("connect-four"), 2_000_000)
        report("Connect Four at random, beside OpenSpiel", ours, partial(peer, "openspiel_random"), "30")
        report("Connect Four at random, beside Pgx", ours, partial(peer, "pgx_random"), "20")
        report(
            "`search` playouts, beside OpenSpiel's MCTSBot",
            playouts_a_second(),
            partial(peer, "openspiel_search"),
            "10",
        )
        ours = games_a_second(load_study("deck-builder", {"bots": ["library"]}), 15_000)
        report("`deck-builder`, beside pyminion", ours, partial(peer, "pyminion_lists"), "100")


def beside_c() -> None:
    bare = load_study("shapes-and-colors", BARE_RACE)
    report("The race without cards, beside `race.c`", games_a_second(bare, 800_000), race_in_c, "0.5")
    report("The race with its deck and `balanced`, beside `race.c`", games_a_second(RACE, 200_000), race_in_c, "0.15")
    # The most that sparing the other seats their questions could gain.
    unasked = games_a_second(RACE.set({"rules.secret_timing": "own_turn"}), 200_000)
    report("The same, if only the roller may play a secret card", unasked, race_in_c, "")
    report("The maze with `planner`, beside `race.c`", games_a_second(MAZE, 15_000), race_in_c, "0.0056")
    plain = games_a_second(MAZE, 10, jit=False)
    report("The maze, beside itself without JIT", games_a_second(MAZE, 15_000), plain, "100", repeats=3)


def on_two_cores() -> None:
    one, two = games_a_second(RACE, 300_000), games_a_second(RACE, 600_000, jobs=2)
    # On a shared machine each core's pace changes by itself, so these need more repeats than the rest.
    often = partial(report, repeats=21)
    often("The race on two cores, beside one", two, one, "1.8")
    often(
        "That gain, beside two `race.c` processes'", lambda: two() / one(), lambda: race_in_c(2) / race_in_c(), "0.95"
    )
    vary = {"cards.hop.count": "1..10", "cards.slip.count": "1..10", "cards.sprint.count": "1..10"}

    def swept() -> float:
        return 5_000_000 / seconds(lambda: sweep(RACE, vary, games=5_000, jobs=2).table)

    single = games_a_second(RACE, 3_000_000, jobs=2)
    report("A sweep of 1,000 points of 5,000 games, beside one run", swept, single, "0.8", repeats=5)


def process(*arguments: str) -> Measure:
    return partial(seconds, partial(subprocess.run, [sys.executable, *arguments], capture_output=True))


def starting_up() -> None:
    numba, ours = process("-c", "import numba"), partial(process, "-m", "tabletune.cli")
    report("`run shapes-and-colors --games 1000`", ours("run", "shapes-and-colors", "--games", "1000"), numba, "3")
    report("`--help`", ours("--help"), numba, "1")
    report("A typo in a flag", ours("run", "shapes-and-colors", "--gmaes", "5"), numba, "1")


if __name__ == "__main__":
    heading("A second, on one core")
    with one_core():
        for python in sys.argv[1:]:
            beside_peers(python)
        beside_c()
    heading("Games a second, on two cores")
    on_two_cores()
    heading("Seconds for a whole process, beside `import numba`")
    starting_up()
