"""`init`, and the way from the template to a balanced game."""

from pathlib import Path

import pytest

from tabletune.analysis import InputError, compare, load_study, run
from tabletune.analysis.commands.init import init
from tabletune.reports import write_report
from tabletune.sim.games import shipped_games


@pytest.fixture
def harbor(tmp_path):
    init("custom", tmp_path / "harbor")
    return load_study(tmp_path / "harbor")


def problems(study, folder):
    report = write_report([study], folder, effort="quick", games=50_000)
    return {finding.subject for finding in report.findings if finding.severity == "problem"}


@pytest.mark.slow
def test_the_report_finds_the_planted_faults_and_none_once_they_are_mended(harbor, tmp_path):
    assert problems(harbor, tmp_path / "before") == {"cards.galleon", "roles.pirates"}
    mended = harbor.set({"cards.galleon.coins": 14, "rules.plunder": 3})
    assert problems(mended, tmp_path / "after") == set()
    assert run(mended, games=300_000).met


def test_a_deck_too_small_to_deal_is_refused(harbor):
    with pytest.raises(InputError, match="at least 6 cards"):
        load_study(harbor, {"deck.size": 5})


@pytest.mark.parametrize("game", shipped_games())
def test_init_writes_the_shipped_design_with_every_default_ready_to_uncomment(game, tmp_path):
    init(game, tmp_path)
    shipped, path = load_study(game), tmp_path / "study.toml"
    assert load_study(path).identity == shipped.identity
    lines = path.read_text(encoding="utf-8").splitlines()
    keys = tuple(f"# {key.partition('.')[2] or key} = " for key in shipped.game.params)
    path.write_text("\n".join(line[2:] if line.startswith(keys) else line for line in lines), encoding="utf-8")
    uncommented = load_study(path)
    assert uncommented.given.keys() >= shipped.game.params.keys()
    assert uncommented.resolved == shipped.resolved


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "game.py").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="would be overwritten"):
        init("custom", tmp_path)
    assert [(path.name, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [("game.py", "mine")]


def test_the_tutorials_change_to_the_rules_fits_the_template_and_takes_effect(harbor):
    tutorial = (Path(__file__).parents[3] / "docs" / "your-own-game.md").read_text(encoding="utf-8")
    path = harbor.folder / "game.py"
    rules = path.read_text(encoding="utf-8")
    for hunk in tutorial.split("```diff\n")[1].split("\n```")[0].split("\n\n"):
        before, after = ("\n".join(line[1:] for line in hunk.splitlines() if line[0] in kept) for kept in (" ", " +"))
        assert rules.count(before) == 1
        rules = rules.replace(before, after)
    path.write_text(rules, encoding="utf-8")
    change = compare(harbor.folder, vs={"rules.aid": 20}, games=100, jit=False)
    assert change.a["counters.aided"].low > 0
    assert change.b["turns.mean"].high < change.a["turns.mean"].low  # more coins reach the goal sooner
