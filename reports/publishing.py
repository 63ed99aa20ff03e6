"""`write_report`: from studies or results to pages on disk."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from ..analysis import Comparison, InputError, Replay, Result, Study, Sweep, load_results
from ..analysis.loading import StudyLike
from ..analysis.running import prepared
from ..analysis.storage.manifest import is_result_folder
from ..analysis.storage.writing import file_name, make_folder, write_file
from ..analysis.survey.conduct import Survey, conduct
from ..analysis.work.lab import Lab, Options
from .document import Document, Link, Section, Viewer
from .findings import Finding, worst_first

Subject = StudyLike | Result | Sweep | Comparison
_INDEX_FINDINGS = 4


@dataclass(frozen=True)
class Report:
    path: Path
    findings: list[Finding]  # worst first
    missed: bool  # whether a target was clearly missed

    def to_json(self) -> dict[str, Any]:
        return {"path": str(self.path), "findings": [finding.to_json() for finding in self.findings]}


def page_of(subject: Survey | Result | Sweep | Comparison) -> Document:
    from .pages.balance import balance_page
    from .pages.comparison import comparison_page
    from .pages.sweep import sweep_page

    if isinstance(subject, Result):
        counts = dict(sorted((subject.other_counts | {subject.study.players: subject}).items()))
        subject = Survey(subject, counts=counts)
    if isinstance(subject, Survey):
        return balance_page(subject)
    return sweep_page(subject) if isinstance(subject, Sweep) else comparison_page(subject)


def _misses(subject: Survey | Result | Sweep | Comparison) -> bool:
    if isinstance(subject, Sweep):
        return subject.missed
    result = (
        subject.headline if isinstance(subject, Survey) else subject.b if isinstance(subject, Comparison) else subject
    )
    return result.missed


def _refuse_to_replace(path: Path) -> None:
    from .rendering import SIGNATURE

    if path.exists() and (path.is_dir() or SIGNATURE.encode() not in path.read_bytes()):
        raise InputError(f"{path} exists and is not a tabletune report, so it is left alone. Write somewhere else.")


def _publish(document: Document, path: Path) -> None:
    from .rendering import as_html, as_markdown

    _refuse_to_replace(path)
    text, files = as_markdown(document, f"{path.stem}-charts") if path.suffix == ".md" else (as_html(document), {})
    for name, data in files.items():
        write_file(path.parent / name, data)
    write_file(path, text)


def _command(subject: object, effort: str) -> str:
    """For a report made from Python; the command line gives its own words."""
    if not isinstance(subject, Survey):
        return ""
    return shlex.join(["tabletune", "report", *subject.study.recipe, "--effort", effort])


def write_report(
    subjects: Subject | Sequence[Subject],
    out: str | Path,
    *,
    effort: str = "standard",
    format: str = "html",
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    command: str = "",
    **options: Unpack[Options],
) -> Report:
    """Write `out/index.html`, or `index.md`. With several subjects, that is an index of a page each.

    A study is simulated as `effort` allows. Results and result folders are drawn as they are.
    `games` is the most for any one experiment, and `precision` is for the headline alone.
    `command` is shown in the footer as the way to make the report again.
    """
    if format not in ("html", "md"):
        raise InputError(f'format is "{format}", but must be html or md.')
    listed = [subjects] if isinstance(subjects, Subject) else list(subjects)
    opened = [
        one if isinstance(one, Result | Sweep | Comparison)
        else load_results(one) if not isinstance(one, Study) and is_result_folder(Path(one))
        else prepared(one, games, seed)
        for one in listed
    ]  # fmt: skip
    index = Path(out).absolute() / f"index.{format}"
    if not opened:
        raise InputError("There is nothing to report on.")
    if is_result_folder(index.parent) and any(isinstance(one, Study) for one in opened):
        raise InputError(f"{out} is a result folder, with a report of its own. Choose another --out.")
    make_folder(index.parent)
    _refuse_to_replace(index)
    with Lab(**options) as lab:
        done = [conduct(lab, one, effort, precision) if isinstance(one, Study) else one for one in opened]
    pages = [replace(page_of(one), command=command or _command(one, effort)) for one in done]
    if len(pages) > 1:
        names = [(one.b if isinstance(one, Comparison) else one).study.name for one in done]
        pages = [_publish_each(dict(zip(_unique(names), pages, strict=True)), index)]
    _publish(pages[0] if len(done) == 1 else replace(pages[0], findings=[]), index)
    return Report(index, list(pages[0].findings), any(map(_misses, done)))


def _unique(names: Sequence[str]) -> list[str]:
    taken = ["index"]
    for name in (file_name(name).lower() for name in names):
        taken.append(name if name not in taken else f"{name}-{len(taken)}")
    return taken[1:]


def _publish_each(pages: dict[str, Document], index: Path) -> Document:
    """Write a page for each, and return their index."""
    sections, findings = [], []
    for name, page in pages.items():
        _publish(page, index.with_name(name + index.suffix))
        worst = [replace(finding, section="") for finding in page.findings[:_INDEX_FINDINGS]]
        sections.append(
            Section(name, page.title, [page.subtitle, *worst, Link("The whole report", name + index.suffix)])
        )
        findings += [replace(finding, text=f"{page.title}: {finding.text}") for finding in page.findings]
    return Document("Balance reports", f"{len(pages)} studies", worst_first(findings), sections, page.command)


def write_replay(replay: Replay, path: str | Path, command: str = "") -> Path:
    """A page that steps through one game."""
    first, viewer = replay.steps[0].events[0].text, Viewer({"": replay})
    page = Document(replay.study.title, first, [], [Section("replay", f"Game {replay.number}", [viewer])], command)
    path = Path(path).absolute()
    _publish(page, path)
    return path
