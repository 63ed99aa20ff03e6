"""The commands. Each imports late, so that --help and a mistyped flag answer at once."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from .. import analysis, reports
from . import opening as opening
from . import real_table as real_table
from .app import app as app
from .app import command
from .options import MEASURING, PLAYING, Study

if TYPE_CHECKING:
    from .session import Session

Worth = Annotated[
    list[str] | None, Option(metavar="CARD", help="Measure this card's worth. Repeatable. '*' is all, and '' none.")
]


@command(MEASURING - {"overwrite"})
def report(
    s: "Session",
    studies: Annotated[
        list[str], Argument(metavar="STUDY...", help="Studies to simulate, or result folders to redraw.")
    ],
    effort: Annotated[
        str, Option(metavar="LEVEL", help="quick (15 s), standard (2 min) or deep (15 min).")
    ] = "standard",
    format: Annotated[str, Option(metavar="KIND", help="html, or md for Markdown with PNGs.")] = "html",
) -> None:
    """Write a balance report: what is wrong, why, and how sure we are."""
    from ..analysis.runner.loading import stored_study
    from ..analysis.storage.manifest import stored_results
    from ..analysis.storage.writing import default_folder
    from ..reports.terminal.results import finding_lines

    stored = {name: found for name in studies if (found := stored_results(Path(name))) and not s.settings}
    for found in stored.values():
        s.tell_notes(stored_study(found.absolute(), "study"))
    subjects = [name if name in stored else s.load(name) for name in studies]
    redrawn = stored.get(studies[0]) if len(studies) == 1 else None
    folder = s.flags.out or redrawn or default_folder(studies, "report")
    written = reports.write_report(subjects, folder, effort=effort, format=format, command=s.command, **s.measuring)
    s.warn(one.text for one in written.findings if (one.subject, one.severity) == ("unfinished", "problem"))
    s.print(written.to_json, lambda: [*finding_lines(written.findings), "", str(written.path)])
    s.finish(written.missed)


@command(MEASURING)
def run(
    s: "Session",
    study: Study,
    per_game: Annotated[Path | None, Option(metavar="FILE", help="Also write a row a game: .parquet or .csv.")] = None,
    worth: Worth = None,
) -> None:
    """Play one design, and print its figures."""
    from ..reports.terminal.results import result_lines
    from ..reports.terminal.worth import worth_lines

    options: dict[str, Any] = s.measuring | {"out": s.flags.out, "overwrite": s.flags.overwrite}
    result = analysis.run(s.load(study), per_game=per_game, worth=worth or (), **options)
    s.warn(result.warnings)
    s.print(result.to_json, lambda: [*result_lines(result), *worth_lines(result)])
    s.finish(result.missed)


@command(MEASURING, resumes=True)
def sweep(
    s: "Session",
    study: Study,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=VALUES", help="a,b,c or 1..8 or 0..0.5:0.1. Repeatable.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Play a Sobol sample of N points, not the grid.")] = None,
    worth: Worth = None,
) -> None:
    """Play many designs, and write a table and a report."""
    from ..analysis.commands.sweep import default_sweep_folder
    from ..analysis.inputs.toml import parse_vary
    from ..reports.findings.recommendation import recommendation_json
    from ..reports.terminal.results import sweep_lines
    from ..reports.terminal.worth import recommendation_lines

    loaded, varied = s.load(study), parse_vary(vary or [])
    folder = s.flags.out or default_sweep_folder(loaded, varied, s.flags.seed)
    done = analysis.sweep(
        loaded, varied, sample=sample, worth=worth, out=folder, overwrite=s.flags.overwrite, **s.measuring
    )
    path = reports.write_report(done.stored, folder, command=s.command).path
    s.notes(done.notes)
    s.warn(done.warnings)
    if s.flags.json:
        # In pieces, since the JSON of a large sweep may not fit in memory.
        notes, advice = [*s.study_notes, *done.notes], recommendation_json(done)
        sys.stdout.writelines(done.json_pieces(path=str(path), notes=notes, recommendation=advice))
        print()
    else:
        s.print(dict, lambda: [*sweep_lines(done), *recommendation_lines(done), "", str(path)])
    s.finish(done.missed)


@command(MEASURING)
def compare(
    s: "Session",
    a: Annotated[str, Argument(metavar="A", help="A study or a result folder.")],
    b: Annotated[str | None, Argument(metavar="[B]", help="Another; or leave it out, and give --vs.")] = None,
    vs: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A change that only B gets. Repeatable.")] = None,
    worth: Worth = None,
) -> None:
    """Measure what a change did, on paired games."""
    from ..analysis.inputs.toml import parse_settings
    from ..reports.terminal.results import comparison_lines

    first, second, changes = s.load(a), s.load(b) if b else None, parse_settings(vs or [], "--vs")
    done = analysis.compare(
        first, second, vs=changes, worth=worth, out=s.flags.out, overwrite=s.flags.overwrite, **s.measuring
    )
    path = ["", str(reports.write_report(done, s.flags.out, command=s.command).path)] if s.flags.out else []
    s.warn([*(f"A: {text}" for text in done.a.warnings), *(f"B: {text}" for text in done.b.warnings)])
    s.print(done.to_json, lambda: [*comparison_lines(done), *path])
    s.finish(done.b.missed)


@command(MEASURING - {"games", "precision"}, resumes=True)
def tune(
    s: "Session",
    study: Study,
    bot: Annotated[str | None, Option(metavar="NAME", help="Fit this bot's weights to win, not the design.")] = None,
    budget: Annotated[str | None, Option(metavar="N", help="The most games to play in all.")] = None,
    games: Annotated[str | None, Option(metavar="N", help="A full run: the games that a design is judged on.")] = None,
) -> None:
    """Find the smallest change to the keys in [tune] that meets the study's targets."""
    from ..analysis.storage.writing import default_folder
    from ..reports.terminal.tuning import tuning_lines
    from .session import parse_count

    folder = s.flags.out or default_folder([study], f"tune-{bot}" if bot else "tune")
    options = s.playing | {"games": parse_count(games), "budget": parse_count(budget)}
    done = analysis.tune(s.load(study), bot=bot, out=folder, overwrite=s.flags.overwrite, **options)
    path = reports.write_report(done, folder, command=s.command).path
    s.print(
        lambda: done.to_json() | {"path": str(path)},
        lambda: [*tuning_lines(done), "", f"Next: tabletune run {s.quoted(done.path)}", str(path)],
    )
    s.finish(done.missed)


@command({"set", "out", "json", "quiet"})
def apply(s: "Session", study: Study) -> None:
    """Make the changes given with --set, such as a report's fix, in a copy of your own sheets."""
    from ..analysis.storage.writing import default_folder
    from ..reports.terminal.tuning import applied_lines

    done = analysis.apply(study, s.settings, s.flags.out or default_folder([study], "changed"))
    s.warn(done.rewriting.notes)
    s.print(done.to_json, lambda: [*applied_lines(done), "", f"Next: tabletune run {s.quoted(done.folder)}"])


@command(PLAYING)
def replay(
    s: "Session",
    study: Study,
    game: Annotated[int, Option(metavar="N", help="The game's number, from 0, as in --per-game.")] = 0,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page that steps through the game.")] = None,
) -> None:
    """Show one game of a run, move by move."""
    told = analysis.replay(s.load(study), game, seed=s.flags.seed, **s.options)
    path = reports.write_replay(told, html, s.command) if html else None
    if s.flags.json:
        first, *rest = told.events
        print("\n".join(map(json.dumps, [first | {"notes": s.study_notes}, *rest])))
    else:
        s.print(dict, lambda: [str(path)] if path else told.lines())


@command({"set", "seed", "quiet", "no_jit"})
def play(
    s: "Session",
    study: Study,
    seat: Annotated[int, Option(metavar="N", help="Your seat, from 1. The study's bots take the others.")] = 1,
    game: Annotated[int, Option(metavar="N", help="The game's number, from 0. Each has its own luck.")] = 0,
) -> None:
    """Take a seat against the bots, and see only what that seat may see."""
    from ..analysis.commands.play import Match
    from ..reports.terminal.play import converse
    from .keyboard import ask, say

    flags = s.flags
    match = Match(s.load(study), seat=seat, game=game, seed=flags.seed, jit=not flags.no_jit, progress=not flags.quiet)
    converse(match, ask, say)


@command(PLAYING | {"cluster"})
def tournament(
    s: "Session",
    study: Study,
    bots: Annotated[str | None, Option(metavar="A,B,...", help="The entrants. By default, the study's bots.")] = None,
) -> None:
    """Play bots against each other, with seats rotated."""
    from ..analysis.runner.loading import open_study
    from ..reports.terminal.results import tournament_lines

    done = analysis.tournament(s.tell_notes(open_study(study, s.settings)), bots, **s.playing)
    s.warn(done.warnings)
    s.print(done.to_json, lambda: tournament_lines(done))


@command(PLAYING | {"cluster"})
def learn(
    s: "Session",
    study: Study,
    bot: Annotated[str | None, Option(metavar="NAME", help="The learner to train, if the study has several.")] = None,
    bots: Annotated[str | None, Option(metavar="A,B,...", help="Its opponents afterwards. Name search here.")] = None,
) -> None:
    """Train the learner, and say how well it plays and what it does."""
    from ..reports.terminal.learning import learning_lines

    done = analysis.learn(s.load(study), bot, bots=bots, **s.playing)
    s.warn(done.warnings)
    s.print(done.to_json, lambda: learning_lines(done))


@command(PLAYING)
def check(s: "Session", study: Study) -> None:
    """Say back what a study means, and play test games with every safeguard on."""
    from ..analysis.runner.loading import open_study
    from ..analysis.study.study import StudyError
    from ..reports.terminal.descriptions import card_readings, study_lines

    found: dict[str, Any] = {"understood": [], "passed": [], "warnings": [], "problems": [], "cards": []}
    found |= {"rules": [], "unreached": []}
    try:
        loaded = open_study(study, s.settings)
        found["cards"] = list(card_readings(loaded.game, loaded.tables))
        if loaded.game.rulebook:
            found["rules"] = [{"line": n, "text": text} for n, text in loaded.game.rulebook.read_back(loaded.inputs)]
        loaded.verify()
        found["understood"] = list(study_lines(s.tell_notes(loaded)))
        if not s.flags.json:
            s.print(dict, lambda: found["understood"])
        done = analysis.check(loaded, **s.playing)
    except analysis.InputError as error:
        if isinstance(error, StudyError):
            found["cards"] = list(card_readings(error.game, error.tables))
        found["problems"] = [problem.to_json() for problem in error.details]
        if s.flags.json:
            s.print(lambda: found, list)
        raise
    s.warn(done.warnings)
    found["unreached"] = [problem.to_json() for problem in done.unreached]
    s.print(
        lambda: found | {"passed": done.passed, "warnings": done.warnings},
        lambda: ["\nChecks passed", *(f"  {line}" for line in done.passed)],
    )


@command({"json"})
def params(
    s: "Session",
    game: Annotated[str, Argument(metavar="GAME", help="A shipped game, a rules.md or .py file, or a study.")],
) -> None:
    """List a game's keys, bots and metrics."""
    from ..reports.terminal.descriptions import declarations, params_lines

    study = s.load(game)
    s.print(lambda: declarations(study), lambda: params_lines(study))


@command({"json", "quiet"})
def init(
    s: "Session",
    game: Annotated[str, Argument(metavar="GAME", help="A shipped game, or custom for a game of your own.")],
    folder: Annotated[Path, Argument(metavar="DIR")],
) -> None:
    """Write a folder to start from: a commented study and its sheets."""
    from ..analysis.commands.init import init

    paths = list(map(str, init(game, folder)))
    then = f"\nNext: tabletune check {s.quoted(folder / 'study.toml')}"
    s.print(lambda: {"files": paths}, lambda: [*(f"Wrote {path}" for path in paths), then])
