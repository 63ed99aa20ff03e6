"""Efforts, files and refusals."""

import shlex

import pytest
from matplotlib.figure import Figure
from report_helpers import MAZE, RACE

from tabletune.analysis import InputError, load_study, run
from tabletune.analysis.experiments.budget import plan_budget
from tabletune.analysis.inputs.toml import parse_settings
from tabletune.analysis.runner.runner import Runner
from tabletune.reports import plot_length, plot_win_share, write_report


def budget_of(game, effort, **settings):
    with Runner() as runner:
        return plan_budget(runner, load_study(game, settings), effort)


def test_even_a_quick_report_of_the_race_rests_on_a_million_games():
    assert budget_of(RACE, "quick").headline >= 1_000_000


def test_a_slow_game_gets_headlines_then_items_and_rulings_then_prices_and_search():
    quick, standard, deep = (set(budget_of(MAZE, effort).shares) for effort in ("quick", "standard", "deep"))
    assert quick == {"story"}
    assert {"items", "rulings"} <= standard
    assert deep - standard == {"prices", "search"}


def test_no_experiment_plays_more_than_the_games_asked_for():
    budget = budget_of(RACE, "deep", games=7)
    assert {budget.headline, *map(budget.games, budget.shares)} == {7}


def test_a_report_is_the_same_on_any_number_of_cores_and_its_footer_makes_it_again(tmp_path):
    first = write_report(load_study("pig", {"goal": 30}), tmp_path / "a", effort="quick", games=500, seed=4, jobs=1)
    page = first.path.read_text(encoding="utf-8")
    _, _, study, *flags = shlex.split(page.split("<code>")[-1].split("</code>")[0])
    flags = list(zip(flags[::2], flags[1::2], strict=True))
    settings = parse_settings([value for flag, value in flags if flag == "--set"])
    again = write_report(load_study(study, settings), tmp_path / "b", effort=dict(flags)["--effort"], jobs=2)
    assert again.path.read_text(encoding="utf-8") == page
    assert {tuple(finding) for finding in again.to_json()["findings"]} == {("severity", "subject", "text", "fix")}


@pytest.mark.parametrize("name", ["index.html", "pig.html"])
def test_a_file_that_is_not_a_report_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("my site", encoding="utf-8")
    with pytest.raises(InputError, match="not a tabletune report"):
        write_report(["goose", "pig"], tmp_path)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["my site"]


@pytest.mark.parametrize(
    ("flags", "message"), [({"effort": "quik"}, 'mean "quick"'), ({"format": "pdf"}, "html or md")]
)
def test_a_wrong_option_is_refused_before_anything_is_written(tmp_path, flags, message):
    with pytest.raises(InputError, match=message):
        write_report("pig", tmp_path / "out", **flags)
    assert not list(tmp_path.iterdir())


def test_figure_functions_draw_the_results_figures_on_the_axes_given():
    result = run("pig", games=500)
    left, right = Figure().subplots(1, 2)
    assert plot_length(result, "turns", left) is left
    assert sum(bar.get_height() for bar in left.containers[0]) == pytest.approx(100, abs=0.21)
    dots = plot_win_share(result, right).lines[0]
    assert list(dots.get_xdata()) == pytest.approx([100 * share.value for share in result.win_share])
