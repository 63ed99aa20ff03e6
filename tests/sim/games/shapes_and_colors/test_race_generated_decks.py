"""On seeded decks of texts, no card is made or lost, and no bot or screen depends on what its seat cannot see."""

import csv
import random
from dataclasses import replace
from pathlib import Path

import pytest
from race_designs import write_sheet
from test_race_phrasebook import table_cells

from tabletune.analysis import load_study
from tabletune.analysis.commands.perspective import Perspective
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.shapes_and_colors import GAME, cards, hands, view
from tabletune.sim.games.shapes_and_colors.state import STAY
from tabletune.sim.games.shapes_and_colors.texts import text_problems
from tabletune.sim.games.shapes_and_colors.words import VOCABULARY

with (Path(__file__).parent / "race_samples.csv").open(encoding="utf-8") as file:
    TEXTS = [row["text"] for row in csv.DictReader(file)] + table_cells("phrasebook.md", "Shapes and Colors", 2)
SEEDS, DECISIONS = range(8), 100


def is_playable(text, secret):
    reading = VOCABULARY.read(text, held=secret)
    return not reading.problems and not any(text_problems({"secret": secret}, reading))


def generated(seed, folder, **settings):
    """With `next` for its movement, most rolls can be a match, so that cards come thick and fast."""
    chance, rows = random.Random(seed), [("name", "count", "secret", "text")]
    for text in chance.sample(TEXTS, 12):
        ways = [secret for secret in (True, True, False) if is_playable(text, secret)]
        rows.append((f"Card {len(rows)}", chance.randint(1, 3), "yes" if chance.choice(ways) else "no", text))
    write_sheet(folder / "deck.csv", rows)
    players = chance.randint(2, 4)
    rules = {
        "deck.file": str(folder / "deck.csv"),
        "players": players,
        "bots": chance.choices(["balanced", "toddler", "farthest", "random"], k=players),
        "rules.movement": "next",
        "rules.go_again": False,
        "board.tiles": 600,
        "board.count": 1,
        "rules.hand_limit": chance.choice([1, 3, 5]),
        "rules.secrets_after_roll": chance.random() < 0.3,
        "max_rounds": 15,
        "max_turn_steps": 200,
    }
    return load_study("shapes-and-colors", rules | settings).simulator()


def play_at_random(simulator, replacements=None):
    """Checks each table and a redeal of it, and returns how many questions the cards asked."""
    stepper, twin = Stepper(simulator, 0, replacements), Stepper(simulator, 0, replacements)
    seats = [Perspective(simulator, 0, seat) for seat in range(simulator.players)]
    chance, questions = random.Random(0), 0
    stepper.start()
    for decision in range(DECISIONS):
        twin.redeal_from(stepper, decision)
        seat, screens = seats[stepper.state.seat], []
        for one in (stepper, twin):
            GAME.invariant(one.state, one.design)
            screens.append((seat.table(one), seat.options(one, sorted(one.legal()))))
        assert screens[0] == screens[1], "a screen changed with a redeal"
        assert len({option.label for option in screens[0][1]}) == len(screens[0][1]), "two options read alike"
        questions += bool(stepper.state.script.question)
        actions = stepper.legal()
        # Of the moves, only the farthest: that is the match.
        moves, others = [one for one in actions if one < STAY], [one for one in actions if one > STAY]
        stepper.step(chance.choice(moves[-1:] + others or actions))
        if stepper.state.over:
            break
    return questions


def test_no_card_is_made_or_lost_and_no_screen_changes_with_a_redeal(tmp_path):
    assert sum(play_at_random(generated(seed, tmp_path)) for seed in SEEDS) >= 30


@pytest.mark.parametrize("function", [cards.put_on_discards, hands.give_up])
def test_a_card_that_is_lost_or_made_is_noticed(function, tmp_path):
    with pytest.raises(AssertionError, match="a card was lost or made"):
        for seed in SEEDS:
            play_at_random(generated(seed, tmp_path), {function: lambda *arguments: None})


def test_so_is_a_screen_that_shows_every_hand(tmp_path):
    with pytest.raises(AssertionError, match="a screen changed"):
        for seed in SEEDS:
            simulator = generated(seed, tmp_path)
            simulator.game = replace(GAME, view=lambda state, design, labels, seat: view.show(state, design, labels))
            play_at_random(simulator)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_bot_peeks(seed, tmp_path):
    simulator = generated(seed, tmp_path)
    assert (simulator.play(0, 100, Mode(check=True)).rows == simulator.play(0, 100).rows).all()
