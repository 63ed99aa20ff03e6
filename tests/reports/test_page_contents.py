"""What pages say, read from their documents. The games are played uncompiled."""

import csv
import io
from dataclasses import replace

import pandas as pd
import pytest
from report_helpers import AWKWARD_NAMES, RACE, RAFFLE, about

from tabletune.analysis import compare, load_study, replay, run, sweep
from tabletune.analysis.experiments.items import strengths, too_strong
from tabletune.analysis.experiments.survey import Survey, run_survey
from tabletune.analysis.runner.runner import Runner
from tabletune.analysis.stats.estimates import Estimate
from tabletune.reports import write_replay, write_report
from tabletune.reports.pages.index import index_page
from tabletune.reports.pages.sheets import reminders
from tabletune.reports.publishing import page_of
from tabletune.reports.render.document import Cell, Chart, Notice, Table
from tabletune.reports.render.downloads import chart_csv, table_csv
from tabletune.reports.render.rendering import as_markdown
from tabletune.reports.terminal.results import result_lines, sweep_lines

pytestmark = pytest.mark.slow

PLAIN = {"jit": False, "jobs": 1}


def blocks(page, kind):
    every = [*page.opening, *(block for section in page.sections for block in section.blocks)]
    return {block.title: block for block in every if isinstance(block, kind)}


def notes_in(block):
    return {*block.warnings, *block.lines}


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def raffle(folder, deck, **settings):
    (folder / "deck.csv").write_text(deck, encoding="utf-8")
    return load_study(RAFFLE, {"deck.file": folder / "deck.csv", "goal": 20, **settings})


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    deck = "name,count,gift,keep\nJackpot,1,0,60\nTip,8,0,1\nBonus,8,0,2\nBlank,3,0,0\n"
    with Runner() as runner:
        return run_survey(runner, raffle(tmp_path_factory.mktemp("deck"), deck, games=20_000), "quick")


def test_the_figure_behind_too_strong_is_charted(survey):
    assert list(too_strong(survey.items)) == ["Jackpot"]
    charts = blocks(page_of(survey), Chart)
    gains = charts["Gain for each use"].data.set_index("name")["value"]
    for item in survey.items:
        uses_a_player = survey.headline.value(f"counters.played.{item.name.lower()}") / 3
        assert gains[item.name] == pytest.approx(100 * item.worth.value / uses_a_player)
    data = charts["Those surely worth over a point, against the limit"].data.set_index("name")
    assert data.loc["Jackpot", "value"] == pytest.approx(strengths(survey.items)["Jackpot"].value)
    assert data.loc["Jackpot", "low"] > survey.items[0].limit > data.loc["Bonus", "value"]


def test_a_page_says_what_each_card_does_from_its_columns_even_with_no_experiment(survey):
    page = page_of(Survey(survey.headline))
    rows = blocks(page, Table)["Cards, as played"].rows
    assert rows[0] == ["Jackpot", 1, "Points for the player: 60"]
    assert rows[3] == ["Blank", 3, "Points for a player drawn by lot: 0; Points for the player: 0"]
    verdict = about(page_of(survey).findings, "cards.jackpot", "too strong")
    assert page.reminders[verdict.subject].endswith("Points for the player: 60")


def test_a_games_own_description_of_a_card_follows_the_studys_changes():
    assert "moves 9 tiles forward" in reminders(load_study(RACE, {"cards.hop.amount": 9}))["cards.hop"]


def test_every_chart_downloads_with_its_old_columns_and_a_unit(survey):
    charts = blocks(page_of(survey), Chart)
    for chart in charts.values():
        rows = rows_of(chart_csv(chart))
        assert list(rows[0]) == [*chart.data, "unit"]
        assert all(row["unit"] for row in rows)
    first = rows_of(chart_csv(charts["Win share by seat"]))[0]
    assert (float(first["value"]), first["unit"]) == (100 * survey.headline.value("win_share.1"), "% of games won")


def test_a_sweeps_key_named_unit_keeps_its_column():
    chart = Chart("", "", pd.DataFrame({"unit": [3], "value": [1.5]}), print, unit="rounds")
    assert rows_of(chart_csv(chart)) == [{"unit": "3", "value": "1.5", "value.unit": "rounds"}]


def test_a_table_downloads_as_bare_numbers_with_their_units():
    share, length = Estimate(-0.125, -0.25, 0.5), Estimate(1234.5, 1230, float("inf"))
    rows = [
        ["a", Cell.of(share, "win_share", change=True), Cell.of(share, "win_share"), 1000],
        ["b", Cell.of(None, "win_share"), Cell.of(length, "rounds.mean"), 2],
    ]
    first, second = rows_of(table_csv(Table("", ["", "Worth", "Figure", "Name"], rows)))
    assert first == {
        "Name": "a",
        "Worth (percentage points)": "-12.5",
        "Worth, 95% low (percentage points)": "-25",
        "Worth, 95% high (percentage points)": "50",
        "Figure": "-12.5",
        "Figure, 95% low": "-25",
        "Figure, 95% high": "50",
        "Figure, unit": "%",
        "Name [4]": "1000",
    }
    assert list(second.values()) == ["b", "n/a", "", "", "1234.5", "1230", "", "rounds", "2"]


def test_names_in_a_tables_cells_and_headings_stay_text():
    names = [*AWKWARD_NAMES, "-2+3", "@x", 'a,"b"']
    header, row = csv.reader(io.StringIO(table_csv(Table("", names, [names])).decode("utf-8-sig")))
    for cells in (header, row):
        assert [cell.removeprefix("'") for cell in cells] == names
        assert not [cell for cell in cells if cell[0] in "=+-@"]


def test_markdown_links_each_table_to_its_data_and_each_verdict_of_an_index_to_its_page(tmp_path):
    page = page_of(run(raffle(tmp_path, "name,count,gift,keep\nTip,8,0,1\n"), games=20, **PLAIN))
    text, files = as_markdown(page, "charts")
    tables = [name for name in files if name.startswith("charts/table-")]
    on_top = [block for section in page.summary for block in section.blocks if isinstance(block, Table)]
    assert len(tables) == len(blocks(page, Table)) + len(on_top)
    assert all(f"]({name})" in text for name in files)
    index, _ = as_markdown(index_page({"a.md": page}, ""), "charts")
    assert index.count("[Details](a.md)") == min(4, len(page.findings))


DOUBTFUL = "name,count,gift,Points to keep\nTip,8,1,1\nBonus,8,2,2\n"


def test_every_kind_of_page_opens_with_the_notes_on_its_sheets(tmp_path):
    study = raffle(tmp_path, DOUBTFUL, games=20)
    assert any("Points to keep" in note for note in study.warnings)
    subjects = [run(study, **PLAIN), sweep(study, {"goal": [5]}, **PLAIN), compare(study, vs={"goal": 5}, **PLAIN)]
    pages = {f"{number}.html": page_of(subject) for number, subject in enumerate(subjects)}
    for page in pages.values():
        assert notes_in(page.opening[0]) == set(study.notes)
        assert page.opening[0].warnings == study.warnings
    for section in index_page(pages, "").sections:
        assert [notes_in(block) for block in section.blocks if isinstance(block, Notice)] == [set(study.notes)]
    shown = write_replay(replay(study, 0, **PLAIN), tmp_path / "replay.html").read_text(encoding="utf-8")
    assert shown.index("Points to keep") < shown.index('class="viewer"')


def test_notes_on_a_sheet_that_only_one_design_reads_are_shown(tmp_path):
    clean, other = load_study(RAFFLE, {"games": 10, "goal": 5}), tmp_path / "other.csv"
    other.write_text(DOUBTFUL, encoding="utf-8")
    swept = sweep(clean, {"deck.file": [str(RAFFLE.with_name("raffle.csv")), str(other)]}, **PLAIN)
    assert any("Points to keep" in line for line in notes_in(page_of(swept).opening[0]))
    assert any("Points to keep" in note for note in swept.notes)
    lines = notes_in(page_of(compare(clean, vs={"deck.file": str(other)}, **PLAIN)).opening[0])
    assert any(line.startswith("After (B): ") and "Points to keep" in line for line in lines)


def test_no_note_is_left_off_a_page(tmp_path):
    changes = {f"cards.ticket_{number}.keep": 1 for number in range(1, 31)}
    study = load_study(RAFFLE, changes | {"goal": 5})
    page = write_report(run(study, games=5, **PLAIN), tmp_path).path.read_text(encoding="utf-8")
    assert all(f"{key} = 1 overrides" in page for key in changes)


@pytest.fixture(scope="module")
def tips(tmp_path_factory):
    """Each game has one round, and so plays three cards."""
    return raffle(tmp_path_factory.mktemp("tips"), "name,count,gift,keep\nTip,5,0,1\nBonus,5,0,2\n", goal=1, games=200)


@pytest.mark.parametrize(
    ("wanted", "counts", "severity", "words"),
    [
        ([10, 20], [2, 20], "problem", "Every design misses its target."),
        ([1.49, 1.51], [5, 20], "unsettled", "missed in 1 and too close to call in 1"),
        ([0, 1.3], [1, 20], "watch", "met in 1 and missed in 1"),
        ([0, 3.5], [1, 20], "fine", ""),
    ],
)
def test_a_sweep_calls_a_cards_figure_fine_only_where_it_is_on_target(tips, wanted, counts, severity, words):
    done = sweep(tips.set({"targets.counters.played.tip": wanted}), {"cards.tip.count": counts}, **PLAIN)
    finding = about(page_of(done).findings, "counters.played.tip", words)
    assert finding.to_json()["severity"] == severity
    assert "“Played” for Tip" in finding.text
    assert any(line.split()[:1] == [severity] and finding.text.strip() in line for line in sweep_lines(done))


def test_a_sweeps_row_names_its_unsettled_targets_beside_the_missed(tips):
    targets = {"targets.counters.played.tip": [10, 20], "targets.counters.played.bonus": [1.49, 1.51]}
    done = sweep(tips.set(targets), {"edge": [0]}, **PLAIN)
    (row,) = blocks(page_of(done), Table)["Every design"].rows
    assert row[-1].startswith("missed: Tip: Played; too close to call: Bonus: Played")
    said = "missed: counters.played.tip; too close to call: counters.played.bonus"
    assert any(said in line for line in sweep_lines(done))


def test_a_sweep_shows_a_target_that_only_a_later_player_count_has(tips):
    done = sweep(tips.set({"targets.3_players.turns.mean": [10, 20]}), {"players": [2, 3]}, **PLAIN)
    assert about(page_of(done).findings, "turns.mean").severity == "problem"


def test_a_comparison_does_not_call_an_unchanged_figure_fine_while_it_misses_its_target(tips):
    done = compare(tips.set({"targets.rounds.mean": [10, 20], "targets.turns.p50": [9, 12]}), vs={"edge": 1}, **PLAIN)
    assert about(page_of(done).findings, "turns.p50", "B misses the target of 9 to 12").severity == "problem"
    assert about(page_of(done).findings, "rounds.mean", "B misses the target of 10 to 20").severity == "problem"


def test_on_a_sweeps_page_a_point_is_only_ever_a_share_of_games(tips):
    done = sweep(tips, {"players": [2, 3, 9], "edge": [0, 9]}, **PLAIN)
    page = page_of(done)
    own = replace(page, sections=[section for section in page.sections if section.name != "assumptions"])
    text = "\n".join([as_markdown(own, "charts")[0], *sweep_lines(done), *done.warnings]).lower()
    assert "6 designs" in text
    for phrase in ("of 6 points", "points, 800", "points went", "every point", "no point", "the points", "all points"):
        assert phrase not in text


def test_run_and_compare_call_a_counter_by_its_description():
    study = load_study(RACE, {"games": 5})
    meanings = [counter.meaning for counter in study.game.counters.values() if not counter.shape]
    done = compare(study, vs={"cards.hop.count": 9}, **PLAIN)
    printed = "\n".join(result_lines(done.a))
    listed = [row[0] for row in blocks(page_of(done), Table)["All other figures"].rows]
    assert meanings
    assert all(meaning in printed and meaning in listed for meaning in meanings)


def test_a_cooperative_page_shows_the_tables_wins_at_each_count():
    with Runner() as runner:
        done = run_survey(runner, load_study(RAFFLE, {"together": True, "goal": 80, "games": 30}), "quick")
    page = page_of(done)
    table = blocks(page, Table)["By number of players"]
    won = [row[table.headings.index("Games won")].order for row in table.rows]
    assert won == [result.value("win_rate.1") for result in done.headline.by_count.values()]
    assert 0 < won[-1] < 1
    assert not [title for title in {**blocks(page, Table), **blocks(page, Chart)} if "seat" in title.lower()]
