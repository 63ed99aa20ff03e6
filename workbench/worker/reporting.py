"""A report's findings and its page, and the comparison of two versions."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...analysis import compare
from .. import jobs
from ..answers import Comparison, Findings, ReportPage, Status
from ..commands import command
from .kernels import kernel_of, wait_for
from .link import Link
from .opening import open_study, ready_study
from .wording import figure_of, shown_metrics, verdicts_of

if TYPE_CHECKING:
    from ...reports.render.document import Document

_ROUGH_GAMES = 2000


def examine(job: jobs.Examine, link: Link) -> None:
    """The verdicts are sent as soon as they stand, and again with each fix."""
    # Imported late, since pages need matplotlib, and the worker that answers edits never draws one.
    from ...analysis.experiments.survey import run_survey
    from ...reports.publishing import advised, page_of
    from ...reports.render.document import Note
    from ...reports.render.rendering import as_html

    def send(page: "Document", is_whole: bool = False) -> None:
        notes = [
            block for one in page.summary if one.name != "card-table" for block in one.blocks if isinstance(block, Note)
        ]
        small_print = " ".join(note.text for note in notes[1:] or notes)
        verdicts, for_cards = verdicts_of(page.findings, page.reminders), survey.left_out.get("items", "")
        link.send(Findings(job.effort, survey.headline.games, verdicts, small_print, is_whole, for_cards))
        # A long look may be cancelled, and what it has found by then is still worth sending.
        if is_whole or job.effort != "quick":
            link.send(Status("Drawing the report's charts"))
            # It does not say where the designer keeps their files.
            page = replace(page, command=command("report", job.design.study, "--effort", job.effort))
            link.send(ReportPage(as_html(page).encode(), is_whole))

    study = ready_study(job.design, link)
    with link.runner() as runner:
        survey = run_survey(runner, study, job.effort)
        send(page_of(survey))
        send(advised(runner, survey, send)[0], is_whole=True)


def compare_versions(job: jobs.Compare, link: Link) -> None:
    from ...reports.findings.differences import comparison_findings

    assert job.before
    before, after = open_study(job.before, link), open_study(job.design, link)
    for study in (before, after):
        wait_for(kernel_of(study), link)
    for games in dict.fromkeys([min(_ROUGH_GAMES, before.games), before.games]):
        done = compare(before, after, games=games, progress=link)
        figures = [figure_of(done.b, metric, done.difference) for metric in shown_metrics(done.b)]
        verdicts = verdicts_of(comparison_findings(done))
        link.send(Comparison(games, before.games, done.changes, figures, verdicts, done.notes))
