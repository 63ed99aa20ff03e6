"""The commands. Each imports late, so that --help and a mistyped flag answer at once."""

import json
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from . import options as o

if TYPE_CHECKING:
    from .session import Session


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:  # Click's NoSuchOption, whose home differs between versions of Typer
            key = getattr(error, "option_name", "").lstrip("-")
            if "possibilities" in vars(error) and (key in ("players", "bots", "roles") or "." in key):
                vars(error)["possibilities"] = [f"--set {key}=VALUE"]
            raise


app = typer.Typer(
    cls=_Commands,
    help="Balance a tabletop game by playing it millions of times. Start with: tabletune init custom my-game",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _session(flags: dict[str, Any]) -> "AbstractContextManager[Session]":
    from .session import session

    return session(flags)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tabletune {version('tabletune')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def report(
    studies: Annotated[
        list[str], Argument(metavar="STUDY...", help="Studies to simulate, or result folders to redraw.")
    ],
    effort: Annotated[
        str, Option(metavar="LEVEL", help="quick (15 s), standard (2 min) or deep (15 min).")
    ] = "standard",
    format: Annotated[str, Option(metavar="KIND", help="html, or md for Markdown with PNGs.")] = "html",
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, precision: o.Precision = None, jobs: o.Jobs = None,
    out: o.Out = None, json_: o.Json = False, quiet: o.Quiet = False, cluster: o.Cluster = None,
    strict: o.Strict = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Write a balance report: what is wrong, why, and how sure we are."""
    with _session(locals()) as s:
        from ..analysis.runner.loading import stored_study
        from ..analysis.storage.manifest import stored_results
        from ..analysis.storage.writing import default_folder
        from ..reports import write_report
        from ..reports.terminal.results import finding_lines

        stored = {name: found for name in studies if (found := stored_results(Path(name))) and not s.settings}
        for found in stored.values():
            s.tell_notes(stored_study(found.absolute(), "study"))
        subjects = [name if name in stored else s.load(name) for name in studies]
        redrawn = stored.get(studies[0]) if len(studies) == 1 else None
        folder = out or redrawn or default_folder(studies, "report")
        written = write_report(
            subjects, folder, effort=effort, format=format, games=s.games, seed=seed, precision=precision,
            command=s.command, **s.options,
        )  # fmt: skip
        s.warn(
            finding.text
            for finding in written.findings
            if (finding.subject, finding.severity) == ("unfinished", "problem")
        )
        s.print(written.to_json, lambda: [*finding_lines(written.findings), "", str(written.path)])
        s.finish(written.missed)


@app.command()
def run(
    study: o.Study,
    per_game: Annotated[Path | None, Option(metavar="FILE", help="Also write a row a game: .parquet or .csv.")] = None,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, precision: o.Precision = None, jobs: o.Jobs = None,
    out: o.Out = None, overwrite: o.Overwrite = False, json_: o.Json = False, quiet: o.Quiet = False,
    cluster: o.Cluster = None, strict: o.Strict = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Play one design, and print its figures."""
    with _session(locals()) as s:
        from .. import analysis
        from ..reports.terminal.results import result_lines

        result = analysis.run(
            s.load(study), games=s.games, seed=seed, precision=precision, per_game=per_game, out=out,
            overwrite=overwrite, **s.options,
        )  # fmt: skip
        s.warn(result.warnings)
        s.print(result.to_json, lambda: result_lines(result))
        s.finish(result.missed)


@app.command()
def sweep(
    study: o.Study,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=VALUES", help="a,b,c or 1..8 or 0..0.5:0.1. Repeatable.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Play a Sobol sample of N points, not the grid.")] = None,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, precision: o.Precision = None, jobs: o.Jobs = None,
    out: o.Out = None, overwrite: o.Overwrite = False, json_: o.Json = False, quiet: o.Quiet = False,
    cluster: o.Cluster = None, strict: o.Strict = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Play many designs, and write a table and a report."""
    with _session(locals() | {"resumes": True}) as s:
        from .. import analysis
        from ..analysis.commands.sweep import default_sweep_folder
        from ..analysis.inputs.toml import parse_vary
        from ..reports import write_report
        from ..reports.terminal.results import sweep_lines

        loaded, varied = s.load(study), parse_vary(vary or [])
        folder = out or default_sweep_folder(loaded, varied, seed)
        done = analysis.sweep(
            loaded, varied, sample=sample, games=s.games, seed=seed, precision=precision, out=folder,
            overwrite=overwrite, **s.options,
        )  # fmt: skip
        path = write_report(done.stored, folder, command=s.command).path
        s.notes(done.notes)
        s.warn(done.warnings)
        if json_:
            # In pieces, since the JSON of a large sweep may not fit in memory.
            sys.stdout.writelines(done.json_pieces(path=str(path), notes=[*s.study_notes, *done.notes]))
            print()
        else:
            s.print(dict, lambda: [*sweep_lines(done), "", str(path)])
        s.finish(done.missed)


@app.command()
def compare(
    a: Annotated[str, Argument(metavar="A", help="A study or a result folder.")],
    b: Annotated[str | None, Argument(metavar="[B]", help="Another; or leave it out, and give --vs.")] = None,
    vs: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A change that only B gets. Repeatable.")] = None,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, precision: o.Precision = None, jobs: o.Jobs = None,
    out: o.Out = None, overwrite: o.Overwrite = False, json_: o.Json = False, quiet: o.Quiet = False,
    cluster: o.Cluster = None, strict: o.Strict = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Measure what a change did, on paired games."""
    with _session(locals()) as s:
        from .. import analysis
        from ..analysis.inputs.toml import parse_settings
        from ..reports import write_report
        from ..reports.terminal.results import comparison_lines

        done = analysis.compare(
            s.load(a), s.load(b) if b else None, vs=parse_settings(vs or [], "--vs"), games=s.games, seed=seed,
            precision=precision, out=out, overwrite=overwrite, **s.options,
        )  # fmt: skip
        path = ["", str(write_report(done, out, command=s.command).path)] if out else []
        s.warn([*(f"A: {text}" for text in done.a.warnings), *(f"B: {text}" for text in done.b.warnings)])
        s.print(done.to_json, lambda: [*comparison_lines(done), *path])
        s.finish(done.b.missed)


@app.command()
def tune(
    study: o.Study,
    bot: Annotated[str | None, Option(metavar="NAME", help="Fit this bot's weights to win, not the design.")] = None,
    budget: Annotated[str | None, Option(metavar="N", help="The most games to play in all.")] = None,
    games: Annotated[str | None, Option(metavar="N", help="A full run: the games that a design is judged on.")] = None,
    set_: o.Set = None, seed: o.Seed = None, jobs: o.Jobs = None, out: o.Out = None, overwrite: o.Overwrite = False,
    json_: o.Json = False, quiet: o.Quiet = False, cluster: o.Cluster = None, strict: o.Strict = False,
    no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Find the smallest change to the keys in [tune] that meets the study's targets."""
    with _session(locals() | {"resumes": True}) as s:
        from .. import analysis
        from ..analysis.storage.writing import default_folder
        from ..reports import write_report
        from ..reports.terminal.tuning import tuning_lines
        from .session import parse_count

        folder = out or default_folder([study], f"tune-{bot}" if bot else "tune")
        done = analysis.tune(
            s.load(study), bot=bot, budget=parse_count(budget), games=s.games, seed=seed, out=folder,
            overwrite=overwrite, **s.options,
        )  # fmt: skip
        path = write_report(done, folder, command=s.command).path
        s.print(
            lambda: done.to_json() | {"path": str(path)},
            lambda: [*tuning_lines(done), "", f"Next: tabletune run {s.quoted(done.path)}", str(path)],
        )
        s.finish(done.missed)


@app.command()
def replay(
    study: o.Study,
    game: Annotated[int, Option(metavar="N", help="The game's number, from 0, as in --per-game.")] = 0,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page that steps through the game.")] = None,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, jobs: o.Jobs = None, json_: o.Json = False,
    quiet: o.Quiet = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Show one game of a run, move by move."""
    with _session(locals()) as s:
        from .. import analysis
        from ..reports import write_replay

        told = analysis.replay(s.load(study), game, seed=seed, **s.options)
        path = write_replay(told, html, s.command) if html else None
        if json_:
            first, *rest = told.events
            print("\n".join(map(json.dumps, [first | {"notes": s.study_notes}, *rest])))
        else:
            s.print(dict, lambda: [str(path)] if path else told.lines())


@app.command()
def tournament(
    study: o.Study,
    bots: Annotated[str | None, Option(metavar="A,B,...", help="The entrants. By default, the study's bots.")] = None,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, jobs: o.Jobs = None, json_: o.Json = False,
    quiet: o.Quiet = False, cluster: o.Cluster = None, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Play bots against each other, with seats rotated."""
    with _session(locals()) as s:
        from .. import analysis
        from ..analysis.runner.loading import open_study
        from ..reports.terminal.results import tournament_lines

        loaded = s.tell_notes(open_study(study, s.settings))
        done = analysis.tournament(loaded, bots, games=s.games, seed=seed, **s.options)
        s.print(done.to_json, lambda: tournament_lines(done))


@app.command()
def check(
    study: o.Study,
    set_: o.Set = None, games: o.Games = None, seed: o.Seed = None, jobs: o.Jobs = None, json_: o.Json = False,
    quiet: o.Quiet = False, no_jit: o.NoJit = False,
) -> None:  # fmt: skip
    """Say back what a study means, and play test games with every safeguard on."""
    with _session(locals()) as s:
        from .. import analysis
        from ..reports.terminal.descriptions import study_lines

        loaded = s.load(study)
        understood = list(study_lines(loaded))
        if not json_:
            s.print(dict, lambda: understood)
        done = analysis.check(loaded, games=s.games, seed=seed, **s.options)
        s.warn(done.warnings)
        s.print(
            lambda: {"understood": understood, "passed": done.passed, "warnings": done.warnings},
            lambda: ["\nChecks passed", *(f"  {line}" for line in done.passed)],
        )


@app.command()
def params(
    game: Annotated[str, Argument(metavar="GAME", help="A shipped game, a game's .py file, or a study.")],
    json_: o.Json = False,
) -> None:
    """List a game's keys, bots and metrics."""
    with _session(locals()) as s:
        from ..reports.terminal.descriptions import declarations, params_lines

        study = s.load(game)
        s.print(lambda: declarations(study), lambda: params_lines(study))


@app.command()
def init(
    game: Annotated[str, Argument(metavar="GAME", help="A shipped game, or custom for a game of your own.")],
    folder: Annotated[Path, Argument(metavar="DIR")],
    json_: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Write a folder to start from: a commented study and its sheets."""
    with _session(locals()) as s:
        from ..analysis.commands.init import init

        paths = list(map(str, init(game, folder)))
        then = f"\nNext: tabletune check {s.quoted(folder / 'study.toml')}"
        s.print(lambda: {"files": paths}, lambda: [*(f"Wrote {path}" for path in paths), then])
