"""`check`: play test games with every safeguard on. It is the conformance suite for any game."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Unpack

import numpy as np

from ...sim.engine.kernel import Mode
from ...sim.engine.schema.errors import GameError, Problem
from ...sim.engine.schema.records import Words
from ..inputs.problems import Problems
from ..results.result import Result
from ..runner.chunks import Plan
from ..runner.loading import StudyLike, prepared
from ..runner.request import Request
from ..runner.runner import Options, Runner
from ..study.axes import check_values, read_axes
from ..study.knobs import read_knobs
from ..study.study import Study, at_players
from .examples import run_examples
from .replay import retell

_GAMES = 300
_TRAINING_GAMES = 2000
_PYTHON_GAMES, _PYTHON_SECONDS = 30, 5
_FIRST_SECONDS = 0.3


@dataclass(frozen=True)
class Checked:
    """A study that passed. `passed` says what was tested, a sentence each."""

    study: Study
    result: Result
    passed: list[str]
    warnings: list[str]
    unreached: list[Problem] = field(default_factory=list)  # of rules in words. Each is among the warnings too.


def _tables(study: Study) -> Iterator[Study]:
    """The study's own table first, then each other bot, then the fewest and the most players."""
    yield study
    yield from (study.set({"bots": [name]}) for name in study.other_bots)
    for players in sorted(set(study.game.players) - {study.players}):
        yield at_players(study, players)


def _briefly_trained(study: Study) -> Study:
    """A check is run after each edit, and needs a learner that plays but not one that plays well."""
    long = (bot.name for bot in study.lineup if bot.learner and bot.learner["games"] > _TRAINING_GAMES)
    changes = {f"bot.{name}.games": _TRAINING_GAMES for name in long}
    return study.set(changes) if changes else study


def _read_what_may_vary(study: Study) -> None:
    """Mistakes in [sweep] and [tune] would otherwise show only when those commands are run."""
    problems = Problems(dict.fromkeys(study.section("sweep"), "[sweep]"))
    with problems.about():
        for axis in read_axes(study, study.section("sweep"), "[sweep]", fine=True):
            with problems.about(axis.key):
                check_values(study, axis)
    with problems.about():
        read_knobs(study, study.section("tune"))
    problems.raise_any()


def _rows(runner: Runner, study: Study, games: int, check: bool) -> tuple[Words, Result]:
    chunks: list[Words] = []
    with _naming_the_table(study):
        request = runner.one(
            Request([study], games, on_rows=lambda _, rows: chunks.append(rows), check=check), "Checking"
        )
    return np.concatenate(chunks), request.results()[0]


def _first_answer(runner: Runner, study: Study, games: int) -> None:
    """Most slips show in the first few games, and those need not wait for the compiler."""
    plan, started = Plan([runner.simulator(study)], Mode(jit=False, check=True), keep_rows=True), time.monotonic()
    with _naming_the_table(study):
        for number in range(min(games, _PYTHON_GAMES)):
            runner.play_one(plan, number)
            if time.monotonic() - started > _FIRST_SECONDS:
                break
    played = "The first game passes" if number == 0 else f"The first {number + 1} games pass"
    runner.progress.say(f"{played} in plain Python.")


@contextmanager
def _naming_the_table(study: Study) -> Iterator[None]:
    try:
        yield
    except GameError as error:
        fault = error.details[0]
        if fault.game is None:
            raise
        bots = ", ".join(dict.fromkeys(study.values["bots"]))
        raise GameError(replace(fault, text=f"With {study.players} players ({bots}): {error}")) from error


def _require_the_same(runner: Runner, plan: Plan, rows: Words, number: int, otherwise: str) -> None:
    if not np.array_equal(runner.play_one(plan, number)[0], rows[number]):
        raise GameError(Problem(f"Game {number} {otherwise}", game=number))


def check(
    study: StudyLike, *, games: int | None = None, seed: int | None = None, **options: Unpack[Options]
) -> Checked:
    """Raises GameError, naming the game's number and the line, if the rules or a bot misbehave."""
    study = prepared(study, games, seed)
    study.verify()
    _read_what_may_vary(study)
    examples = run_examples(study)
    study = _briefly_trained(study)
    count = games or (10 if study.searches else _GAMES)
    tables = list(_tables(study))
    with Runner(**options) as runner:
        count = count if runner.jit or games else 5
        if runner.spares_a_compile(study, check=True):
            _first_answer(runner, study, count)
        rulebook = study.game.rulebook
        examined = rulebook.examine(runner.simulator(study), count, runner.mode(check=True)) if rulebook else None
        if examined and examined.problems:
            raise GameError(*examined.problems)
        rows, result = _rows(runner, study, count, check=True)
        results = [result, *(_rows(runner, table, count, check=True)[1] for table in tables[1:])]
        loops = list(dict.fromkeys(table.about_loops for table in results if table.looping))
        invariants = "every invariant held, " if study.game.invariant else ""
        hidden = "what it cannot see was" if study.game.hides else "the dice and piles to come were"
        passed = [
            f"{count * len(tables):,} games at {len(tables)} tables: every action was legal, every index in range, "
            f"{invariants}and {'no step hung' if loops else 'no rule looped for ever'}.",
            f"No bot changed the state, or chose differently when {hidden} redealt.",
        ]
        if study.game.store:
            passed.append("No card was made or lost.")
        if study.learns:
            passed.append(f"The learner, trained on at most {_TRAINING_GAMES:,} games, saw only what its seat may.")
        for number in range(min(count, 20)):
            alone = Plan([runner.simulator(study)], runner.mode(check=True), keep_rows=True)
            why = "depends on the games played before it. Do the rules change the design?"
            _require_the_same(runner, alone, rows, number, why)
        passed.append("A game's result depends on its number alone, not on what was played before it.")
        if runner.jit and not study.searches:
            same = _same_in_python(runner, study, rows)
            passed.append(f"The first {'game is' if same == 1 else f'{same} games are'} the same in plain Python.")
        told = retell(runner, study, 0, check=True)
    if result.looping and result.value("unfinished") == 1:
        raise GameError(f"No game ends. {result.about_loops}")
    if result.stopped_by and all(table.value("unfinished") == 1 for table in results):
        raise GameError(*result.stopped_by, "No game ends, whichever bot plays.")
    if all(table.value("unfinished") == 1 for table in results):
        raise GameError(
            f"No game ends, whichever bot plays: game 0 was stopped at max_rounds = {study.values['max_rounds']}, "
            "or in a turn that would not end. Do the rules reach end_turn(), and win() or finish()?"
        )
    warnings = list(dict.fromkeys([*result.warnings, *loops]))
    if not study.game.redeal and study.game.piles:
        hidden = "piles and zones" if study.game.store else "piles"
        warnings.append(f"The game has no redeal(), so all but its {hidden} counts as open: a bot may read any hand.")
    if unworded := sorted({event["event"] for event in told.events if "values" in event} - set(study.game.events)):
        warnings.append(f"`events` has no words for {', '.join(unworded)}, so replays show bare numbers, seats from 0.")
    unreached = list(examined.unreached) if examined else []
    warnings += [*_defaults_out_of_range(study), *(problem.text for problem in unreached)]
    return Checked(study, result, [*(examined.passed if examined else examples), *passed], warnings, unreached)


def _defaults_out_of_range(study: Study) -> Iterator[str]:
    for key, declared in study.game.params.items():
        low, high = declared.bounds
        if declared.takes_numbers and isinstance(declared.default, int | float) and not low <= declared.default <= high:
            yield f"{key} is {declared.default} by default, but a study can only set it to {declared.allowed}."


def _same_in_python(runner: Runner, study: Study, rows: Words) -> int:
    plan, started = Plan([runner.simulator(study)], Mode(jit=False), keep_rows=True), time.monotonic()
    for number in range(min(len(rows), _PYTHON_GAMES)):
        why = "plays differently in plain Python than compiled. Does a number outgrow 64 bits, or a global change?"
        _require_the_same(runner, plan, rows, number, why)
        if time.monotonic() - started > _PYTHON_SECONDS:
            break
    return number + 1
