"""Named actions, and choices that are asked and resumed."""

import random

import pytest
from zone_tables import options, redealer, started, study_of, take

from tabletune.analysis import InputError, check, run
from tabletune.sim import Action, pack, part_of, verb_of

RULES = """
class State(GameState):
    deck: Zone = zone("cards", seen_by="nobody", ordered=True, start="count")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True, start="start")
    heard: Ints = array(40, 2)
    count: int

def hear(state, design, seat, answer):
    state.heard[state.count] = seat, answer
    state.count += 1

def refuse(state, design, seat):
    hear(state, design, seat, -1)

def discard_it(state, design, seat, card):
    move_card(state, state.hand[seat], state.deck, card)
    hear(state, design, seat, card)

def follow_up(state, design, seat, answer):
    hear(state, design, seat, answer)
    ask(state, PAINT, seat)

def again(state, design, seat, answer):
    afterwards(state, LOOP)

def is_another(state, design, seat, option):
    return option != seat

WAVE = Choice("wave", hear, otherwise=refuse)
PAINT = Choice("paint it {color:colors}", hear)
BID = Choice("bid {coins}", follow_up)
POINT = Choice("point at {whom:seat}", hear, allows=is_another, otherwise=refuse)
DISCARD = Choice("discard {card:cards}", discard_it, otherwise=refuse)
SEAL = Choice("seal {card:cards}", discard_it, secret=True)
LOOP = Choice("loop", again)

def setup(state, design):
"""
ARGUMENTS = 'setup=setup, actions=[WAVE, PAINT, BID, POINT, DISCARD, SEAL, LOOP], labels={"colors": ["red", "blue"]}'
SHEET = "name,count,start\nAce,1,2\nKing,1,1\nQueen,1,\n"


@pytest.fixture
def asking(tmp_path):
    return lambda *lines: study_of(tmp_path, RULES + "".join(f"    {line}\n" for line in lines), ARGUMENTS, SHEET)


def heard(stepper):
    return [tuple(pair) for pair in stepper.state.heard[: stepper.state.count].tolist()]


def test_packing_gives_back_each_part_and_the_verb():
    chance = random.Random(1)
    for parts, most in ((1, 2**41), (2, 2**20), (3, 2**13), (4, 2**9)):
        verb = Action(" ".join(f"{{part{index}}}" for index in range(parts)))
        for _ in range(50):
            values = [chance.choice([1 - most, -1, 0, most - 1, chance.randrange(most)]) for _ in range(parts)]
            action = pack(verb, *values)
            assert (verb_of(action), [part_of(action, index) for index in range(parts)]) == (verb, values)
            assert action < 2**63
        for wrong in ([most] * parts, [0.5] * parts, [0] * (parts - 1)):
            with pytest.raises(AssertionError):
                pack(verb, *wrong)
        with pytest.raises(AssertionError, match="without its parts"):
            part_of(verb, 0)


def test_bare_numbers_stand_beside_named_actions(tmp_path):
    rules = """
class State(GameState):
    pass
GIVE = Action("give {coins} and {card:cards} to {whom:seat}")
def legal(state, design):
    offer(state, 7)
    offer(state, -2)
    offer(state, pack(GIVE, 30, 1, 2))
    offer(state, pack(GIVE, -3, NO_CARD, NOBODY))
"""
    stepper = started(study_of(tmp_path, rules, "legal=legal, actions=[GIVE]"))
    assert options(stepper) == ["7", "-2", "give 30 and King to Seat 3", "give -3 and nothing to nobody"]
    assert stepper.view(0).zones == ()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ask(state, WAVE, 1, may=True)", ["wave", "decline"]),
        ("ask(state, PAINT, 1)", ["paint it red", "paint it blue"]),
        ("ask(state, POINT, 1)", ["point at Seat 1", "point at Seat 3"]),
        ("ask(state, DISCARD, 1)", ["discard Ace", "discard King", "discard Queen"]),
        ("ask_number(state, BID, 1, -1, 1)", ["bid -1", "bid 0", "bid 1"]),
        ("ask_card(state, DISCARD, 1, state.hand[1], may=True)", ["discard Ace", "discard King", "decline"]),
    ],
)
def test_each_kind_of_choice_is_put_to_its_seat(asking, line, offered):
    stepper = started(asking(line))
    assert (stepper.state.seat, options(stepper)) == (1, offered)
    assert [bool(stepper.view(seat).question) for seat in range(3)] == [False, True, False]


def test_a_choice_with_one_option_or_none_is_not_asked(asking):
    lines = ["ask_card(state, DISCARD, 1, state.hand[1], times=5)", "knock_out(state, 2)", "ask(state, POINT, 0)"]
    stepper = started(asking(*lines, "ask(state, PAINT, 2)"))
    take(stepper, "discard King")
    assert heard(stepper) == [(1, 1), (1, 0), (1, 0), (1, -1), (0, 1)]
    assert (stepper.state.seat, options(stepper)) == (0, ["0"])


def test_up_to_n_ends_at_n_or_at_a_refusal(asking):
    study = asking("ask_card(state, DISCARD, 2, state.hand[2], times=2, may=True)")
    for second, answer in (("discard Ace", 0), ("decline", -1)):
        stepper = started(study)
        take(stepper, "discard Ace", second)
        assert (heard(stepper), stepper.state.seat) == ([(2, 0), (2, answer)], 0)


def test_seats_are_asked_in_turn_and_follow_ups_come_first(asking):
    stepper = started(asking("state.turn = 1", "ask_number(state, BID, EACH_RIVAL, 5, 6)", "afterwards(state, WAVE)"))
    take(stepper, "bid 5", "paint it blue", "bid 6", "paint it red")
    assert (heard(stepper), stepper.state.seat) == ([(2, 5), (2, 1), (0, 6), (0, 0), (1, 0)], 1)


def test_a_seat_sees_the_cards_that_it_chooses_among(asking):
    stepper = started(asking("ask_card(state, DISCARD, 1, state.deck)"))
    assert [None in stepper.view(seat).zones[0].cards for seat in range(3)] == [True, False, True]


def test_secret_answers_are_hidden_until_the_last_is_given(asking):
    study = asking("ask_card(state, SEAL, EACH_PLAYER, state.hand[1])")
    redealt, imagined, views = redealer(study), [], set()
    for first in ("seal Ace", "seal King"):
        stepper = started(study)
        take(stepper, first, "seal King")
        assert heard(stepper) == []
        views.add(stepper.view(2))
        imagined.append([redealt(stepper, 2, seed)._questions.stack.tolist() for seed in range(1, 30)])
        own = stepper.state._questions.stack[2].tolist()
        assert all(redealt(stepper, 0, seed)._questions.stack[2].tolist() == own for seed in range(1, 9))
    assert len(views) == 1
    assert imagined[0] == imagined[1]
    assert len(set(map(str, imagined[0]))) == 4
    take(stepper, "seal Ace")
    assert heard(stepper) == [(0, 1), (1, 1), (2, 0)]


def test_choices_that_ask_each_other_for_ever_end_the_game_unfinished(asking):
    assert run(asking("afterwards(state, LOOP)").set({"max_turn_steps": 50}), games=1, jit=False).value("unfinished")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ask(state, DECLINE, 0)", "listed in the game's actions"),
        ("ask(state, BID, 0)", "Use ask_number"),
        ("ask(state, WAVE, NOBODY)", "a seat at the table"),
        ("ask_card(state, PAINT, 0, state.deck)", "whose part is a card"),
        ("ask_card(state, SEAL, 0, state.deck, 2)", "once at a time"),
        ("for _ in range(101): ask(state, PAINT, 0)", "100 questions are waiting"),
    ],
)
def test_check_names_a_slip_in_asking(asking, line, message):
    with pytest.raises(InputError, match=f"(?s){message}.*game.py, line"):
        check(asking(line), games=1, jit=False)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ('["play"]', "made with Action"),
        ('[Action("play {card:card}")]', 'Did you mean "cards"'),
        ('[Action("play {card")]', "a brace without its partner"),
        ('[Action("swap {card} {card}")]', "a name of its own"),
        ('[Action("go"), Action("go")]', "Reword one"),
        ('[Choice("go", apply)]', r"then must be a function that takes \(state, design, seat, answer\)"),
        ('[Choice("go {far} {fast}", apply)]', "only one part"),
    ],
)
def test_a_faulty_action_is_refused_as_the_game_loads(tmp_path, actions, message):
    with pytest.raises(InputError, match=message):
        study_of(tmp_path, "class State(GameState):\n    pass", f"actions={actions}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("offer(state, GO)", 'use the action "go", but'),
        ("choice_asked(state)", "lists no Choice"),
        ("size_of(state, 0)", "declares no zone"),
    ],
)
def test_what_the_rules_use_must_be_declared(tmp_path, line, message):
    rules = f'class State(GameState):\n    pass\nGO = Action("go")\ndef legal(state, design):\n    {line}'
    with pytest.raises(InputError, match=message):
        study_of(tmp_path, rules, "legal=legal")


def test_a_game_may_have_secret_choices_and_no_zones(tmp_path):
    rules = """
class State(GameState):
    pass
def show(state, design, seat, fingers):
    state.score[seat] = fingers
def judge(state, design, seat, _):
    highest_score_wins(state)
SHOW, JUDGE = Choice("show {fingers}", show, secret=True), Choice("judge", judge)
def setup(state, design):
    ask_number(state, SHOW, EACH_PLAYER, 1, 3)
    afterwards(state, JUDGE)
"""
    study = study_of(tmp_path, rules, "setup=setup, actions=[SHOW, JUDGE], scored=True")
    check(study, games=3, jit=False)
    table = study.set({"bots": ["search", "random", "random"], "bot.search.playouts": 60})
    assert run(table.set({"rotate_seats": False}), games=4, jit=False).value("score.1.mean") == 3
