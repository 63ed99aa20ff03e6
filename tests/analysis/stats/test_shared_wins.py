"""In co-operative and team games, each command's figures are those of a plain count."""

import csv
import html
import json
import re
from pathlib import Path

import pytest
from plain_count import CREW, count, play
from typer.testing import CliRunner

from tabletune.analysis import load_results, load_study, run, tune
from tabletune.analysis.experiments.survey import run_survey
from tabletune.analysis.experiments.variations import PROBE_WINS
from tabletune.analysis.runner.runner import Runner
from tabletune.cli.commands import app
from tabletune.reports.pages.balance import balance_page
from tabletune.reports.render.document import Chart
from tabletune.reports.render.rendering import as_html
from tabletune.reports.words import label_of, percent, sentence

pytestmark = pytest.mark.slow

GAMES = 60
MIXED = ["worker", "worker", "worker", "slacker"]
KINDS = {
    "co-operative": {"sides": "together"},
    "pairs": {"sides": "pairs", "edge": 1},
    "one against three, by seat": {"sides": "one_against_all"},
    "one against three, by role": {"sides": "by_role", "roles": ["Fox", "Hound", "Hound", "Hound"]},
}


@pytest.fixture(params=KINDS.values(), ids=KINDS)
def settings(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.param | {"games": GAMES}


def command(verb, settings, *more):
    words = [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")]
    done = CliRunner().invoke(app, [verb, str(CREW), *words, *more], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    if verb == "replay":
        return [json.loads(line) for line in done.stdout.splitlines()]
    return json.loads(done.stdout) if "--json" in more else done.stdout


def values_in(printed, prefix=""):
    """Each estimate in a command's JSON, by its metric's name."""
    if isinstance(printed, dict) and "value" in printed:
        return {prefix.replace("intervals.", "").rstrip("."): printed["value"]}
    if isinstance(printed, list):
        printed = {str(seat): one for seat, one in enumerate(printed, 1)}
    parts = printed.items() if isinstance(printed, dict) else ()
    return {k: v for name, part in parts if name != "targets" for k, v in values_in(part, f"{prefix}{name}.").items()}


def existing(figures):
    return {metric: value for metric, value in figures.items() if value is not None}


def assert_counted(result):
    found = {metric: estimate and estimate.value for metric in result.metrics for estimate in [result[metric]]}
    counted = count(result.study, result.games)
    if counted["draws"] == 1:  # with no winner at all, nothing shows whether there could be ties
        found["ties"] = counted["ties"]
    assert existing(found) == pytest.approx(existing(counted))


def test_run(settings):
    settings |= {"bots": MIXED}
    study = load_study(CREW, settings)
    counted = count(study, GAMES)
    assert 0.1 < counted["win_rate.2"] < 0.9
    printed = command("run", settings, "--json", "--out", "kept", "--per-game", "games.csv")
    assert values_in(printed) == pytest.approx(existing(counted))
    assert_counted(load_results("kept"))
    with Path("games.csv").open(encoding="utf-8") as file:
        for number, row in enumerate(csv.DictReader(file)):
            winners = play(study, number).winners
            assert {seat for seat in range(4) if float(row[f"win_share.{seat + 1}"])} == winners


def test_run_in_words(settings):
    counted = count(load_study(CREW, settings), GAMES)
    by_label = {sentence(label_of(metric)): value for metric, value in counted.items()}
    by_label |= {"The table wins": counted["win_rate.1"], "The table loses": counted["draws"]}
    wins = command("run", settings).split("Wins\n")[1].split("\n\n")[0]
    rows = re.findall(r"^  (.+?)  +([+−]?[\d.]+)", wins, re.MULTILINE)
    assert len(rows) == len(wins.splitlines()) >= 3
    for label, figure in rows:
        assert float(figure.replace("−", "-")) == pytest.approx(100 * by_label[label], abs=0.5), label
    assert "'s win share" not in wins


def test_compare(settings):
    study = load_study(CREW, settings)
    before, after = (existing(count(one, GAMES)) for one in (study, study.set({"edge": 3})))
    printed = command("compare", settings, "--vs", "edge=3", "--json")
    assert values_in(printed["a"]) == pytest.approx(before)
    assert values_in(printed["b"]) == pytest.approx(after)
    changes = values_in(printed["difference"])
    assert changes["win_rate.1"] != 0
    for name, change in changes.items():
        metric = name if name in after else f"{name}.mean"
        assert change == pytest.approx(after[metric] - before[metric]), name


def test_sweep(settings):
    command("sweep", settings, "--vary", "cards.pump.count=1,2", "--out", "swept")
    with Path("swept/results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 2
    for row in rows:
        counted = existing(
            count(load_study(CREW, settings | {"cards.pump.count": int(row["cards.pump.count"])}), GAMES)
        )
        assert {metric: float(row[metric]) for metric in counted} == pytest.approx(counted)


def test_tournament(settings):
    study, printed = load_study(CREW, settings), command("tournament", settings, "--bots", "worker,slacker", "--json")
    for bot, other in (("worker", "slacker"), ("slacker", "worker")):
        if settings["sides"] == "together":
            expected = count(study.set({"bots": [bot]}), GAMES)["win_rate.1"]
        else:
            mixed = study.set({"bots": ["worker", "slacker"] * 2})
            games = [play(mixed, number) for number in range(GAMES)]
            expected = sum(1 / len(g.winners) for g in games for seat in g.winners if g.bots[seat] == bot) / GAMES
        assert printed["matrix"][bot][other]["value"] == pytest.approx(expected)
    if settings["sides"] == "together":
        assert printed["tiers"] == [["worker"], ["slacker"]]
        assert printed["ratings"]["worker"]["low"] > 0 > printed["ratings"]["slacker"]["high"]


def test_replay(settings):
    for number in range(5):
        events = command("replay", settings, "--game", str(number), "--json")
        assert events[-1]["winners"] == [event["seat"] + 1 for event in events if event["event"] == "won"]


@pytest.mark.parametrize("kind", ["co-operative", "one against three, by role"])
def test_tune(kind):
    goal = {"games": GAMES, "tune.edge": "0..20", "targets.roles.fox": [0.8, 1]}
    done = tune(load_study(CREW, KINDS[kind] | goal), budget=3000)
    assert done.best.result.value("roles.fox") >= 0.8 > done.before.value("roles.fox")
    for result in (done.before, done.best.result, *done.other_bots.values()):
        assert_counted(result)


@pytest.mark.parametrize("kind", ["co-operative", "pairs"])
def test_report(kind):
    with Runner() as runner:
        survey = run_survey(runner, load_study(CREW, KINDS[kind] | {"games": GAMES, "players": 4}), "quick")
    # With two or three seats, a side can be a lone player, who has rivals and no team.
    counts = list(survey.headline.by_count.values()) if kind == "co-operative" else [survey.headline]
    for result in (*counts, *survey.ladder.values(), *survey.other_bots.values()):
        assert_counted(result)
    for item in survey.items:
        usual, barred = (count(side.study, side.games)[PROBE_WINS] for side in (item.barred.a, item.barred.b))
        assert item.worth.value == pytest.approx(usual - barred)

    page = balance_page(survey)
    words = html.unescape(as_html(page))
    assert percent(survey.ladder["random"][PROBE_WINS]) in words
    charts = [block for section in page.sections for block in section.blocks if isinstance(block, Chart)]
    worths = next(chart.data for chart in charts if chart.title == "Worth to a player")
    assert sorted(worths["value"]) == pytest.approx(sorted(100 * item.worth.value for item in survey.items))
    for result in counts:
        assert percent(result["win_rate.1"]).partition(" ")[0] in words
        # A win split among partners is nobody's chance of anything.
        split = 100 * result.value("win_share.1")
        assert percent(result["win_share.1"]) not in words
        assert not any((abs(chart.data["value"] - split) < 1e-9).any() for chart in charts if "value" in chart.data)


def test_rivals_who_tie_split_the_win_and_are_counted_as_ties():
    result = run(load_study(CREW, {"sides": "pairs", "players": 2}), games=200)
    counted = count(result.study, 200)
    assert result.sides == "rivals"
    assert result.value("ties") == counted["ties"] > 0.05
    assert result.value("bots.worker") == 0.5
    assert result.value("seat_gap") == pytest.approx(abs(counted["win_share.1"] - counted["win_share.2"]))


COIN = """
from tabletune.sim import *

def apply(state, design, action):
    loner = roll(state, 4) - 1
    alone = roll(state, {sides}) == 2
    for seat in range(4):
        if (seat == loner) == alone or {sides} == 1:
            win(state, seat)

GAME = Game(title="Coin", players=(4, 4), state=GameState, apply=apply, shared_win="{declared}")
"""


@pytest.mark.parametrize(
    ("sides", "declared", "read_as", "asks"),
    [
        (2, "", "rivals", True),
        (2, "team", "teams", False),
        (2, "tie", "rivals", False),
        (1, "", "together", True),
        (1, "tie", "rivals", False),
    ],
)
def test_where_the_games_cannot_show_what_a_shared_win_is_the_game_is_asked(tmp_path, sides, declared, read_as, asks):
    (tmp_path / "coin.py").write_text(COIN.format(sides=sides, declared=declared), encoding="utf-8")
    result = run(tmp_path / "coin.py", games=200, jit=False)
    assert result.sides == read_as
    assert any("shared_win" in warning for warning in result.warnings) == asks
