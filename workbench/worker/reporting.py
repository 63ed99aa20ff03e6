"""A report's findings and its page, and the comparison of two versions."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...analysis import compare
from .. import jobs
from ..answers import Comparison, Findings, Status
from ..commands import command
from .kernels import kernel_of, wait_for
from .link import Link
from .opening import open_study, ready_study
from .wording import figure_of, shown_metrics, verdicts_of

if TYPE_CHECKING:
    from ...reports.render.document import Document

_ROUGH_GAMES = 2000
_latest: dict[tuple[str, str], tuple["Document", Findings]] = {}


def examine(job: jobs.Examine, link: Link) -> None:
    # Imported late, since pages need matplotlib, and the worker that answers edits never draws one.
    from ...reports.render.rendering import as_html

    if (key := (job.design.key, job.effort)) not in _latest:
        _latest.clear()
        _latest[key] = _report(job, link)
    page, findings = _latest[key]
    link.send(findings)
    if job.with_page:
        link.send(Status("Drawing the report's charts"))
        # The page is for sending, so it does not say where the designer keeps their files.
        page = replace(page, command=command("report", job.design.study, "--effort", job.effort))
        link.send(replace(findings, page=as_html(page).encode()))


def _report(job: jobs.Examine, link: Link) -> tuple["Document", Findings]:
    """The verdicts are sent as soon as they stand, since their fixes take more games."""
    from ...analysis.experiments.survey import run_survey
    from ...reports.publishing import advised, page_of
    from ...reports.render.document import Note

    def findings(page: "Document", has_fixes: bool) -> Findings:
        notes = [
            block for one in page.summary if one.name != "card-table" for block in one.blocks if isinstance(block, Note)
        ]
        small_print = " ".join(note.text for note in notes[1:] or notes)
        verdicts = verdicts_of(page.findings, page.reminders)
        return Findings(
            job.effort, survey.headline.games, verdicts, small_print, has_fixes, survey.left_out.get("items", "")
        )

    study = ready_study(job.design, link)
    with link.runner() as runner:
        survey = run_survey(runner, study, job.effort)
        link.send(findings(page_of(survey), has_fixes=False))
        page, _ = advised(runner, survey)
    return page, findings(page, has_fixes=True)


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
