"""A faulty declaration is refused as the game loads, with its line. Odd ones that do no harm still load."""

import re

import pytest

from tabletune.analysis import GameError, check, load_study, run
from tabletune.analysis.study.keys import run_keys
from tabletune.sim.engine.loop.job import LINEUP
from tabletune.sim.engine.rules.declarations import STUDY_KEYS

FRAME = """\
from tabletune.sim import *
class Cards(Deck):
    {cards}
class Design(GameDesign):
    cards: Cards = sheet(Cards, "cards.csv", group="deck")
    {design}
class State(GameState):
    {state}
class Nerve(Mind):
    {mind}
def apply(state, design, action):
    {rule}
    win(state, 0)
def choose(state, design, bot):
    return 0
GAME = Game(**dict(title="T", state=State, design=Design, apply=apply, bots=dict(b=Bot(choose, Nerve))) | dict({game}))
"""


def write(folder, **parts):
    (folder / "cards.csv").write_text("name,count\nAce,2\n", encoding="utf-8")
    blank = dict.fromkeys(["cards", "design", "state", "mind", "rule"], "pass") | {"game": ""}
    (folder / "game.py").write_text(FRAME.format(**blank | parts), encoding="utf-8")
    return folder / "game.py"


def refusal(path):
    """The message, and the line that it names."""
    with pytest.raises(GameError) as raised:
        load_study(path)
    number = int(re.search(r"game\.py, line (\d+)", str(raised.value))[1])
    return str(raised.value), path.read_text(encoding="utf-8").splitlines()[number - 1]


@pytest.mark.parametrize(
    ("part", "code", "words"),
    [
        ("design", "rate: int = param(0.5, 'r')", "make its type float"),
        ("design", "rate: float = param('half', 'r')", "choices=(...) lack that"),
        ("design", "rate: float = param(float('nan'), 'r')", "must be one number"),
        ("design", "costs: Ints = param([1, 2], 'c')", "must be one number"),
        ("design", "ties: int = param('shared', 't', choices=('share', 'replay'))", 'Did you mean "share"'),
        ("design", "ties: int = param('share', 't', choices=('share'))", "list of words"),
        ("design", "ties: int = param('a', 't', choices=('a', 'A'))", "twice"),
        ("design", "sides: int = param(6, 's', choices=(4, 6, 8))", "use low and high"),
        ("design", "goal: int = param(5, 'g', low=9, high=1)", "above high"),
        ("design", "goal: int = param(5, 'g', low='1')", "numbers for low and high"),
        ("design", "goal: int = param('A goal', 5)", "meaning in words"),
        ("design", "goal: int = param(5)", "meaning"),
        ("design", "name: Text = param('x', 'n')", "only a column"),
        ("design", "games: int = param(3, 'Games in a match')", 'key "games", which clashes'),
        ("design", "Seed: int = param(3, 's')", 'key "seed", which clashes'),
        ("design", "bots: int = param(3, 'Robots')", "clashes"),
        ("design", "size: int = param(3, 's', key='deck.size')", "clashes"),
        ("design", "speed: int = param(3, 's', key='bot.speed')", "clashes"),
        ("design", "a: int = param(1, 'a', key='k'); b: int = param(2, 'b', key='K')", "and so has a"),
        ("design", "wins: int = counter('w')", "belongs in the state"),
        ("design", "deck: Pile = pile('cards')", "belongs in the state"),
        ("design", "cost: int = column('c', required=True)", "Use param()"),
        ("state", "gold: int = param(5, 'Starting gold')", "belongs in the design"),
        ("state", "more: Cards = sheet(Cards, 'cards.csv')", "belongs in the design"),
        ("state", "gold: int = 2.5", "holds whole numbers"),
        ("state", "gold: Ints = array(2, start=0.5)", "holds whole numbers"),
        ("state", "gold: Ints = array(2, start=(1, 2, 3))", "3 starting values"),
        ("state", "gold: Ints = array(2, start='five')", "fields hold numbers"),
        ("state", "board: Ints = array(8 / 2)", "whole numbers for its size"),
        ("state", "board: Ints = array(-1)", "whole numbers for its size"),
        ("state", "board: Ints = array([1, 2, 3])", "whole numbers for its size"),
        ("state", "board: Ints = array(param(3, 'n'))", "cannot be a parameter"),
        ("state", "board: Ints = array(10**6, 10**6)", "too large"),
        ("state", "hits: int = counter(0)", "meaning in words"),
        ("state", "hits: Ints = counter('h', per=4)", "list of labels"),
        ("mind", "hits: int = counter('h')", "belongs in the state"),
        ("mind", "nerve: int = param(0.5, 'n')", "make its type float"),
        ("cards", "cost: Ints = column('c', blank=0.5)", "whole numbers"),
        ("cards", "suit: Ints = column('s', blank='cups', choices=('swords',))", "lack that"),
        ("game", "players=4", "(fewest, most)"),
        ("game", "players=(2, 3, 4)", "(fewest, most)"),
        ("game", "title=None", "must be text"),
        ("game", "apply=None", "must be a function"),
        ("game", "max_rounds=0", "whole number, from 1"),
        ("game", "games='many'", "whole number, from 1"),
        ("game", "roles='Wolf'", "list of names"),
        ("game", "roles=['Wolf', 'Seer', 'wolf']", '"wolf" twice'),
        ("game", "bots=[Bot(choose)]", "must be a dict"),
        ("game", "bots={'Random': Bot(choose)}", "other names"),
        ("game", "bots={'a': Bot(choose), 'A': Bot(choose)}", "Two bots"),
        ("game", "search={'playout': 10}", 'Did you mean "playouts"'),
        ("game", "search={'playouts': 0}", "from 1 to"),
        ("game", "search={'rollout': 'c'}", "b or random"),
        ("game", "labels=['a', 'b']", "must be a dict"),
        ("game", "labels={'suits': 4}", "list of names"),
        ("game", "labels={'cards': ['a']}", "both a sheet and"),
        ("game", "labels={'sq': ['a', 'b', 'c']}, grids={'sq': (2, 2)}", "2 by 2, but has 3"),
        ("game", "labels={'sq': ['a']}, grids={'sq': 1}", "(rows, columns)"),
        ("game", "grids={'sq': (1, 1)}", "no list of labels"),
        ("game", "setback='falls'", "must name a counter"),
        ("game", "events={'e': '{card:card}'}", 'Did you mean "cards"'),
        ("game", "events={'e': '{who:seat gains'}", "brace"),
        ("game", "events={'e': 3}", "must be text"),
        ("game", "notes='Some notes'", "must be a dict"),
        ("game", "targets=[('draws', 0, 1)]", "must be a dict"),
        ("game", "show=lambda state: ''", "takes (state, design, labels)"),
        ("game", "prepare=lambda design: None", "takes (design, inputs)"),
        ("game", "prepare=lambda design, inputs: 5", "a name for each"),
        ("game", "prepare=lambda design, inputs: ['a', 'a']", '"a" twice'),
    ],
)
def test_it_is_refused_at_its_line(tmp_path, part, code, words):
    said, line = refusal(write(tmp_path, **{part: code}))
    assert words in said
    assert code in line


@pytest.mark.parametrize(("labels", "words"), [(["Go", "Chance", "chance"], '"chance" twice'), ([1, 2], "be text")])
def test_labels_that_name_results_are_distinct_text(tmp_path, labels, words):
    game = f"labels={{'spaces': {labels}}}"
    assert words in refusal(write(tmp_path, state="landed: Ints = counter('L', per='spaces')", game=game))[0]
    assert load_study(write(tmp_path, game=game)).game.labels == {"spaces": labels}  # for events, they may repeat


def test_every_key_of_a_run_is_known_to_clash(tmp_path):
    assert set(run_keys(load_study(write(tmp_path)).game)) <= set(STUDY_KEYS)


@pytest.mark.parametrize(
    "code", ["x: bool = param(1, 'x')", "x: int = param(1.0, 'x')", "x: int = param(1, 'x', low=2)", "x: int = 1"]
)
def test_a_harmless_oddity_plays(tmp_path, code):
    path = write(tmp_path, design=code, state="seen: int = counter('s')", rule="state.seen = design.x")
    assert run(path, games=1, jit=False).value("counters.seen") == 1


def test_check_warns_of_a_default_that_no_study_could_set(tmp_path):
    checked = check(write(tmp_path, design="x: int = param(1, 'x', low=2, high=5)"), games=1, jit=False)
    assert "x is 1 by default, but a study can only set it to a whole number from 2 to 5." in checked.warnings


@pytest.mark.parametrize("spelling", ["startGold", "startgold"])
def test_capitals_in_a_parameter_or_a_weight(tmp_path, spelling):
    path = write(
        tmp_path,
        design="startGold: int = param(3, 'g'); twice: int",
        state="seen: int = counter('s')",
        mind="holdAt: int = param(1, 'h')",
        rule="state.seen = design.startGold + design.twice",
        game="prepare=lambda design, inputs: setattr(design, 'twice', 2 * inputs.values['startGold'])",
    )
    study = load_study(path, {spelling: 5, "bot.b.holdAt": 7})
    assert run(study, games=1, jit=False).value("counters.seen") == 15
    assert study.simulator().workspace(jit=False)[3][LINEUP].holdAt == 7
