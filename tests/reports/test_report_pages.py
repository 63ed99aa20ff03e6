"""Every kind of page, opened in Chromium on a phone's screen."""

import base64
import csv
import io
import os
import re
import shutil
from contextlib import contextmanager
from itertools import combinations

import pytest
from engine_toys import TOYS
from fix_helpers import STALL
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from report_helpers import AWKWARD_NAMES, MAZE, NO_EXPLOITER, RACE, RAFFLE, write_deck

from tabletune.analysis import compare, load_study, replay, run, sweep, tune
from tabletune.analysis.experiments.survey import run_survey
from tabletune.analysis.runner.runner import Runner
from tabletune.reports import write_replay, write_report
from tabletune.reports.publishing import page_of
from tabletune.reports.render.rendering import as_html

pytestmark = pytest.mark.slow

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = 320

# Lays a chart out in the page, and gives its size and each of its texts with the box around it.
CHART_TEXTS = """image => {
    const holder = document.body.appendChild(document.createElement("div"));
    const source = new TextDecoder().decode(Uint8Array.from(atob(image.src.split(",")[1]), c => c.charCodeAt(0)));
    const svg = holder.appendChild(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map(text => {
        const { left, top, right, bottom } = text.getBoundingClientRect();
        return [text.textContent, left - frame.x, top - frame.y, right - frame.x, bottom - frame.y];
    });
    holder.remove();
    return [frame.width, frame.height, texts];
}"""
OVERFLOWING_HEADINGS = """[...document.querySelectorAll("th button")]
    .filter(heading => heading.scrollWidth > heading.clientWidth + 1).map(heading => heading.textContent)"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, so pages were not opened.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@contextmanager
def opened(browser, path):
    """The page, which must ask for nothing but local files and log no error while it is open."""
    page, trouble = browser.new_page(viewport={"width": PHONE, "height": 800}), []
    page.route(re.compile("^(?!file:)"), lambda route: (trouble.append(route.request.url), route.abort()))
    page.on("console", lambda message: message.type in ("error", "warning") and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(folded => folded.open = true)")
    yield page
    page.close()
    assert not trouble


def assert_legible(image):
    title = image.get_attribute("alt")
    assert len(title) > 20
    assert image.evaluate("image => image.naturalWidth") > 0, title
    width, height, texts = image.evaluate(CHART_TEXTS)
    # A text's box has room for accents above and below, which neighbours may share.
    slack = 3
    for text, left, top, right, bottom in texts:
        assert min(left, top, width - right, height - bottom) > -slack, (title, text)
    for a, b in combinations(texts, 2):
        across, down = (min(a[n + 2], b[n + 2]) - max(a[n], b[n]) for n in (1, 2))
        assert min(across, down) <= slack, (title, a[0], b[0])


def assert_sound(browser, path):
    assert path.stat().st_size < 5_000_000
    with opened(browser, path) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        assert not page.evaluate(
            "[...document.querySelectorAll('[src]')].filter(e => !e.src.startsWith('data:')).length"
        )
        assert not re.search(r"\b(nan|inf|None)\b(?! of)", page.inner_text("body"))
        for link in page.eval_on_selector_all("a[href^='#']", "links => links.map(link => link.hash.slice(1))"):
            assert page.evaluate("id => !!document.getElementById(id)", link)
        assert not page.evaluate(OVERFLOWING_HEADINGS)
        assert page.locator("a[download]").count() == page.locator("figure, table").count()
        for image in page.locator("figure img").all():
            assert_legible(image)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    amounts = dict(zip(AWKWARD_NAMES, [90, 4, 3, 2, 2, -2, -3, 3, 0], strict=True))
    return load_study(RACE, {"deck.file": write_deck(tmp_path_factory.mktemp("deck") / "deck.csv", amounts)})


@pytest.fixture(scope="module")
def pages(tmp_path_factory, awkward):
    folder = tmp_path_factory.mktemp("pages")
    write_report([awkward, MAZE], folder, effort="quick", games=600)
    write_replay(replay(MAZE, 3), folder / "replay.html")
    swept = sweep("pig", {"komi": "0..6:2", "goal": [20, 40]}, games=200)
    changed = compare(awkward, vs={"cards._joker.count": 9, "cards.pay_$5_or_$10.count": 9}, games=200)
    wanted = {"goal": 30, "tune.komi": "0..8", "targets.seat_gap": [0, 0.08]}
    tuned = tune(load_study("pig", wanted), budget=60_000, out=folder / "tuned")
    long_key = sweep(
        RAFFLE,
        {"cards.ticket_1.gift": [1, 2], "bot.bold.without": ["Ticket 1"], "max_turn_steps": [50]},
        games=20,
        jit=False,
    )
    subjects = {
        "long keys": long_key,
        "sweep": swept,
        "comparison": changed,
        "tuning": tuned,
        "stored": run("pig", games=200),
    }
    made = {kind: write_report(subject, folder / kind).path for kind, subject in subjects.items()}
    return made | {kind: folder / f"{kind}.html" for kind in ("index", RACE, MAZE, "replay")}


@pytest.mark.parametrize(
    "kind", ["index", RACE, MAZE, "replay", "sweep", "long keys", "comparison", "tuning", "stored"]
)
def test_a_page_works_offline_on_a_phone_and_no_chart_has_text_overlapping_or_cut_off(browser, pages, kind):
    assert_sound(browser, pages[kind])


@pytest.mark.parametrize(
    "case",
    [
        pytest.param("100 long names", marks=pytest.mark.trial),
        "one player",
        "no game finishes",
        "one game",
        pytest.param("deep maze", marks=pytest.mark.trial),
    ],
)
def test_unusual_designs_make_sound_pages(browser, tmp_path, case):
    names = {f"The Exceedingly Long Name of the Wandering Card, number {n}": n % 21 - 8 for n in range(99)}
    deck = write_deck(tmp_path / "deck.csv", names | {"龍" * 30: 60})
    game, settings, effort = {
        "100 long names": (RACE, {"deck.file": deck, "games": 200}, "quick"),
        "one player": (RAFFLE, {"players": 1, "games": 200}, "quick"),
        "no game finishes": (MAZE, {"max_rounds": 1, "games": 50}, "standard"),
        "one game": (RACE, {"games": 1}, "quick"),
        "deep maze": (MAZE, {"games": 40, "bot.search.playouts": 1, **NO_EXPLOITER}, "deep"),
    }[case]
    assert_sound(browser, write_report(load_study(game, settings), tmp_path, effort=effort).path)


def test_the_index_leads_to_each_report_and_back(browser, pages):
    with opened(browser, pages["index"]) as page:
        for number, title in enumerate(["Shapes and Colors", "The Stacking Maze"]):
            page.get_by_text("Read the whole report").nth(number).click()
            assert page.inner_text("h1") == title
            page.get_by_text("All reports").click()
            assert page.inner_text("h1") == "Balance reports"


def test_each_verdict_on_the_index_leads_to_its_section(browser, pages):
    with opened(browser, pages["index"]) as page:
        verdicts = page.locator(".verdict")
        assert verdicts.count() == page.locator(".verdict a").count() == 8
        for number in (1, 4):
            lead = verdicts.nth(number).locator("strong").inner_text()
            verdicts.nth(number).click(position={"x": 20, "y": 10})
            page.wait_for_url("**/*.html#*")
            assert lead in page.inner_text(":target")
            page.go_back()


def test_after_back_the_replays_menu_names_the_game_on_the_board(browser, pages):
    with opened(browser, pages[RACE]) as page:
        page.locator(".viewer select").select_option(index=2)
        page.get_by_label("Next step").click()
        page.get_by_text("All reports").click()
        page.wait_for_url("**/index.html")
        page.go_back()
        count = page.locator(".viewer output").inner_text()
        assert count.startswith(f"Step {int(page.locator('.viewer input').input_value()) + 1} of")
        named = page.locator(".viewer option:checked").inner_text()
        games = page.locator(".viewer script").evaluate("data => JSON.parse(data.textContent).games")
        assert count.endswith(f" of {next(len(game['steps']) for game in games if game['name'] == named)}")


def test_a_report_opens_with_a_few_things_to_act_on_and_then_its_cards(browser, tmp_path):
    planted = {"visits": 40, "bonus": 30, "wares.apple.price": 3, "wares.drum.price": 90}
    targets = {
        "minutes.p50": [8, 20],
        "seat_gap": [0, 0.1],
        "counters.bought.basket": [0, 15],
        "counters.bought.candle": [0, 15],
    }
    bots = {"bots": ["sensible"], "bot.search.playouts": 1, "bot.learner.games": 100}
    path = write_report(
        load_study(STALL, {**planted, **bots, "targets": targets, **NO_EXPLOITER}), tmp_path, games=2000
    ).path
    assert_sound(browser, path)
    with opened(browser, path) as page:
        sections = page.eval_on_selector_all("main > section", "sections => sections.map(section => section.id)")
        assert sections[:3] == ["verdicts", "card-table", "other-verdicts"]
        top = page.locator("#verdicts .verdict")
        assert top.count() == page.locator("#verdicts .problem").count() == 5
        assert "1 more problem" in page.inner_text("#verdicts")
        assert page.locator("#other-verdicts .problem").count() == 1
        # Three are searched for, and fewer visits mend the other two as well.
        assert page.locator("#verdicts .fix").count() == 5
        fix = top.filter(has_text="The game runs too long.").first.locator(".fix")
        assert re.match(r"Fix: Change visits from 40 to 1\d\.", fix.inner_text())
        assert re.fullmatch(r"--set visits=1\d", fix.locator("code").first.inner_text())

        table = page.locator("#card-table table")
        headings = ["Name", "Text", "Price", "Fair price", "Bought a game", "Worth"]
        assert table.locator("th").all_inner_texts() == headings
        names = table.locator("td:first-child")
        order = ["Apple", "Basket", "Candle", "Drum"]
        for heading in ("Price", "Fair price"):
            table.get_by_role("button", name=f"Sort by {heading}").click()
            assert names.all_inner_texts() == order
            table.get_by_role("button", name=f"Sort by {heading}").click()
            assert names.all_inner_texts() == order[::-1]
        assert "a must-buy today" in table.locator("tr", has_text="Apple").inner_text()


def test_markdown_has_the_fixes_and_the_table_of_cards(tmp_path):
    study = load_study(STALL, {"visits": 40, "bots": ["sensible"]})
    report = write_report(study, tmp_path, effort="quick", games=300, format="md")
    top, cards, _ = re.split("## The wares|## Other verdicts", report.path.read_text(encoding="utf-8"))
    assert "## What to act on" in top
    assert f"**Fix: {report.findings[0].fix.lead}**" in top
    assert f"add {report.findings[0].fix.flags} to" in top
    assert "| Name | Text | Price | Bought a game | Worth |" in cards
    assert [card["name"] for card in report.to_json()["cards"]] == ["Apple", "Basket", "Candle", "Drum"]


def test_a_table_sorts_by_its_figures_both_ways(browser, pages):
    with opened(browser, pages[RACE]) as page:
        table = page.locator("#items table")

        def worths():
            texts = table.locator("td:nth-child(2)").all_inner_texts()
            return [float(text.split()[0].replace("−", "-")) for text in texts]

        falling = worths()
        assert min(falling) < 0 < max(falling)
        table.get_by_role("button", name="Sort by Worth").click()
        assert worths() == falling[::-1]
        table.get_by_role("button", name="Sort by Worth").click()
        assert worths() == falling


@pytest.mark.parametrize("kind", [RACE, MAZE, "replay"])
def test_each_replay_steps_to_its_end(browser, pages, kind):
    with opened(browser, pages[kind]) as page:
        viewer = page.locator(".viewer")
        count, board = viewer.locator("output"), viewer.locator("svg")
        games = viewer.locator("option").count()
        assert games >= (1 if kind == "replay" else 4)
        for game in range(games):
            viewer.locator("select").select_option(index=game)
            steps, start = int(count.inner_text().split()[-1]), board.inner_html()
            viewer.get_by_label("Next step").click()
            page.keyboard.press("ArrowRight")
            page.keyboard.press("ArrowRight")
            page.keyboard.press("ArrowLeft")
            assert count.inner_text() == f"Step 3 of {steps}"
            if game == 0:
                viewer.get_by_label("Next step").evaluate("(next, n) => { while (n--) next.click(); }", steps)
            else:
                viewer.get_by_label("Last step").click()
            assert count.inner_text() == f"Step {steps} of {steps}"
            assert re.match(r"(Seat \d wins|Stopped unfinished) after", viewer.locator("li").last.inner_text())
            assert board.inner_html() != start
            viewer.get_by_label("First step").click()
            assert board.inner_html() == start


def names_in_csv(data):
    """As a spreadsheet shows them: an apostrophe marks text, and no cell may begin a formula."""
    names = [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))]
    assert not [name for name in names if name.startswith("=")]
    return {name.removeprefix("'") for name in names}


def test_names_come_through_tables_verdicts_charts_data_and_replays_as_typed(browser, pages):
    with opened(browser, pages[RACE]) as page:
        assert set(page.locator("#items td:first-child").all_inner_texts()) == set(AWKWARD_NAMES)
        assert page.locator("#verdicts strong").first.inner_text() == "<b> is too strong."
        chart = page.locator("#items figure").first
        assert set(AWKWARD_NAMES) <= {text for text, *_ in chart.locator("img").evaluate(CHART_TEXTS)[2]}
        assert all(name in chart.locator("img").get_attribute("alt") for name in AWKWARD_NAMES)
        assert set(AWKWARD_NAMES) <= names_in_csv(
            base64.b64decode(chart.locator("a").get_attribute("href").split(",")[1])
        )
        for section in ("sheets", "items"):
            data = page.locator(f"#{section} h3 a").get_attribute("href").split(",")[1]
            assert set(AWKWARD_NAMES) <= names_in_csv(base64.b64decode(data))
        files = page.eval_on_selector_all("a[download]", "links => links.map(link => link.download)")
        assert all(re.fullmatch(r"\w[\w.-]*\.csv", name) for name in files)

        told = ""
        for index in range(page.locator(".viewer option").count()):
            page.locator(".viewer select").select_option(index=index)
            told += page.locator(".viewer").evaluate(
                """viewer => [...Array(Number(viewer.querySelector("input").max))].map(() => {
                    viewer.querySelector("[data-go=next]").click();
                    return viewer.querySelector("ul").textContent;
                }).join()"""
            )
        assert all(f"draws {name}" in told for name in AWKWARD_NAMES)


def test_names_come_through_markdown_as_typed_and_its_files_stay_in_the_folder(browser, awkward, tmp_path):
    path = write_report(awkward, tmp_path / "md", effort="quick", games=600, format="md").path
    shown = path.with_name("shown.html")
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(path.read_text(encoding="utf-8"))
    shown.write_text(f'<meta charset="utf-8">{html}', encoding="utf-8")
    with opened(browser, shown) as page:
        assert set(AWKWARD_NAMES) <= set(page.locator("td:first-child").all_inner_texts())
        assert "Problem: <b> is too strong." in page.locator("strong").all_inner_texts()
        widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
        assert len(widths) > 10
        assert all(widths)
    (worths,) = path.parent.glob("index-charts/*worth-to-a-player.csv")
    assert set(AWKWARD_NAMES) <= names_in_csv(worths.read_bytes())
    assert {file.parent for file in tmp_path.rglob("*.*")} == {
        path.parent / name for name in ("", "index-charts", ".tabletune")
    }


def test_the_maze_shows_its_economy_and_heat_maps(browser, pages):
    result = run(MAZE, games=600)
    with opened(browser, pages[MAZE]) as page:
        assert page.inner_text("#counters h2") == "The economy"
        cells = page.locator("#counters tr", has_text="Move 3").locator("td[data-order]")
        shown = [float(cell.get_attribute("data-order")) for cell in cells.all()]
        counted = ["stocked", "bought", "price_paid", "rounds_on_shelf", "used"]
        assert shown == pytest.approx([result.value(f"counters.{name}.move_3") for name in counted])

        # The figure written in a space of the map is that space's own: it lies under its letter, beside its number.
        texts = page.locator("#maps img").first.evaluate(CHART_TEXTS)[2]
        middles = [(text, (left + right) / 2, (top + bottom) / 2) for text, left, top, right, bottom in texts]
        x = next(x for text, x, _ in middles if text == "C")
        y = next(y for text, _, y in middles if text == "2")
        nearest = min(middles, key=lambda middle: abs(middle[1] - x) + abs(middle[2] - y))
        assert float(nearest[0]) == pytest.approx(result.value("counters.built.c2"), abs=0.0051)


def test_a_page_with_playtests_pairs_and_ways_to_win_is_sound(browser, tmp_path):
    (tmp_path / "plays.csv").write_text("players,minutes,rounds,winner\n" + "2,9,6,1\n2,12,6,2\n" * 4, encoding="utf-8")
    settings = {"cards.bat.count": 6, "cards.ball.count": 4, "bots": ["learner"], "bot.learner.games": 8000}
    study = load_study(TOYS / "fete", settings | NO_EXPLOITER | {"playtests.file": str(tmp_path / "plays.csv")})
    with Runner() as runner:
        page = page_of(run_survey(runner, study.set({"games": 2000}), "standard"))
    (path := tmp_path / "index.html").write_text(as_html(page), encoding="utf-8")
    assert_sound(browser, path)
    with opened(browser, path) as shown:
        assert all(shown.locator(f"#{name}").count() for name in ("playtests", "experience", "pairs", "ways"))
