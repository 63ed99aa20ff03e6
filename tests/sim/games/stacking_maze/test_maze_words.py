"""The maze's words beyond the samples, what is refused, and how texts and columns stand for each other."""

from functools import partial

import pytest
from maze_table import spaces
from maze_words_table import ROAD, SHIPPED, WordsTable, write_shop

from tabletune.analysis import load_study, run
from tabletune.sim import InputError
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.stacking_maze import GAME, aiming, scripts
from tabletune.sim.games.stacking_maze.grid import EXIT_NAMES, ROW_1, SPACE_NAMES
from tabletune.sim.games.stacking_maze.items import EFFECTS, SCRIPTED
from tabletune.sim.games.stacking_maze.texts import item_as_columns, item_as_text, reading_problems
from tabletune.sim.games.stacking_maze.words import VOCABULARY

OTHER_EFFECTS = [
    {"name": effect, "shelf": "abilities", "weight": 3, "price": 1, "effect": effect, "amount": 2}
    for effect in ("jump", "coins", "steal_coins")
]


@pytest.fixture
def table(tmp_path):
    return partial(WordsTable, tmp_path)


def in_words(row):
    text = item_as_text(row | {"amount": int(row["amount"] or 1)})
    return {header: cell for header, cell in row.items() if header not in ("effect", "amount")} | text


def figures(study, games):
    result = run(study, games=games)
    return {name: f"{result.value(name):.9g}" for name in result.metrics if name.startswith(("win_", "counters."))}


@pytest.mark.parametrize("effect", EFFECTS)
def test_columns_come_back_from_their_text(effect):
    for amount in (1,) if effect in ("rotate", "devolve", "inheritance", "reserve") else (1, 4):
        row = {"effect": effect, "amount": amount}
        assert item_as_columns(row, VOCABULARY.read(item_as_text(row)["text"], held=True)) == row


@pytest.mark.parametrize("edit", [{}, {"items.move_3.amount": 5, "rules.exact_moves": True}])
def test_the_shipped_shop_plays_the_same_games_in_words(tmp_path, edit):
    words = load_study("stacking-maze", {"shop.file": write_shop(tmp_path, list(map(in_words, SHIPPED))), **edit})
    assert figures(words, 200) == figures(load_study("stacking-maze", edit), 200)


def test_using_a_plain_item_directly_is_what_its_program_does(tmp_path):
    unsold = {"name": "Unsold", "price": 1, "weight": 0, "text": "Take an extra turn."}
    shop = write_shop(tmp_path, [*SHIPPED, *OTHER_EFFECTS, unsold])
    simulator = load_study(
        "stacking-maze", {"shop.file": shop, "bots": ["random"], "income.start": 9, "items.devolve.weight": 8}
    ).simulator()
    direct = Stepper(simulator, 0)
    no_shortcuts = dict.fromkeys((scripts.is_quiet, aiming.use_as_aimed), lambda *_: False)
    interpreted = Stepper(simulator, 0, no_shortcuts)
    assert direct.start() == interpreted.start()
    seen = set()
    for _ in range(350):
        action = direct.choice()
        events = direct.step(action)
        assert interpreted.step(action) == events
        seen |= {event.name for event in events}
    assert seen >= {"build", *EFFECTS[1:]}
    assert any(interpreted.state.script.stack[:16])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Move to an adjacent piece.", "whether walls"),
        ("Rotate a piece 45 degrees.", "90, 180 or 270"),
        ("Place a level 6 piece.", "from 1 to 5"),
        ("Swap 3 pieces.", "only 2"),
        ("Raise your piece 1 level.", "that a player stands on"),
        ("Your opponent cannot enter a red piece this turn.", "one space or all"),
        ("The next time you deliver a key, place a level 1 piece.", "later moment"),
        ("Gain 2 coins. Ignores walls.", "no move"),
        ("Reaction. Gain 2 coins.", "to what"),
    ],
)
def test_what_would_be_played_otherwise_than_it_reads_is_refused(text, why):
    assert why in " ".join(reading_problems(VOCABULARY.read(text, held=True)))


def test_a_refusal_names_the_item(table):
    with pytest.raises(InputError, match=r"It.*90, 180 or 270"):
        table("Rotate a piece 45 degrees.")


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("Move exactly 2 spaces.", "D1 D5 C4 E4 C2"),
        ("Move up to 2 spaces, ignoring walls.", "D1 D2 D4 D5 C4 E4 C2 C3 B3"),
        ("Move in a straight line until blocked.", "D1 D7"),
        ("Jump over 1 space.", "D1 D5 B3"),
        ("Move 1 space diagonally.", "C2 C4 E4"),
        ("Push your opponent 2 spaces.", "D6 D5"),
        ("Push your opponent up to 2 spaces.", "D6 D5"),
        ("Jump to a blue piece that is not D6.", "D2 C2 B3"),
    ],
)
def test_where_a_move_may_end(table, text, ends):
    game = table(text, pieces=f"{ROAD} C2:NESW:1 C3:NW:4 B3:NS:1", at="D3 D7")
    game.do("buy It")
    assert game.options() == set(ends.split())


@pytest.mark.parametrize(
    ("text", "answers", "pieces"),
    [
        ("Rotate a piece 90 degrees counterclockwise.", ["B2"], {"B2": "NW:2"}),
        ("Add an exit to a piece.", ["B2", "NEW"], {"B2": "NEW:2"}),
        ("Close an exit of a piece.", ["C4", "NES"], {"C4": "NES:5"}),
        ("Lower a piece 2 levels.", ["B2"], {"B2": "NE:1"}),
        ("Swap 2 pieces.", ["B2", "C4"], {"B2": "NESW:5", "C4": "NE:2"}),
        ("Move a piece to an adjacent empty space.", ["B2", "A2"], {"B2": ":0", "A2": "NE:2"}),
    ],
)
def test_how_pieces_change(table, text, answers, pieces):
    game = table(text, pieces="B2:NE:2 F2:NE:1")
    game.do("buy It", *answers)
    now = {name: f"{EXIT_NAMES[game.state.exits[SPACE_NAMES.index(name)]]}:{game.level(name)}" for name in pieces}
    assert now == pieces


def test_a_dropped_key_waits_for_a_move_to_end_on_it(table):
    game = table("Your opponent drops their key.", at="D1 D6")
    game.carry(1, "A1")
    game.do("buy It")
    game.next_turn("Move 2 @0", "Move 2 @0", "Move 2 @0")
    assert "deliver" not in game.do("buy Move 2: D4")
    assert game.do("buy Move 2: D6", "buy Move 2: D4")[2::3] == ["pick_up", "deliver"]
    assert (game.state.dropped[1], game.state.keys_delivered[0]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "barred", "left"),
    [
        ("Your opponent cannot use abilities on their next turn.", "buy Devolve: D3", "store Devolve"),
        ("Your opponent cannot buy abilities on their next turn.", "store Devolve", "buy Move 2: D5"),
        ("Your opponent cannot enter D6 on their next turn.", "buy Move 2: D5", "buy Devolve: D6"),
        ("D3 cannot be changed until your next turn.", "buy Devolve: D3", "buy Devolve: D5"),
        ("Items cost your opponent 17 more until your next turn.", "store Devolve", "store Move 2"),
    ],
)
def test_a_restriction_binds_for_its_time(table, text, barred, left):
    game = table(text, ["Devolve @4", "Move 2 @2"], pieces=ROAD.replace("D6:NS:1", "D6:NS:2"))
    game.state.purse[1] = 17
    game.do("buy It", "end")
    assert barred not in game.legal
    assert left in game.legal
    game.do("end", "end")
    assert barred in game.legal


@pytest.mark.parametrize("text", ["Take an extra turn.", "Your opponent skips their next turn."])
def test_a_player_goes_again(table, text):
    game = table(text)
    game.do("buy It", "end")
    assert (game.state.turn, list(game.state.purse)) == (0, [13, 0])
    game.do("end")
    assert game.state.turn == 1


def redeals(game, seat, field):
    for _ in range(12):
        GAME.redeal(game.state, game.design, seat)
        yield int(field[0])


def test_a_redeal_keeps_to_a_hint(table):
    game = table("Dowsing Twig")
    game.do("buy It", "row 1")
    hidings = set(redeals(game, 0, game.state.keys))
    assert len(hidings) > 6
    assert all(hiding & ROW_1 for hiding in hidings)


def test_a_distance_narrows_a_key_down_to_a_ring(table):
    game = table("Learn how far away your nearest key is.")
    game.do("buy It")
    assert (game.state.revealed[0], game.state.searched[0]) == (0, spaces("B1 C1 D1 E1 F1 C2 D2 E2 D3"))
    assert all(hiding & spaces("A1 G1 B2 F2 C3 E3 D4") for hiding in redeals(game, 0, game.state.keys))


def test_a_secret_mark_is_redealt_for_the_opponent_alone(table):
    game = table("Bell Wire")
    game.do("buy It", "D5")
    assert set(redeals(game, 0, game.state.mark)) == {SPACE_NAMES.index("D5")}
    assert len(set(redeals(game, 1, game.state.mark))) > 6


def test_an_item_that_columns_could_express_is_still_heard_by_a_trigger_on_its_word(tmp_path):
    rows = [
        {"name": "Toll", "price": 1, "text": "Whenever your opponent loots, gain that many coins."},
        {"name": "Loot", "price": 1, "text": "Loot 3."},
    ]
    for shop, effect in ((rows, SCRIPTED), (rows[1:], EFFECTS.index("coins"))):
        settings = {"shop.file": write_shop(tmp_path, [*shop, *SHIPPED]), "words": ["To loot N: gain N coins."]}
        assert load_study("stacking-maze", settings).simulator().design.items.effect[len(shop) - 1] == effect
