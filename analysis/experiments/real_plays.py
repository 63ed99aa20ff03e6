"""The playtests' part of a report."""

from ..playtests.comparing import GAMES, Playtests, compare_plays
from ..playtests.plays import Log
from ..runner.runner import Runner
from ..study.study import Study


def beside_plays(runner: Runner, study: Study, log: Log, effort: str, headline_games: int) -> Playtests:
    """A learner trains again for each number of players, which a quick report has no time for."""
    games, other_counts = min(GAMES, headline_games), effort != "quick" or not study.learns
    return compare_plays(runner, study, log, games, other_counts=other_counts, thorough=effort == "deep")
