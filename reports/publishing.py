"""`write_report`: from studies or results to pages on disk."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Unpack

from ..analysis import BotFit, Comparison, InputError, Replay, Result, Study, Sweep, Tuning, load_results
from ..analysis.experiments.budget import check_effort
from ..analysis.experiments.survey import FIXING, PRICING, Survey, run_survey
from ..analysis.fixing.allowance import plan_allowance
from ..analysis.fixing.fair_prices import FairPrice, fair_prices
from ..analysis.runner.loading import StudyLike, prepared
from ..analysis.runner.precompiling import compiling_ahead
from ..analysis.runner.runner import Options, Runner
from ..analysis.storage.manifest import is_result_folder, stored_results
from ..analysis.storage.ownership import OwnFiles
from ..analysis.storage.unrecorded import SIGNATURE
from ..analysis.storage.writing import file_name, make_folder
from .findings.finding import Finding, worst_first
from .findings.fixes import with_fixes
from .pages.balance import balance_page, findings_of
from .pages.card_table import cards_json
from .pages.comparison import comparison_page
from .pages.index import index_page
from .pages.replay import replay_page
from .pages.summary import with_summary
from .pages.sweep import sweep_page
from .pages.tuning import fit_page, tuning_page
from .render.document import Document, Link
from .render.rendering import as_html, as_markdown

Finished = Result | Sweep | Comparison | Tuning | BotFit
Subject = StudyLike | Finished


@dataclass(frozen=True)
class Report:
    path: Path
    findings: list[Finding]  # worst first
    missed: bool  # whether a target was clearly missed
    cards: list[dict[str, Any]] = field(default_factory=list)  # each one's use, worth and fair price, as in JSON

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        return {"path": str(self.path), "findings": findings, "cards": self.cards}


def page_of(subject: Survey | Finished) -> Document:
    if isinstance(subject, Survey | Result):
        survey = subject if isinstance(subject, Survey) else Survey(subject)
        return with_summary(balance_page(survey), survey, {})
    if isinstance(subject, Tuning | BotFit):
        return tuning_page(subject) if isinstance(subject, Tuning) else fit_page(subject)
    return sweep_page(subject) if isinstance(subject, Sweep) else comparison_page(subject)


def advised(
    runner: Runner, survey: Survey, after_a_fix: Callable[[Document], None] | None = None
) -> tuple[Document, dict[str, FairPrice]]:
    """A study's page, with the fixes and fair prices that take further games."""
    runner.progress.step = FIXING
    page, allowance = balance_page(survey), plan_allowance(runner, survey)
    findings = list(page.findings)
    for place, finding in enumerate(with_fixes(runner, survey, page.findings, findings_of, allowance)):
        findings[place] = finding
        if finding.fix and after_a_fix:
            after_a_fix(with_summary(replace(page, findings=list(findings)), survey, {}))
    runner.progress.step = PRICING
    prices = fair_prices(runner, survey.on_cards)
    return with_summary(replace(page, findings=findings), survey, prices), prices


def _opened(subject: Subject, out: Path, games: int | None, seed: int | None) -> Study | Finished:
    if isinstance(subject, Finished):
        return subject
    if not isinstance(subject, Study):
        path = Path(subject)
        # Drawn into itself, a result folder can only mean its results, even if it also holds the designer's study.
        if stored_results(path) or (is_result_folder(path) and path.resolve() == out.resolve()):
            return load_results(path)
    return prepared(subject, games, seed)


def _study_of(subject: Study | Finished) -> Study:
    if isinstance(subject, Study):
        return subject
    return subject.b.study if isinstance(subject, Comparison) else subject.study


def _refuse_to_replace(path: Path) -> None:
    if path.exists() and (path.is_dir() or SIGNATURE.encode() not in path.read_bytes()):
        raise InputError(f"{path} exists and is not a tabletune report, so it is left alone. Write somewhere else.")
    OwnFiles(path.parent).check([path.name], _companions(path))


def _companions(page: Path) -> Callable[[str], bool]:
    """The files that a page links to, which go when the page is replaced."""
    return lambda name: page.suffix == ".md" and name.startswith(f"{page.stem}-charts/")


def _publish(document: Document, path: Path) -> None:
    _refuse_to_replace(path)
    text, files = as_markdown(document, f"{path.stem}-charts") if path.suffix == ".md" else (as_html(document), {})
    OwnFiles(path.parent).write({**files, path.name: text.encode()}, _companions(path))


def _command(subject: Study | Finished, effort: str, format: str, precision: float | None) -> str:
    """For a report made from Python; the command line gives its own words."""
    if not isinstance(subject, Study):
        return ""
    flags = ["--effort", effort]
    if format != "html":
        flags += ["--format", format]
    if precision is not None:
        flags += ["--precision", str(precision)]
    return shlex.join(["tabletune", "report", *subject.recipe, *flags])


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
    check_effort(effort)
    listed = [subjects] if isinstance(subjects, Subject) else subjects
    opened = [_opened(one, Path(out), games, seed) for one in listed]
    if not opened:
        raise InputError("There is nothing to report on.")
    index = Path(out).absolute() / f"index.{format}"
    if is_result_folder(index.parent) and any(isinstance(one, Study) for one in opened):
        raise InputError(f"{out} is a result folder, with a report of its own. Choose another --out.")
    names = _unique([_study_of(one).name for one in opened]) if len(opened) > 1 else ["index"]
    paths = [index.with_name(name + index.suffix) for name in names]
    make_folder(index.parent)
    # Before the games, so that minutes of play are not lost to a file in the way.
    for path in {index, *paths}:
        _refuse_to_replace(path)

    pages, missed, cards = {}, False, list[dict[str, Any]]()
    studies = [one for one in opened if isinstance(one, Study)]
    with Runner(**options) as runner, compiling_ahead(studies, runner.workers if runner.compiles_here else 1):
        for path, one in zip(paths, opened, strict=True):
            done = run_survey(runner, one, effort, precision) if isinstance(one, Study) else one
            missed |= (done.b if isinstance(done, Comparison) else done).missed
            page, prices = advised(runner, done) if isinstance(done, Survey) else (page_of(done), {})
            if isinstance(done, Survey | Result):
                found = cards_json(done.on_cards if isinstance(done, Survey) else Survey(done), prices)
                cards += [{"page": path.name, **card} for card in found]
            page = replace(page, command=command or _command(one, effort, format, precision))
            pages[path.name] = page
            home = [] if path == index else [Link("All reports", index.name)]
            _publish(replace(page, opening=[*page.opening, *home]), path)
    if len(pages) == 1:
        return Report(index, list(page.findings), missed, cards)
    _publish(index_page(pages, command), index)
    titled = (replace(f, text=f"{page.title}: {f.text}", lead="") for page in pages.values() for f in page.findings)
    return Report(index, worst_first(titled), missed, cards)


def _unique(names: Sequence[str]) -> list[str]:
    taken = ["index"]
    for name in (file_name(name).lower() for name in names):
        numbered = (f"{name}-{number}" if number > 1 else name for number in count(1))
        taken.append(next(candidate for candidate in numbered if candidate not in taken))
    return taken[1:]


def write_replay(replay: Replay, path: str | Path, command: str = "") -> Path:
    """A page that steps through one game."""
    path = Path(path).absolute()
    _publish(replay_page(replay, command), path)
    return path
