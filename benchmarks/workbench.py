"""How soon figures follow an edit in the workbench, whether its page keeps up, and its memory over many edits.

Usage: python benchmarks/workbench.py [EDITS]. It needs Chromium and an idle machine. EDITS is for the memory, and the
default, 720, is an hour's at one every five seconds.
"""

import csv
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil
from side_by_side import heading, importing_numba, row

from tabletune.configs import templates

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from workbench_driver import LAPTOP, Server, Tab, chromium, new_design

GOAL = 0.5  # seconds from an edit to its first figures
TIMED_EDITS = 8
LISTS = {"bots": ["library"]}

# Times, in the page, from Enter in a cell until the figures are marked as old and then as new again.
WATCH = """() => {
    const pane = document.querySelector(".tt-figures");
    let began, wasOld;
    window.waits = [];
    addEventListener("keydown", ({ key }) => key === "Enter" && ([began, wasOld] = [performance.now(), false]), true);
    new MutationObserver(() => {
        wasOld ||= pane.dataset.state === "old";
        if (began && wasOld && ["rough", "final"].includes(pane.dataset.state)) {
            waits.push([(performance.now() - began) / 1000, pane.querySelector(".tt-notice")?.innerText ?? ""]);
            began = null;
        }
    }).observe(pane, { attributeFilter: ["data-state"] });
}"""
# While games run: how late the page's own timers are, and how long the server takes to answer it.
RESPONSE = """async () => {
    const lags = [], trips = [];
    for (let n = 0; n < 40; n++) {
        let began = performance.now();
        await new Promise((resolve) => setTimeout(resolve, 50));
        lags.push(performance.now() - began - 50);
        began = performance.now();
        await fetch("/static/icon.svg", { cache: "no-store" });
        trips.push(performance.now() - began);
    }
    return [lags, trips];
}"""


def with_500_kinds(study):
    path = study.with_name("cards.csv")
    more = 501 - len(path.read_text(encoding="utf-8").splitlines())
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [f"Card {n}", "action", n % 7, 2, "", f"+{n % 3 + 1} cards. +{n % 4 + 1} coins."] for n in range(more)
        )
    return study


def designs(folder):
    """Each with a cell to edit, and what to type there for the nth edit."""
    library = 9, 5, lambda n: f"+{2 + n % 3} cards. +{1 + n} coins."
    yield "deck-builder", new_design(folder / "plain", "deck-builder", **LISTS), library
    yield "with 500 kinds of card", with_500_kinds(new_design(folder / "large", "deck-builder", **LISTS)), library
    yield "the race", new_design(folder / "race", "shapes-and-colors"), (2, 1, lambda n: str(8 + n))
    yield "the maze", new_design(folder / "maze", "stacking-maze"), (2, 2, lambda n: str(2 + n))
    learner = {"bots": ["learner"], "bot.learner.games": 10_000, "games": 2000}
    yield "deck-builder, with the learner", new_design(folder / "learner", "deck-builder", **learner), library


def time_edits(browser, home, name, study, cell):
    line, column, text = cell
    with Server(home, study) as server:
        tab = Tab(browser.new_context(viewport=LAPTOP), server.address)
        tab.state_is("final")  # so the cache is warm
        tab.page.evaluate(WATCH)
        for n in range(TIMED_EDITS):
            tab.type_cell(line, column, text(n))
            tab.page.wait_for_function(f"waits.length > {n}")
            tab.page.wait_for_timeout(700)  # the next edit comes while this one's games are running
        lags, trips = (quantiles(times, n=20)[-1] for times in tab.page.evaluate(RESPONSE))
        waits, notes = zip(*tab.page.evaluate("waits"), strict=True)
        tab.page.context.close()
    marked = ", marked as the learner in hand's" if all("in hand" in note for note in notes) else ""
    print(
        f"{name}: first figures in {median(waits):.2f} s ({min(waits):.2f} to {max(waits):.2f}), which is "
        f"{median(waits) / GOAL:.2f} of the goal{marked}. 19 times in 20, the page is under {lags:.0f} ms late, "
        f"and the server answers within {trips:.0f} ms.",
        flush=True,
    )


def first_figures(browser, game):
    with TemporaryDirectory() as folder:
        study, started = new_design(Path(folder) / "design", game), time.perf_counter()
        with Server(folder, study, TABLETUNE_CACHE=str(Path(folder) / "empty")) as server:
            tab = Tab(browser.new_context(viewport=LAPTOP), server.address)
            tab.state_is("rough")
            seconds = time.perf_counter() - started
            tab.page.context.close()
    return seconds


def time_an_empty_cache(browser):
    heading("Seconds to first figures on an empty cache, beside `import numba`")
    for name, games in (
        ("The templates, once each", templates()),
        ("The race", ["shapes-and-colors"] * 3),
        ("The maze", ["stacking-maze"] * 3),
    ):
        row(name, [(first_figures(browser, game), importing_numba()) for game in games], "10")


def weigh_edits(browser, home, edits):
    """Cells, texts and rules in turn. Each makes a design that was not seen before."""
    with Server(home, new_design(home / "long", "deck-builder", **LISTS, games=400)) as server:
        tab = Tab(browser.new_context(viewport=LAPTOP), server.address)
        tools, samples = tab.page.context.new_cdp_session(tab.page), []
        for n in range(edits):
            if n % 6 == 5:
                tab.pane("Rules")
                tab.retype_line("> Points cards", f"> Points cards win the game. This is edit {n}.")
                tab.pane("Cards")
            else:
                tab.type_cell(*((9, 5, f"+3 cards. +{n} coins.") if n % 2 else (10, 3, str(11 + n))))
            tab.page.wait_for_timeout(100)
            tab.state_is("final")
            if n % max(1, edits // 48) == 0:
                tools.send("HeapProfiler.collectGarbage")
                sizes = (
                    psutil.Process(server.process.pid).memory_info().rss,
                    sum(w.memory_info().rss for w in server.workers),
                )
                samples.append((*sizes, tools.send("Runtime.getHeapUsage")["usedSize"]))
        tab.page.context.close()
    third = len(samples) // 3
    for name, sizes in zip(("server", "worker", "page"), zip(*samples, strict=True), strict=True):
        middle, last = max(sizes[third : 2 * third]) / 2**20, max(sizes[2 * third :]) / 2**20
        print(
            f"Memory of the {name} over {edits} edits: {last:.0f} MB in the last third, "
            f"{last / middle:.2f} of the middle third's."
        )


def main():
    with TemporaryDirectory() as folder, chromium() as browser:
        home = Path(folder)
        for name, study, cell in designs(home):
            time_edits(browser, home, name, study, cell)
        time_an_empty_cache(browser)
        weigh_edits(browser, home, int(sys.argv[1]) if sys.argv[1:] else 720)


if __name__ == "__main__":
    main()
