"""One suite for every shipped game, and for the one that `init custom` writes."""

import ast
from pathlib import Path

import pytest

from tabletune import sim
from tabletune.analysis import check, load_study, replay, run
from tabletune.configs import CUSTOM
from tabletune.sim import games
from tabletune.sim.games import shipped_games

pytestmark = pytest.mark.slow

SHIPPED = Path(games.__file__).parent
# A game that is a folder takes long to compile.
LARGE = [name for name in shipped_games() if (SHIPPED / name.replace("-", "_")).is_dir()]
STUDIES = [pytest.param(name, marks=[pytest.mark.slow] if name in LARGE else []) for name in shipped_games()]
STUDIES.append(pytest.param(CUSTOM, id="template", marks=pytest.mark.slow))


# The maze takes minutes to compile with every check on.
CHECKED = [
    pytest.param(*one.values, marks=pytest.mark.trial) if one.values == ("stacking-maze",) else one for one in STUDIES
]


@pytest.mark.parametrize("study", CHECKED)
def test_the_game_passes_check(study):
    checked = check(study, games=60)
    assert checked.warnings == []
    assert any("the same in plain Python" in sentence for sentence in checked.passed)


@pytest.mark.parametrize("study", STUDIES)
def test_a_replay_ends_as_the_game_that_was_counted(study):
    result, events = run(study, games=1), replay(study, 0).events
    assert [event["event"] for event in (events[0], events[-1])] == ["start", "end"]
    assert events[-1]["turns"] == result.turns_played == sum(event["event"] == "turn" for event in events)
    assert events[-1]["winners"] == [seat for seat, share in enumerate(result.win_share, 1) if share.value]
    assert not any("values" in event for event in events), "an event has no wording"


@pytest.mark.trial
@pytest.mark.parametrize("study", LARGE)
def test_the_search_bot_plays_it_to_the_end(study):
    usual = load_study(study, {"players": 2})
    table = usual.set({"bots": ["search", usual.values["bots"][0]], "bot.search.playouts": 10})
    assert run(table, games=4).value("unfinished") == 0


@pytest.mark.parametrize(
    "path",
    sorted([*SHIPPED.glob("[a-z]*.py"), *SHIPPED.glob("*/*.py"), CUSTOM / "game.py"]),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_games_use_only_the_public_interface(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert "engine" not in [*(node.module or "").split("."), *(alias.name for alias in node.names)]


def test_the_manual_names_all_of_the_interface():
    manual = (Path(__file__).parents[3] / "docs" / "game-interface.md").read_text(encoding="utf-8")
    names = [*sim.__all__, *sim.Game.__dataclass_fields__]
    assert [name for name in names if f"`{name}`" not in manual and f"`{name}(" not in manual] == []
