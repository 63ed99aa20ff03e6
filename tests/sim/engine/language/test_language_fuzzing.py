"""Seeded fuzzing: any text is read or refused at a word of its own, and any that is read can be played."""

import csv
import random
import re
from collections import Counter
from pathlib import Path

import language_texts
import pytest

from tabletune.analysis import load_study
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.games.shapes_and_colors import words as race
from tabletune.sim.games.shapes_and_colors.texts import text_problems
from tabletune.sim.games.stacking_maze import words as maze

PHRASEBOOK = (Path(__file__).parents[4] / "docs" / "phrasebook.md").read_text(encoding="utf-8")
COLUMNS = {"count": 2, "name": "Hop"}
NUMBERS = ["0", "-1", "10000", "99999", "9" * 30, "1.5", "d0", "d1", "d6", "d99999", "up to 3", "that many", "all"]
NUMBERS += ["any number of", "half 3", "{count}", "{name}", "{}", "½", "²", "٣", "\U0001d7d9"]
NOISE = [*"().,;:*{}-+!?'\"\n\t•#@<>[]|~\\\0é一\u200d\u202e\ufdfa", "#number", "\uff03number", "@sentence", *NUMBERS]


def in_the_phrasebook(heading):
    return re.findall(r"`([A-Z][^`]*\.)`", PHRASEBOOK.split(f"\n## {heading}\n")[1].split("\n## ")[0])


def for_the_toy():
    chance = random.Random(0)
    return [language_texts.random_text(chance, form) for form in ("do", "clause", "step", "trigger", "held") * 10]


GAMES = {
    "toy": (language_texts.VOCABULARY, for_the_toy()),
    "race": (race.VOCABULARY, in_the_phrasebook("Shapes and Colors")),
    "maze": (maze.VOCABULARY, in_the_phrasebook("The Stacking Maze")),
}


def mangled(chance, texts, known):
    """Two texts joined or spliced, or one with other numbers, or with a few pieces changed."""
    text, other = chance.sample(texts, 2)
    pieces, others = (re.findall(r"\w+|\S", one) for one in (text, other))
    at, way = chance.randrange(len(pieces)), chance.choice(["join", "splice", "numbers", "change"])
    if way == "join":
        return chance.choice([". ", ", then ", " and ", " or ", ": "]).join([text.rstrip("."), other])
    if way == "splice":
        return " ".join(pieces[:at] + others[chance.randrange(len(others)) :])
    if way == "numbers":
        return re.sub(r"\d+|\ba\b", lambda number: chance.choice(NUMBERS), text)
    new = chance.choices(chance.choice([others, known, NOISE]), k=chance.randint(0, 3))
    return chance.choice([" ", " ", ""]).join([*pieces[:at], *new, *pieces[at + chance.randint(0, 2) :]])


def fuzzed(game, count):
    """Each text, whether its card is held, and its reading."""
    (vocabulary, texts), chance = GAMES[game], random.Random(count)
    known = sorted(vocabulary.grammar.words)
    for _ in range(count):
        text, held = mangled(chance, texts, known), chance.random() < 0.5
        yield text, held, vocabulary.read(text, held=held, columns=COLUMNS)


SIZES = [200, pytest.param(5000, marks=pytest.mark.trial)]


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize("game", GAMES)
def test_a_mangled_text_is_read_and_read_back_or_refused_at_a_word_of_its_own(game, count):
    outcomes = Counter()
    for text, held, reading in fuzzed(game, count):
        assert bool(reading.problems) != bool(reading.program), text
        for problem in reading.problems:
            assert problem.message and text[problem.position :].startswith(problem.word), text
        if reading.program:
            again = GAMES[game][0].read(reading.read_back, held=held, columns=COLUMNS)
            assert again.program == reading.program, f"{text}\n{reading.read_back}"
        outcomes[bool(reading.problems)] += 1
    assert min(outcomes[True], outcomes[False]) >= count / 20


@pytest.mark.parametrize("count", SIZES)
def test_those_that_the_race_reads_are_played_with_every_index_and_invariant_checked(count, tmp_path):
    cards = [
        (f"Card {number}", 2, "yes" if held else "no", text)
        for number, (text, held, reading) in enumerate(fuzzed("race", count))
        if reading.program and text.isprintable() and not any(text_problems({"secret": held}, reading))
    ]
    assert len(cards) >= count / 10
    for first in range(0, len(cards), 10):
        with (tmp_path / "deck.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("name", "count", "secret", "text"), *cards[first : first + 10]])
        keys = {"deck.file": str(tmp_path / "deck.csv"), "bots": ["balanced", "random"] * 2, "max_rounds": 30}
        simulator = load_study("shapes-and-colors", keys | {"max_turn_steps": 200}).simulator()
        assert (simulator.play(0, 20, Mode(check=True)).rows == simulator.play(0, 20).rows).all()
