"""The figures beside the design: rough ones at once, and then those of ever more games, up to the study's own."""

import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

from ...analysis.runner.request import Request
from ...analysis.runner.runner import Runner
from ...analysis.study.study import Study
from ...reports.words import the_bots
from ...sim.engine.schema.errors import GameError, InputError
from .. import jobs
from . import learners
from .kernels import is_compiling, kernel_of, wait_for
from .link import Link
from .opening import open_study, read_study, ready_study
from .outlining import outline_despite, outline_of
from .wording import figures_of
from .worth import weigh_cards

_SECONDS_BETWEEN = 0.3
_FIRST_GAMES = 24
_PLAIN_SECONDS = 3  # any longer would only hold up the compiler
_STAND_IN_GAMES = 2000
_GAMES_BEFORE_WORTH = 10_000
_IN_HAND = "These come from the learner in hand, which has not adapted to this design yet. It is training now."
_UNTRAINED = "The learner is not trained yet, so these come from {}. They will change."


def measure(job: jobs.Measure, link: Link) -> None:
    try:
        with link.watched():
            study = read_study(job.design)
            link.check()
            if job.outline_first:
                study.verify()
                link.send(outline_of(job.design, study))
            study.simulator()
        link.check()
        try:
            _measure(job, study, link)
        except GameError:
            if not (job.against and job.doubts_pinned):
                raise
            _measure(replace(job, pinned=None), study, link)  # the fault may be the pinned version's
    except InputError as error:
        with link.watched():
            try:
                link.send(outline_of(job.design, open_study(job.design, link)))
            except InputError:
                link.send(outline_despite(job.design, error))
        raise


def _measure(job: jobs.Measure, study: Study, link: Link) -> None:
    def outline() -> None:
        if not job.outline_first:
            with link.watched(), link.interruptible():
                found = outline_of(job.design, study)
            link.send(found)

    pinned = _pinned(job, study, link)
    with link.runner() as runner:
        if study.learns:
            _play_with_stand_ins(job, study, pinned, link, outline)
            wait_for(kernel_of(study), link)
            learners.train(job.design, study, runner, link, keeps=True)
        else:
            _first_games(runner, study, None if pinned and pinned.learns else pinned, link, "", outline)
        if pinned and job.pinned:
            if pinned.learns and job.doubts_pinned:  # it may not be trained yet
                play(runner, Request([study], min(study.games, _STAND_IN_GAMES)), link)
            wait_for(kernel_of(pinned), link)
            learners.train(job.pinned, pinned, runner, link)
        request = Request([pinned, study] if pinned else [study], min(study.games, _GAMES_BEFORE_WORTH))
        play(runner, request, link)
        open_study(job.design, link)  # the bots that are not seated are checked late, since no figure rests on them
        rounds = weigh_cards(runner, study, link)
        next(rounds, None)
        request.games = study.games
        play(runner, request, link)
        for _ in rounds:
            link.check()


def _pinned(job: jobs.Measure, study: Study, link: Link) -> Study | None:
    """The pinned version on this design's games, if the two can be paired as `compare` pairs them."""
    if not (job.pinned and job.against):
        return None
    with suppress(InputError), link.watched():
        pinned = read_study(job.pinned)
        if (pinned.seed, pinned.games) != (study.seed, study.games):
            pinned = pinned.set({"seed": study.seed, "games": study.games})
        pinned.simulator()
        if pinned.game is study.game or (pinned.source.files and pinned.source.is_python == study.source.is_python):
            return pinned
    return None


def _first_games(
    runner: Runner, study: Study, pinned: Study | None, link: Link, stand_in: str, then: Callable[[], None]
) -> None:
    """So few that they take no time, and in plain Python if the game is yet to be compiled."""
    kernel = kernel_of(study)
    if kernel.needs_compiling and not study.searches:
        with link.runner(jit=False) as plain, link.watched(), link.after_each_chunk(lambda: None):
            plain.teacher = runner.teacher
            request, started = Request([study], 0), time.monotonic()
            seconds = _PLAIN_SECONDS / (3 if is_compiling() else 1)
            while request.games < study.games and time.monotonic() - started < seconds:
                request.games = min(study.games, max(2, request.games * 3 // 2))
                link.send(figures_of(plain.one(request).results()[0], None, stand_in, brief=True))
    elif not kernel.needs_compiling:
        is_at_hand = pinned and not kernel_of(pinned).needs_compiling
        games = min(study.games, 2 if study.searches else _FIRST_GAMES)
        with link.after_each_chunk(lambda: None):
            _tell(
                runner.one(Request([pinned, study] if pinned and is_at_hand else [study], games)), link, stand_in, True
            )
    then()
    wait_for(kernel, link)
    if pinned:
        wait_for(kernel_of(pinned), link)


def _play_with_stand_ins(
    job: jobs.Measure, study: Study, pinned: Study | None, link: Link, then: Callable[[], None]
) -> None:
    """The same stand-ins play the pinned version, so that the change shows at once."""
    if pinned and (pinned.values["bots"] != study.values["bots"] or not pinned.learns):
        pinned = None
    with link.runner() as runner:
        trainings = None if kernel_of(study).needs_compiling else learners.in_hand(job.design, study)
        if trainings:
            runner.teacher, why = learners.InHand(runner, trainings), _IN_HAND
        else:
            study, pinned = learners.with_guides(study), pinned and learners.with_guides(pinned)
            why = _UNTRAINED.format(the_bots(list(dict.fromkeys(study.values["bots"]))))
            pinned = pinned if pinned and pinned.values["bots"] == study.values["bots"] else None
        _first_games(runner, study, pinned, link, why, then)
        play(runner, Request([pinned, study] if pinned else [study], min(study.games, _STAND_IN_GAMES)), link, why)


def _tell(request: Request, link: Link, stand_in: str, brief: bool = False) -> None:
    # The brief ones come first, and import what the rest need. An import must not be cut short.
    with nullcontext() if brief else link.interruptible():
        difference = request.differences()[0] if len(request.studies) > 1 else None
        figures = figures_of(difference.b if difference else request.results()[0], difference, stand_in, brief)
    link.send(figures)


def play(runner: Runner, request: Request, link: Link, stand_in: str = "") -> None:
    """Chunks come back in order, so the figures so far are those of a command with that many games."""
    due, told = time.monotonic() + _SECONDS_BETWEEN / 3, request.done

    def tell_if_due() -> None:
        nonlocal due, told
        if (now := time.monotonic()) > due and request.done > max(told, _FIRST_GAMES):
            told = request.done
            _tell(request, link, stand_in)
            due = time.monotonic() + max(_SECONDS_BETWEEN, 5 * (time.monotonic() - now))

    with link.after_each_chunk(tell_if_due):
        runner.one(request)
    _tell(request, link, stand_in)


def headline(job: jobs.Headline, link: Link) -> None:
    study = ready_study(job.design, link)
    with link.runner() as runner:
        (result,) = runner.results([study], study.games, "Measuring an earlier version")
    link.send(figures_of(result, None, brief=True))


def warm_up(job: jobs.WarmUp, link: Link) -> None:
    study = open_study(job.design, link)
    study = learners.with_guides(study) if study.learns else study
    if not (kernel_of(study).needs_compiling or study.searches):
        with link.runner() as runner:
            figures_of(runner.results([study], 2, "")[0], None)
