"""Every example in the maze's part of the phrasebook is read, reads back as itself, and can be played out."""

import random
import re
from pathlib import Path

import pytest
from maze_table import spaces
from maze_words_table import ROAD, WordsTable

from tabletune.sim.games.stacking_maze import GAME
from tabletune.sim.games.stacking_maze.words import VOCABULARY

PAGE = (Path(__file__).parents[4] / "docs" / "phrasebook.md").read_text(encoding="utf-8")
PART = PAGE.split("\n## The Stacking Maze\n")[1].split("\n## ")[0]
EXAMPLES = re.findall(r"`([A-Z][^`]*\.)`", PART)
WARES = ["Move 2 @2", "Devolve @1", "Level 3 NS @3"]


def test_the_examples_are_found():
    assert len(EXAMPLES) > 60


def test_what_a_refusal_may_suggest_can_be_read():
    assert not [text for text in VOCABULARY.examples if VOCABULARY.read(text, held=True).problems]


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_example_reads_back_and_plays(tmp_path, text):
    reading = VOCABULARY.read(text, held=True)
    assert not reading.problems
    assert VOCABULARY.read(reading.read_back, held=True).program == reading.program

    # A position in which each of them has a use.
    pieces = f"{ROAD} C2:NESW:1 C3:NE:4 B3:NS:1"
    settings = {"slots.start": 2, "rules.rotate_on_place": True}
    game = WordsTable(tmp_path, text, WARES, pieces=pieces, at="D3 D5", settings=settings)
    state, chance = game.state, random.Random(text)
    game.carry(1, "A1")
    state.ware_exits[0] = state.ware_exits[3] if "Place" in text else 0
    state.purse[1], state.stored[1, 0] = 6, game.items.index("Move 1")
    state.coins_earned = state.coins_held = 16
    state.position[0] = state.position[0] if "Place" not in text else spaces("C4").bit_length() - 1
    game.do("store It" if reading.answers else "buy It")
    for _ in range(8):
        for action in game.stepper.legal() if state.script.question else ():
            assert GAME.describe(state, game.design, game.labels, action)[0]
        game.view(state.seat)
        game.stepper.step(chance.choice(game.stepper.legal()))
        GAME.invariant(state, game.design)
    assert not state.script.endless
