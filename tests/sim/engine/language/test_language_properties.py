"""Seeded properties of the language, on generated texts."""

import contextlib
import csv
import random
from collections import Counter

import pytest
from engine_toys import toy
from language_naive import GameOver, Naive
from language_texts import VOCABULARY, bazaar, understood_texts

from tabletune.sim.engine.language import machine
from tabletune.sim.engine.rules import chance
from tabletune.sim.engine.simulator import Simulator
from tabletune.sim.engine.stepper import Stepper

CARDS_A_DECK, TURNS = 6, 24


@pytest.fixture(scope="module")
def texts():
    return understood_texts(seed=1, count=150)


def test_a_read_back_parses_to_the_same_program(texts):
    for text, held in texts:
        reading = VOCABULARY.read(text, held=held)
        again = VOCABULARY.read(reading.read_back, held=held)
        assert (again.problems, again.program) == ((), reading.program), f"{text}\n{reading.read_back}"


def test_writing_a_number_back_changes_that_number_alone(texts):
    for text, held in texts[:60]:
        reading = VOCABULARY.read(text, held=held)
        for index in range(len(reading.numbers)):
            values = [7 if place == index else number.value for place, number in enumerate(reading.numbers)]
            changed = VOCABULARY.read(reading.with_number(index, 7), held=held)
            assert [number.value for number in changed.numbers] == values


class Table:
    """The same choices and luck for both interpreters, and a record of what each was asked and did."""

    def __init__(self, seed):
        self.chance, self.record = random.Random(seed), []

    def choose(self, seat, options):
        self.record.append((int(seat), [int(option) for option in options]))
        return self.chance.choice(options)

    def luck(self):
        return self.chance.random()

    def note(self, state):
        self.record.append((state.at.tolist(), state.coins.tolist(), state.hand.tolist(), state.in_play))


def by_the_interpreter(simulator, seed, faults):
    table = Table(seed)
    stepper = Stepper(simulator, seed, {chance.luck: lambda state, source, key, occasion: table.luck(), **faults})
    state = stepper.state
    stepper.start()
    while not state.over and state.turns <= TURNS:
        turns, options = state.turns, stepper.legal()
        stepper.step(table.choose(state.seat, options) if state.script.question else 0)
        bazaar.invariant(state, stepper.design)
        if state.turns > turns:
            table.note(state)
    return table.record, state


def by_walking_the_tree(simulator, seed, readings):
    table, stepper = Table(seed), Stepper(simulator, seed)
    state = stepper.state
    naive = Naive(state, stepper.design, readings, table.choose, table.luck)
    with contextlib.suppress(GameOver):
        for turn in range(TURNS):
            state.turn = turn % state.players
            naive.turn(state.turn)
            table.note(state)
    return table.record, state


def compare_interpreters(texts, tmp_path, faults):
    """Returns a count of what the decks had in them."""
    seen = Counter()
    for seed in range(len(texts) // CARDS_A_DECK):
        deck = texts[seed * CARDS_A_DECK :][:CARDS_A_DECK]
        with (tmp_path / f"{seed}.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(f"Card {n}", 2, "yes" if held else "no", text) for n, (text, held) in enumerate(deck)]
            csv.writer(file).writerows([("name", "count", "held", "says"), *rows])
        study = toy("bazaar", {"cards.file": str(tmp_path / f"{seed}.csv"), "max_turn_steps": 150})
        simulator = Simulator(bazaar.GAME, study.inputs, study.lineup)
        record, state = by_the_interpreter(simulator, seed, faults)
        if bazaar.words.looping_cards(state):
            continue
        readings = [VOCABULARY.read(text, held=held) for text, held in deck]
        naive_record, naive_state = by_walking_the_tree(simulator, seed, readings)
        assert record == naive_record, f"the interpreters differ on {deck}"
        assert state.won.tolist() == naive_state.won.tolist()
        seen.update(node.op for reading in readings for node in reading.program.walk())
        seen.update(decks=1, questions=sum(len(entry) == 2 for entry in record))
    return seen


@pytest.mark.slow
def test_the_interpreter_agrees_with_a_naive_one(texts, tmp_path):
    seen = compare_interpreters(texts, tmp_path, {})
    assert seen["decks"] >= 20
    assert seen["questions"] >= 200
    assert all(
        seen[op]
        for op in ("if", "may", "choice", "for_each", "repeat", "trigger", "modifier", "forbid", "cancel", "word")
    )


@pytest.mark.parametrize(("function", "returns"), [(machine.end_of_turn, None), (machine.is_awake, True)])
def test_a_fault_in_the_interpreter_is_noticed(texts, tmp_path, function, returns):
    with pytest.raises(AssertionError, match="the interpreters differ"):
        compare_interpreters(texts, tmp_path, {function: lambda *arguments: returns})
