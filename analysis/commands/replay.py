"""Game N of a run, move by move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Unpack

import numpy as np

from ...sim.drawing import Mark
from ...sim.engine.kernel import Mode
from ...sim.engine.loop import job as col
from ...sim.engine.rules.game import Game, Labels
from ...sim.engine.rules.seat_view import ZoneView
from ...sim.engine.schema.errors import CrashError, GameError, InputError, Problem
from ...sim.engine.schema.limits import MAX_GAMES
from ...sim.engine.schema.params import Param
from ...sim.engine.stepper import Event, Stepper
from ..runner.chunks import Plan
from ..runner.faults import describe_failure
from ..runner.loading import StudyLike, prepared
from ..runner.runner import Options, Runner
from ..study.study import Study

# In a longer game, several actions make one step, so that its pictures stay small.
_MOST_STEPS = 1000
_EVENTS_BEFORE_A_CRASH = 40


@dataclass(frozen=True)
class Step:
    """One action, with what led up to it and what followed from it, and how things then stood."""

    events: list[Event]
    progress: list[float]
    text: str
    picture: tuple[Mark, ...]
    zones: tuple[ZoneView, ...] = ()  # for a card game that draws no picture of its own


@dataclass(frozen=True)
class Replay:
    study: Study
    number: int
    steps: list[Step]

    @property
    def events(self) -> list[dict[str, Any]]:
        """Each event as `replay --json` prints it. The first is `start` and the last is `end`."""
        return [{"event": e.name, **e.fields, "text": e.text} for step in self.steps for e in step.events]

    def lines(self) -> Iterator[str]:
        picture = ""
        for step, following in zip_longest(self.steps, self.steps[1:]):
            for event in step.events:
                if event.starts_round:
                    yield f"\nRound {event.starts_round}"
                if event.name == "end" and step.text:
                    yield f"\n{step.text}\n"
                yield {"turn": "  ", "start": "", "end": ""}.get(event.name, "    ") + event.text
            if following is None or step.text in ("", picture):
                continue
            # The board is shown between rounds, or if a round began within the step, at the step's end.
            if any(event.starts_round for event in (*step.events[1:], following.events[0])):
                picture = step.text
                yield f"\n{picture}\n"


def replay(study: StudyLike, game: int, *, seed: int | None = None, **options: Unpack[Options]) -> Replay:
    """Play game number `game` again. Games count from 0, as in the per-game table."""
    Param(0, "", 0, MAX_GAMES).validate(game, "--game")
    study = prepared(study, None, seed)
    with Runner(**options) as runner:
        try:
            return retell(runner, study, int(game))
        except CrashError as error:
            story = _up_to_the_crash(study, int(game))
            if not story:
                raise
            text = "\n  ".join([f"{error}\nWhat led to it:", *story[-_EVENTS_BEFORE_A_CRASH:]])
            raise CrashError(replace(error.details[0], text=text)) from error


def _up_to_the_crash(study: Study, game: int) -> list[str]:
    """The events of a game that crashes. There are none if it takes a search, or one of the checks, to get there."""
    if study.searches:
        return []
    stepper, events = Stepper(study.simulator(), game, strict=True), []
    try:
        events += stepper.start()
        while not stepper.state.over and (action := stepper.choice()) in stepper.legal():
            events += stepper.step(action)
    except InputError:
        return []
    except Exception:
        return [event.text for event in events + stepper.untold()]
    return []


def _split_off_lead_ins(events: list[Event], game: Game) -> tuple[list[Event], list[Event]]:
    """An action's own events, and those at their end that lead up to the next: a new turn, and its roll."""
    cut = len(events)
    while cut and events[cut - 1].name in ("turn", *game.lead_ins):
        cut -= 1
    return events[:cut], events[cut:]


def _play_steps(stepper: Stepper, game: Game, labels: Labels, actions: Sequence[int]) -> list[Step]:
    def picture() -> list[Mark]:
        return list(game.picture(stepper.state, stepper.design, labels)) if game.picture else []

    def step(events: list[Event], before: list[Mark], after: list[Mark]) -> Step:
        marks = [mark for mark in after if not mark.leads_in] + [mark for mark in before if mark.leads_in]
        text = game.show(stepper.state, stepper.design, labels) if game.show else ""
        return Step(events, stepper.progress(), text, tuple(marks), () if game.picture else stepper.zones())

    opening, pending = _split_off_lead_ins(stepper.start(), game)
    if not actions:
        return [step(opening + pending, [], picture())]
    before = picture()
    steps, stride = [step(opening, [], before)], len(actions) // _MOST_STEPS + 1
    for number, action in enumerate(actions, 1):
        last = number == len(actions)
        if number % stride and not last:
            pending += stepper.step(action)
            continue
        if stride > 1 and game.lead_ins:
            before = picture()
        events = stepper.step(action)
        own, lead_ins = (events, []) if last else _split_off_lead_ins(events, game)
        after = picture()
        # A turn whose actions tell nothing still has its step.
        if own or last or (pending and any(event.name == "turn" for event in lead_ins)):
            steps.append(step(pending + own, before, after))
            pending = []
        pending += lead_ins
        before = after
    return steps


def retell(runner: Runner, study: Study, game: int, check: bool = False) -> Replay:
    simulator = runner.simulator(study)
    mode = Mode(jit=False, check=check) if runner.spares_a_compile(study, check) else runner.mode(check)
    # First under watch, in case it is a game that crashes or hangs.
    runner.play_one(Plan([simulator], mode, keep_rows=True), game)
    row, actions = simulator.record(game, mode)
    stepper = Stepper(simulator, game)
    try:
        steps = _play_steps(stepper, study.game, simulator.labels, list(actions))
    except InputError:
        raise
    except Exception as error:
        raise CrashError(describe_failure(error, game)) from error
    if not np.array_equal(stepper.row(), row):
        text = (
            f"Game {game} plays differently in plain Python than compiled. Do the rules use chance other "
            "than tabletune's, a global that changes, or numbers beyond 64 bits?"
        )
        raise GameError(Problem(text, game=game))

    seats, blocks, state = range(study.players), simulator.columns.blocks, stepper.state
    start: dict[str, Any] = {"game": game, "seed": study.seed}
    start["bots"] = who = [simulator.bots[row[blocks["seated_bots"] + seat]] for seat in seats]
    if study.game.roles:
        start["roles"] = [study.game.roles[state.role[seat]] for seat in seats]
        who = [f"{bot} as {role}" for bot, role in zip(who, start["roles"], strict=True)]
    text = f"{study.game.title}, game {game} of seed {study.seed}"
    if simulator.variants:
        start[study.game.variant] = simulator.variants[state.variant]
        text += f", on {simulator.variants[state.variant]}"
    seating = ", ".join(f"seat {seat + 1} {name}" for seat, name in enumerate(who))
    steps[0].events.insert(0, Event("start", start, f"{text}: {seating}."))

    end: dict[str, Any] = {"winners": [seat + 1 for seat in seats if row[blocks["wins"] + seat]]}
    end |= {
        "unfinished": bool(row[col.UNFINISHED]),
        "turns": state.turns,
        "rounds": int(row[col.ROUNDS_PLAYED]),
    }
    if study.game.timed:
        end["minutes"] = int(row[col.TIME_PLAYED]) / col.PER_SECOND / 60
    if study.game.scored:
        end["score"] = [int(state.score[seat]) for seat in seats]
    end["counters"] = {name: int(row[entry.column]) for name, entry in simulator.columns.counters.items()}
    steps[-1].events.append(Event("end", end, _ending(end)))
    return Replay(study, game, steps)


def _ending(end: dict[str, Any]) -> str:
    winners = " and ".join(map(str, end["winners"]))
    result = f"Seats {winners} win" if len(end["winners"]) > 1 else f"Seat {winners} wins" if winners else "Nobody wins"
    minutes = f", about {end['minutes']:.0f} minutes" if "minutes" in end else ""
    result = "Stopped unfinished" if end["unfinished"] else result
    return f"{result} after {end['turns']} turns ({end['rounds']} rounds{minutes})."
