"""What workers answer, without a browser."""

import asyncio
import csv
import io
import pickle

import openpyxl
import psutil
import pytest
from workbench_driver import new_design

from tabletune.analysis import load_study, run
from tabletune.analysis.tuning.cell_edits import Edits
from tabletune.analysis.tuning.edit_xlsx import edit_xlsx
from tabletune.reports import write_report
from tabletune.workbench import jobs
from tabletune.workbench.answers import Figures, Findings, Rewritten, Table
from tabletune.workbench.files.draft import Draft
from tabletune.workbench.files.settings import with_keys
from tabletune.workbench.files.sheets import tabs_of
from tabletune.workbench.state.bench import Bench
from tabletune.workbench.worker import applying, measuring, reporting, seating
from tabletune.workbench.worker.link import Link

pytestmark = pytest.mark.slow


def answers(handler, job, kind):
    """Those of one kind, from a job that is done in this process."""
    pipe = io.BytesIO()
    link = Link(pipe)
    link.job = 1
    handler(job, link)
    size, found = pipe.tell(), []
    pipe.seek(0)
    while pipe.tell() < size:
        found.append(pickle.load(pipe)[1])
    return [answer for answer in found if isinstance(answer, kind)]


def is_as_run(figures, study):
    result = run(study, games=figures.games)
    return all(one.estimate == result[one.metric] for one in (*figures.headline, *figures.seats))


def test_no_figures_pass_for_those_of_a_later_edit(duel):
    """Edits come at every stage of the work on the one before, and whatever is shown as current is checked."""
    shown = []

    async def edit_in_haste():
        bench = Bench(duel)

        def look():
            if bench.is_fresh:
                shown.append((bench.design, bench.figures))

        bench.listeners[look] = "test"
        for step, health in enumerate(range(8, 20)):
            bench.set_keys({"rules.health": health})
            assert not bench.is_fresh
            await asyncio.sleep(step % 3 * 0.1)
            while step % 4 == 3 and not (bench.is_fresh and bench.figures.is_final):
                await asyncio.sleep(0.02)
        bench.close()

    asyncio.run(asyncio.wait_for(edit_in_haste(), 600))
    checked = {(design.text("rules.md").partition("{health = ")[2][:2], f.games): f for design, f in shown}
    assert len(checked) >= 6
    for (health, _), figures in checked.items():
        assert is_as_run(figures, load_study(duel, {"rules.health": int(health.strip("}"))}))


def test_an_uncompiled_game_gives_figures_before_it_is_compiled(duel, monkeypatch):
    class Compiling(Exception):
        pass

    class Uncompiled:
        needs_compiling = True

    def wait_for(kernel, link):
        raise Compiling

    told = []
    monkeypatch.setattr(measuring, "kernel_of", lambda study: Uncompiled)
    monkeypatch.setattr(measuring, "wait_for", wait_for)
    monkeypatch.setattr(measuring, "_PLAIN_SECONDS", 0.5)
    monkeypatch.setattr(Link, "send", lambda link, answer: told.append(answer))
    with pytest.raises(Compiling):
        answers(measuring.measure, jobs.Measure(Draft(duel).snapshot), Figures)
    assert is_as_run([answer for answer in told if isinstance(answer, Figures)][-1], duel)


@pytest.mark.trial
def test_findings_are_the_reports(tmp_path):
    study = new_design(tmp_path / "game", "duel", bots=["steady"], games=200, **{"targets.rounds.mean": [5, 7]})
    found = answers(reporting.examine, jobs.Examine(Draft(study).snapshot), Findings)[-1]
    report = write_report(study, tmp_path / "report", effort="quick").findings
    assert [f"{one.lead} {one.evidence}".strip() for one in found.verdicts] == [one.text.strip() for one in report]
    fix = found.verdicts[0].remedy
    assert " ".join(filter(None, [fix.lead, fix.evidence, fix.caution])) == report[0].fix.text
    assert fix.changes == report[0].fix.set != {}


def test_the_learner_in_hand_plays_first_and_says_so_and_then_the_commands_own(tmp_path):
    draft = Draft(new_design(tmp_path, "pig", games=300, bots=["learner"], bot__learner__games=4000))
    untrained = answers(measuring.measure, jobs.Measure(draft.snapshot), Figures)
    assert "not trained yet" in untrained[0].stand_in

    draft.edit(with_keys(draft.snapshot, {"goal": 60}))
    draft.save("")
    told = answers(measuring.measure, jobs.Measure(draft.snapshot), Figures)
    assert "learner in hand" in told[0].stand_in
    assert not any(one.is_final for one in told if one.stand_in)
    assert told[-1].is_final and is_as_run(told[-1], tmp_path)
    assert not is_as_run([one for one in told if one.stand_in][-1], tmp_path)


def test_the_learners_advice_is_what_it_does_in_that_seat(tmp_path):
    design = Draft(new_design(tmp_path, "pig", bots=["learner"], bot__learner__games=4000)).snapshot
    advised = set()
    frames = [answers(seating.sit, jobs.Sit(design, 3, step), Table)[-1] for step in range(31)]
    holds = [sum("holds" in text for _, text in frame.events) for frame in frames]
    for step in [0, 5, *(step for step in range(30) if holds[step + 1] > holds[step])][:5]:
        before, after = frames[step : step + 2]
        seated = jobs.Sit(design, 3, step, before.deciding, with_hint=True)
        hint = answers(seating.sit, seated, Table)[-1].hint
        followed = answers(seating.sit, jobs.Sit(design, 3, step, before.deciding, (hint,)), Table)[-1]
        assert followed.events[: len(after.events)] == after.events
        advised.add(hint)
    assert len(advised) > 1


def test_a_drawn_board_leaves_out_what_the_seat_is_seeking(tmp_path):
    design = Draft(new_design(tmp_path, "stacking-maze")).snapshot
    onlooker = answers(seating.sit, jobs.Sit(design, 0, 2), Table)[-1]  # once each has hidden the other's keys
    seated = answers(seating.sit, jobs.Sit(design, 0, 2, onlooker.deciding), Table)[-1]
    hidden = set(onlooker.picture) - set(seated.picture)
    assert set(seated.picture) < set(onlooker.picture)
    assert sum(mark.kind == "disc" for mark in hidden) == 3


def test_a_change_that_is_applied_leaves_no_formula_with_its_old_value(tmp_path):
    study = new_design(tmp_path, "duel", bots=["steady"], deck__file="cards.xlsx")
    book = openpyxl.Workbook()
    for row in csv.reader((tmp_path / "cards.csv").read_text(encoding="utf-8").splitlines()):
        book.active.append(row)
    book.active["D3"], book.calculation.fullCalcOnLoad = "=D2", False  # Brace costs what Jab does
    book.save(file := io.BytesIO())
    tab = tabs_of(file.getvalue(), "cards.xlsx")[0]
    (tmp_path / "cards.xlsx").write_bytes(edit_xlsx(file.getvalue(), "", tab, Edits(totals={(3, 3): 1})).data)

    (done,) = answers(applying.rewrite, jobs.Rewrite(Draft(study).snapshot, {"cards.jab.cost": 2}), Rewritten)
    cells = tabs_of(done.files["cards.xlsx"], "cards.xlsx")[0].cells
    assert (cells[2][3], cells[3][3]) == (2, "=D2")


@pytest.mark.trial
def test_a_worker_that_has_seen_many_rules_is_replaced_and_no_edit_goes_unanswered(duel):
    def workers():
        return {child.pid for child in psutil.Process().children() if child.status() != "zombie"} - others

    others, seen = {child.pid for child in psutil.Process().children()}, set()

    async def edit_and_wait():
        bench = Bench(duel)
        for health in range(5, 35):
            bench.set_keys({"rules.health": health, "games": 30})
            while bench.live.is_running:
                await asyncio.sleep(0.02)
            assert bench.is_fresh and bench.figures.is_final
            seen.update(workers())
        assert len(seen) == 2 and len(workers()) == 1
        bench.close()

    asyncio.run(asyncio.wait_for(edit_and_wait(), 600))
