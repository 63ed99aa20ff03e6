"""Each screen's main path, in Chromium."""

import re

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from playwright.sync_api import expect
from workbench_driver import new_design

from tabletune.analysis import compare, load_study, run, sweep
from tabletune.analysis.commands.play import Match
from tabletune.configs import TEMPLATES
from tabletune.reports.words import brief

pytestmark = pytest.mark.slow

JAB, SLEDGE = 2, 6  # rows of the duel's sheet
COST, TEXT = 3, 5
MARKUP = '<img src=x onerror="window.hacked=1">'


def words(result, metric):
    return brief(result[metric], metric, short=True)


def own_workbook(path):
    """The duel's cards as a designer might keep them: under a title, with their own headers, notes and a chart."""
    book = openpyxl.Workbook()
    book.active.title = "Ideas"
    book.active.append(["Try a dragon"])
    tab = book.create_sheet("Deck")
    tab.append(["My duel"])
    tab.append(["Card", "Faction", "Type", "Price", "Qty", "Ability", "Artist"])
    for row in load_study("duel").tables["cards"][0].rows:
        text = "Wallop for 7." if row["name"] == "Sledge" else row["text"]
        tab.append([row["name"], row["faction"], row["kind"], row["cost"], row["count"], text, "Ann"])
    tab["A3"].font = Font(bold=True, color="FF0000")
    chart = BarChart()
    chart.add_data(Reference(tab, 4, 3, 4, 16))
    tab.add_chart(chart, "J2")
    book.save(path)
    return path


def test_a_newcomer_brings_a_workbook_mends_its_worst_problem_and_leaves_with_a_report(server, open_tab, tmp_path):
    tab = open_tab(server.address)
    tab.drop(own_workbook(tmp_path / "My duel.xlsx"))
    tab.sees("read as text")
    tab.click("Create")
    tab.sees("Sledge: its text is not understood")
    tab.click("Show")
    expect(tab.page.locator(".tt-fault")).to_have_text("Wallop")

    tab.pane("Study file")  # to keep the test short, and give the design a problem
    tab.retype_line('bots = ["learner"]', 'bots = ["steady"]\ngames = 300\ntargets.rounds.mean = [5, 7]')
    tab.pane("Cards")
    tab.type_cell(SLEDGE + 1, TEXT, "Deal 7 damage.")
    tab.state_is("final")
    tab.go("Findings")
    tab.sees("The worst come first")
    worst = tab.page.locator(".tt-verdict").first
    expect(worst).to_contain_text(re.compile("Problem.*length in rounds"))
    health = int(re.search(r"rules.health from 30 to (\d+)", worst.inner_text())[1])
    tab.click("Apply")
    expect(tab.page.locator(".tt-verdict.fine", has_text="length in rounds")).to_be_visible()
    with tab.page.expect_download() as download:
        tab.click("Download the report")
    report = download.value.path().read_text(encoding="utf-8")
    assert "length in rounds" in report and "misses its target" not in report and str(server.home) not in report

    tab.go("Play")
    tab.click("Play as seat 1")
    tab.sees(f"health {health}")
    tab.save("Mended")

    folder = server.home / "designs" / "My-duel"
    book = openpyxl.load_workbook(folder / "My duel.xlsx")
    deck = book["Deck"]
    assert (deck["F7"].value, deck["G7"].value, deck["A3"].font.bold) == ("Deal 7 damage.", "Ann", True)
    assert book["Ideas"]["A1"].value == "Try a dragon" and len(deck._charts) == 1
    assert run(folder)["rounds.mean"].high < 7


def test_design_gives_the_figures_that_the_commands_give(address_of, open_tab, duel):
    tab = open_tab(address_of(duel))
    tab.state_is("final")
    before = load_study(duel)
    result = run(before, worth=["jab"])
    for metric in ("minutes.mean", "seat_gap", "roles.smith"):
        expect(tab.figure(metric)).to_have_text(words(result, metric))
    expect(tab.cell(JAB, "worth")).to_have_text(brief(result["worth.jab"], "worth.jab", True, True).split()[0])

    tab.type_cell(SLEDGE, TEXT, "Deal 12 damage.")
    expected = compare(before, vs={"cards.sledge.n1": 12})
    change = brief(expected.difference["roles.smith"], "roles.smith", change=True, short=True)
    tab.sees(f"{change}, from {words(result, 'roles.smith')}")
    tab.state_is("final")
    expect(tab.figure("roles.smith")).to_have_text(words(expected.b, "roles.smith"))

    # A bad cell is marked, and the last good figures stay.
    tab.type_cell(JAB, COST, "lots")
    tab.state_is("refused")
    expect(tab.cell(JAB, COST)).to_have_class(re.compile("tt-bad"))
    expect(tab.figure("roles.smith")).to_have_text(words(expected.b, "roles.smith"))
    tab.page.keyboard.press("Control+z")
    expect(tab.cell(JAB, COST)).to_have_text("1")

    tab.pane("Rules")
    tab.retype_line("Discard your play area.", "Discard your plaice.")
    expect(tab.page.locator(".tt-fault")).to_have_text("plaice")
    tab.retype_line("Discard your plaice.", "Discard your play area.")
    tab.page.keyboard.type(" Discar")
    tab.sees("Discard a card from your hand.")
    for _ in " Discar":
        tab.page.keyboard.press("Backspace")

    tab.pane("Settings")
    tab.page.locator('[data-key="rules.health"] .q-slider__track-container').focus()
    tab.page.keyboard.press("ArrowRight")
    expect(tab.page.get_by_label("Health", exact=True)).to_have_value("31")
    tab.state_is("final")
    tab.save()
    assert "{health = 31}" in duel.with_name("rules.md").read_text(encoding="utf-8")
    expect(tab.figure("minutes.mean")).to_have_text(words(run(duel), "minutes.mean"))


def test_the_grid_pastes_sorts_and_keeps_markup_and_formulas_as_text(address_of, open_tab, duel):
    tab = open_tab(address_of(duel))
    tab.state_is("final")
    tab.click("Add")
    expect(tab.cell(16, 0).locator("input")).to_be_focused()
    tab.page.keyboard.press("Escape")
    expect(tab.cell(16, 0)).to_be_focused()
    tab.paste(f"{MARKUP}\t\tskill\t0\t3\tGain 1 armor.\r\n=1+1\t\tskill\t9\t3\tGain 2 armor.\r\n")
    expect(tab.cell(16, 0)).to_have_text(MARKUP)
    expect(tab.cell(16, "uses")).to_have_text(re.compile(r"\d"))

    # An edit in a sorted grid goes to the card that it was typed in.
    for _ in range(2):
        tab.page.locator('.ag-header-cell[col-id="c3"]').click()
    expect(tab.page.locator('.ag-row[row-index="0"] [col-id="c0"]')).to_have_text("=1+1")
    tab.cell(17, COST).click()
    tab.page.keyboard.press("Shift+ArrowDown")
    # The grid reports a move of the focus a moment later, so wait to see the range, as a person would.
    expect(tab.page.locator(".ag-cell.tt-chosen")).to_have_count(2)
    tab.paste("4")
    tab.save(MARKUP)
    lines = duel.with_name("cards.csv").read_text(encoding="utf-8").splitlines()
    original = (TEMPLATES / "duel" / "cards.csv").read_text(encoding="utf-8").splitlines()
    assert lines[-1] == "'=1+1,,skill,4,3,Gain 2 armor."
    assert [line for line in lines[:15] if line not in original] == ["Sledge,Smith,attack,4,3,Deal 7 damage."]

    tab.go("History")
    tab.sees(f"{MARKUP} is added")
    assert tab.page.evaluate("window.hacked") is None
    tab.go("Play")
    tab.click("A typical game")
    tab.click("Last step")
    tab.sees(MARKUP)
    assert tab.page.evaluate("window.hacked") is None


@pytest.mark.trial
def test_explore_sweeps_and_tunes_and_history_compares_and_restores(address_of, open_tab, duel):
    rules = duel.with_name("rules.md").read_bytes()
    tab = open_tab(address_of(duel, "explore"))
    tab.choose("What to vary", "Sledge: cost")
    tab.page.get_by_label("Its values").fill("1 to 3")
    tab.click("Play them all")
    tab.sees("3 designs, with 300 of 300 games each")
    for row, point in enumerate(sweep(duel, {"cards.sledge.cost": "1..3"}).points, 1):
        expect(tab.page.locator(".tt-table tr").nth(row)).to_contain_text(words(point.result, "minutes.mean"))
    tab.page.locator('.tt-chart path[d^="M1 0A"]').filter(visible=True).first.click()
    tab.sees("Applied to your draft")
    tab.save("A cheap Sledge")
    assert "Sledge,Smith,attack,1,3" in duel.with_name("cards.csv").read_text(encoding="utf-8")

    tab.pane("Meet my targets")
    tab.choose("Add a target", "Average length")
    tab.page.get_by_label("Average length, to").fill("4.5")  # below its other end, so they swap
    tab.page.keyboard.press("Enter")
    tab.click("Remove Gap between the best and worst seat")
    tab.choose("Add something that may change", "Rules: health")
    tab.page.get_by_label("Rules: health, from").fill("12")
    tab.page.keyboard.press("Enter")
    tab.click("Find the smallest change")
    tab.button("Take", exact=False).first.click()
    tab.sees("The design has changed since these were played")
    tab.save("Shorter")
    assert 4.5 < run(duel).value("minutes.mean") < 5 and load_study(duel).values["rules.health"] < 30

    tab.go("History")
    tab.choose("A: before", "Version 1")
    tab.click("Compare")
    tab.sees("300 of 300 games each")
    expect(tab.page.locator('.tt-compared [data-metric="minutes.mean"] .tt-real')).to_contain_text("−")
    tab.page.locator('[data-version="1"]').get_by_role("button", name="Restore").click()
    tab.save()
    assert duel.with_name("rules.md").read_bytes() == rules
    assert duel.with_name("cards.csv").read_bytes() == (TEMPLATES / "duel" / "cards.csv").read_bytes()


def test_play_never_sends_a_hidden_card(address_of, open_tab, tmp_path):
    """A replay tells the test what the other seat holds. Then the page is loaded afresh, from a seat."""
    study = new_design(tmp_path / "duel", "duel", bots=["steady"], games=50, rules__hand=6)
    tab = open_tab(address_of(study, "play"))
    tab.click("Watch")
    tab.sees("Step 0 of")
    theirs = tab.page.locator(".tt-place", has_text="Seat 2").locator(".tt-card .tt-strong").all_inner_texts()
    mine = tab.page.locator(".tt-place", has_text="Seat 1").locator(".tt-card .tt-strong").all_inner_texts()
    hidden = {name.partition(" ×")[0] for name in theirs} - {name.partition(" ×")[0] for name in mine}
    assert hidden
    tab.click("Take over seat 1 from here")
    tab.sees("you are seat 1")

    tab.received.clear()
    sent = tab.page.reload().text()
    tab.sees("6 face down")
    tab.connected()
    sent += "".join(map(str, tab.received))
    assert mine[0].partition(" ×")[0] in sent
    assert [name for name in hidden if name in sent] == []

    match = Match(study, seat=1, game=0)
    first = [option.label.lower() for option in match.options()]
    assert [text.lower() for text in tab.page.locator(".tt-move").all_inner_texts()] == first
    match.take(match.options()[0].action)
    tab.page.locator(".tt-move").first.click()
    tab.sees(match.events[-1].text)
    tab.click("Undo my move")
    expect(tab.button("Undo my move")).to_be_disabled()
    assert [text.lower() for text in tab.page.locator(".tt-move").all_inner_texts()] == first


@pytest.mark.trial
def test_playtests_are_typed_or_brought_in_and_fit_the_clock(address_of, open_tab, duel, tmp_path):
    tab = open_tab(address_of(duel, "playtests"))
    tab.sees("No plays to show yet")
    expect(tab.page.get_by_label("Players")).to_have_value("2")
    tab.page.get_by_label("Minutes", exact=True).fill("half an hour")
    tab.click("Add this play")
    tab.sees('"half an hour" is not a number')
    tab.page.get_by_label("Minutes", exact=True).fill("30")
    tab.click("Add this play")
    (tmp_path / "club.csv").write_text("players,minutes\n2,28\n2,33\n2,31\n", encoding="utf-8")
    tab.drop(tmp_path / "club.csv")
    tab.sees("4 real plays do not agree")
    tab.click("Apply")
    tab.sees("Applied to your draft")
    expect(tab.page.locator(".tt-plays:not(.tt-old) .tt-verdict")).not_to_contain_text("do not agree")
    tab.save()
    assert 27 < run(duel).value("minutes.mean") < 34
