"""Sentences made at random from the grammar itself. Each is refused, or is played with no crash and no card lost."""

import random
from collections import defaultdict
from dataclasses import replace

import pytest
from rules_files import study_in
from test_rules_sentences import CARDS, PARTS

from tabletune.sim.engine.rules.game import Player
from tabletune.sim.engine.schema.errors import InputError
from tabletune.sim.engine.simulator import Simulator
from tabletune.sim.engine.stepper import Stepper

RULES = f"""{PARTS}Each player gains 2 Ants and a Cat.
Put 2 Bees from the supply on the deck.
## Turn
Play an Ant if able.
## End
The game ends after 1 round.
Most points wins.
"""
WRITTEN = {"#number": "2", "#die": "d6", "#name5": "Fox 2"}
STARTS = ("@action", "@action", "@clause", "@sentence", "@open")


def _sentences(grammar, rng):
    ways = defaultdict(list)
    for origin, symbols in grammar._alike:
        if all(symbol[0] != "#" or symbol in WRITTEN for symbol in symbols):
            ways[origin].append(symbols)

    def words(symbol, depth):
        if symbol[0] != "@":
            return [WRITTEN.get(symbol, symbol)]
        if depth > 9 or not ways[symbol]:
            raise RecursionError
        # Deeper down, the way with fewer parts is likelier, so that most sentences end.
        tried = [rng.choice(ways[symbol]) for _ in range(1 + depth // 2)]
        way = min(tried, key=lambda one: sum(part[0] == "@" for part in one))
        return [word for part in way for word in words(part, depth + (not symbol[1:].isdigit()))]

    while True:
        try:
            found = words(rng.choice(STARTS), 0)
        except RecursionError:
            continue
        if len(found) < 22:
            yield " ".join(found).replace(" 's", "'s") + "."


@pytest.mark.parametrize("count", [150, pytest.param(6000, marks=pytest.mark.trial)])
def test_a_generated_card_is_refused_or_played(tmp_path, count):
    study = study_in(tmp_path, RULES, CARDS, "max_turn_steps = 60")
    (table,), rng, played, crashes = study.tables["cards"], random.Random(count), 0, {}
    words = study.game.sheets["cards"].text.vocabulary_for(table)
    for _, sentence in zip(range(count), _sentences(words.grammar, rng), strict=False):
        text = (
            rng.choice(["", "Reveal a card. ", "Choose an opponent. ", "Look at the top 2 cards of the deck. "])
            + sentence
        )
        try:
            reading = words.read(text)
            if not reading.problems:
                edited = replace(table, rows=({**table.rows[0], "text": text}, *table.rows[1:]), readings={0: reading})
                _play(
                    Simulator(
                        study.game, replace(study.inputs, tables={"cards": [edited]}), [Player("r", "random")] * 3
                    )
                )
                played += 1
        except InputError:
            pass
        except Exception as error:
            crashes.setdefault(repr(error), text)
    assert crashes == {}
    assert played > count / 10


def _play(simulator):
    stepper = Stepper(simulator, 0, strict=True)
    stepper.start()
    while not stepper.state.over:
        assert len({stepper.label(action) for action in stepper.legal()}) > 0
        stepper.step(stepper.choice())
    assert sum(zone.size for zone in stepper.zones()) == stepper.state._zones.made
