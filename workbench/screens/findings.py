"""Findings: the report's verdicts on the design as it is now, each fix with Apply, and the report to send."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from ...analysis.storage.writing import file_name
from ...reports.words import counted, listing
from .. import jobs
from ..answers import Findings, ReportPage, Verdict
from ..state.bench import Bench
from ..widgets.basics import box, button, command_button, empty, heading, link, notice, plain, progress, select, small
from ..widgets.figures import prose, verdict_row
from ..widgets.following import follow, redraw

_EFFORTS = {"quick": "Quick", "standard": "Standard: up to 10 minutes", "deep": "Deep: 30 minutes or more"}


def findings_screen(bench: Bench) -> None:
    task = bench.findings

    def effort() -> str:
        return str(bench.forms.get("effort", "quick"))

    def examine() -> None:
        task.start(jobs.Examine(bench.design, effort()), "Looking for what is wrong")

    def page() -> ReportPage | None:
        asked = task.asked(ReportPage)
        is_as_close = isinstance(asked, jobs.Examine) and asked.effort == effort()
        return task.answer(ReportPage) if is_as_close and task.is_about(ReportPage, bench.design.key) else None

    def download() -> None:
        client = ui.context.client

        def hand_over() -> None:
            if (ready := page()) and client.id in bench.tabs:
                with client:
                    ui.download.content(ready.html, f"{file_name(bench.title)}-report.html", "text/html")
                if not ready.is_whole:
                    bench.announce("This report has what was found so far. Some fixes or fair prices may be missing.")

        if page():
            hand_over()
            return
        if not task.is_running:
            examine()
        bench.announce("The report will download as soon as it is ready.")
        task.afterwards(hand_over)

    def keep_up(state: tuple[str, str, bool]) -> None:
        """Once the first figures show that the design can be played."""
        asked = task.job
        is_asked = isinstance(asked, jobs.Examine) and (asked.design.key, asked.effort) == state[:2]
        if state[2] and not is_asked:
            examine()
        elif not is_asked:
            task.cancel()

    def set_effort(chosen: str) -> None:
        bench.forms["effort"] = chosen
        bench.changed()

    def offer_more(found: Findings | None) -> None:
        if found and found.effort_for_cards:
            with notice("unsettled"), box("tt-row"):
                ui.label(f"A {found.effort} look does not judge this game's cards one by one.").classes("tt-grow")
                button("Judge the cards too", partial(set_effort, found.effort_for_cards))

    with box("tt-page"):
        with box("tt-page-head"):
            with box("tt-grow"):
                heading("Findings")
                redraw(bench, lambda: _summary(bench), ui.label, "tt-muted tt-summary")
            menu = select(_EFFORTS, "How closely to look", effort(), set_effort).classes("tt-menu")
            button("Download the report", download, "main", "download")
            command_button(bench, lambda: ["report", bench.design.study, "--effort", effort()])
        progress(bench, task)
        progress(bench, bench.applying, cancels=False)
        redraw(bench, lambda: task.was_cut_short or bool(task.problems), partial(_again, examine))
        redraw(bench, lambda: task.answer(Findings) if effort() == "quick" else None, offer_more)
        redraw(bench, lambda: _shown(bench), partial(_verdicts, bench), "tt-stack tt-verdicts")
    follow(bench, effort, menu.set_value)
    follow(bench, lambda: (bench.design.key, effort(), bench.is_fresh), keep_up)


def _again(examine: Callable[[], None], was_stopped: bool) -> None:
    if not was_stopped:
        return
    with notice("unsettled"), box("tt-row"):
        ui.label("The closer look was stopped.").classes("tt-grow")
        button("Look again", examine)


def _shown(bench: Bench) -> tuple[list[Verdict], str, str]:
    """The verdicts, whether they are "whole", "early" or "old", and their small print."""
    found, figures = bench.findings.answer(Findings), bench.figures
    if found and bench.findings.is_about(Findings, bench.design.key):
        return found.verdicts, "whole", found.how_to_read
    if figures and figures.verdicts and bench.is_fresh:
        return figures.verdicts, "early", ""
    return found.verdicts if found else figures.verdicts if figures else [], "old", ""


def _summary(bench: Bench) -> str:
    verdicts, state, _ = _shown(bench)
    if state != "whole" or not (found := bench.findings.answer(Findings)):
        return {"early": "First verdicts, from the games so far. The cards are not judged yet."}.get(
            state, "These are about an earlier design." if verdicts else "What is wrong, why, and how sure we are."
        )
    problems, watched, unsettled = (
        sum(one.severity == kind for one in verdicts) for kind in ("problem", "watch", "unsettled")
    )
    said = [counted(problems, "problem") if problems else "No sure problem" if unsettled else "No problem"]
    said += [f"{count} {words}" for count, words in ((watched, "to watch"), (unsettled, "unsettled")) if count]
    is_fixing = bench.findings.is_running and not found.has_fixes and problems + watched
    then = "Fixes are being tried. Each shows once it is found." if is_fixing else "The worst come first."
    return f"{listing(said)}. {then}"


def _verdicts(bench: Bench, shown: tuple[list[Verdict], str, str]) -> None:
    verdicts, state, small_print = shown

    def remedy(verdict: Verdict) -> None:
        if fix := verdict.remedy:
            with box("tt-fix" if fix.changes else "tt-fix tt-no-fix"):
                ui.icon("build")
                with box("tt-grow"):
                    prose(fix.title + fix.lead, fix.evidence)
                    if fix.caution:
                        prose("", fix.caution).classes("tt-caution")
                    for reminder in fix.reminders:
                        small(reminder)
                if fix.changes:
                    button("Apply", partial(bench.apply, fix.changes), "main").enabled = state == "whole"
                else:
                    link("Explore", f"/d/{bench.id}/explore")

    if not verdicts:
        with empty("fact_check", "No verdicts yet", "They come as soon as the first games have been played."):
            return
    with box("tt-stack tt-old" if state == "old" else "tt-stack") as listed:
        listed.props["data-state"] = state
        for verdict in verdicts:
            verdict_row(verdict, remedy)
    small(plain(small_print))
