"""Surveys, decks and the figures in a sentence."""

import csv
import re
from pathlib import Path

from tabletune.analysis import load_study
from tabletune.analysis.experiments.survey import run_survey
from tabletune.analysis.runner.runner import Runner
from tabletune.reports.pages.balance import findings_of

RACE, MAZE = "shapes-and-colors", "stacking-maze"
RAFFLE = Path(__file__).with_name("raffle_game.py")
NO_EXPLOITER = {"bot.learner.exploits": False}  # which would compile each game once more
AWKWARD_NAMES = ["<b>", "=SUM(A1)", "Pay $5 or $10", "_joker", "龍", "[red]", "../x", "</script>", "a|b *c* &amp;"]

_NUMBER = r"[+−]?[\d,]+(?:\.\d+)?"
_QUOTED = re.compile(rf"({_NUMBER})(?:%| points?| minutes?| rounds?)? \(({_NUMBER}) to ({_NUMBER})\)")


def survey_of(game, effort="quick", **settings):
    with Runner() as runner:
        return run_survey(runner, load_study(game, NO_EXPLOITER | settings), effort)


def findings(game, effort="quick", **settings):
    return findings_of(survey_of(game, effort, **settings))


def about(found, subject, words=""):
    (finding,) = [one for one in found if one.subject == subject and words in one.text]
    return finding


def quoted(text):
    """Each figure that has an interval, as its value, its ends, and the size of its last digit."""
    return [
        (*(float(n.replace(",", "").replace("−", "-")) for n in match), 10.0 ** -len(match[0].partition(".")[2]))
        for match in _QUOTED.findall(text)
    ]


def write_deck(path, amounts):
    """A deck for the race, with a card that moves its player by each of `amounts`, by name."""
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [[name, 2, "move", amount] for name, amount in amounts.items()]
        csv.writer(file).writerows([["name", "count", "effect", "amount"], *rows])
    return str(path)
