"""The Play screen's games: a replay at any step, or a person's seat from any step on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ...analysis.commands.play import Match
from ...analysis.experiments.story import tell_story
from ...analysis.study.study import Study
from ...analysis.study.texts import described
from ...reports.terminal.play import ending_lines
from ...sim.drawing import Mark
from ...sim.engine.deciding import Searcher
from ...sim.engine.schema import sheets
from ...sim.engine.schema.errors import InputError
from ...sim.engine.stepper import Event, Stepper
from .. import jobs
from ..answers import Move, NotableGames, Table
from .kernels import kernel_of, wait_for
from .link import Link
from .opening import open_study, ready_study

_STORY_GAMES = 5000
_EVENTS_KEPT = 80
_WITHHELD = "This game does not say which of its events are secret, so none is shown."


class _Match(Match):
    """One that can begin part of the way through the bots' own game, and that can be drawn."""

    def __init__(self, study: Study, job: jobs.Sit, link: Link) -> None:
        self._link, self._opening, self.is_replay = link, job.step, job.seat is None
        self.taken: tuple[int, ...] = ()
        self.frames: list[Table] = []
        self._logs: list[list[Event]] = []  # since each of the person's decisions
        super().__init__(study, seat=(job.seat or 0) + 1, game=job.game)

    def _play_the_bots(self, events: list[Event]) -> None:
        state = self._stepper.state
        while not state.over and (self.is_replay or len(self._actions) < self._opening):
            if self.is_replay:
                self.frames.append(self._frame(events))
            events = events[-_EVENTS_KEPT:] + self._step(self._bots_choice())
        if self.is_replay:
            self.frames.append(self._frame(events))
        super()._play_the_bots(events)
        self._logs.append(self.events)

    def _bots_choice(self) -> int:
        self._link.check()
        if self._searcher and self._searcher.kernel.needs_compiling:
            wait_for(self._searcher.kernel, self._link)
        return super()._bots_choice()

    def go_to(self, actions: tuple[int, ...]) -> None:
        while self.taken != actions[: len(self.taken)]:
            self.undo()
            self.taken, self._logs = self.taken[:-1], self._logs[:-1]
        for action in actions[len(self.taken) :]:
            self.take(action)
            self.taken += (action,)

    @cached_property
    def _cards(self) -> dict[str, tuple[str, str]]:
        named = [(spec, self.study.tables[name][0]) for name, spec in self.study.game.sheets.items() if spec.named]
        return {row["name"]: _face(spec, table, index) for spec, table in named for index, row in enumerate(table.rows)}

    def _picture(self, stepper: Stepper) -> list[Mark]:
        draw = self.study.game.picture
        return list(draw(stepper.state, stepper.design, self._simulator.labels)) if draw else []

    def _ending(self, seat: int) -> str:
        return " ".join(ending_lines(self.ending, seat)) if self.ending else ""

    def _frame(self, events: Sequence[Event]) -> Table:
        """As an onlooker sees it."""
        game, stepper = self.study.game, self._stepper
        picture = self._picture(stepper)
        text = game.show(stepper.state, stepper.design, self._simulator.labels) if game.show else ""
        deciding = None if stepper.state.over else int(stepper.state.seat)
        parts = stepper.zones(), picture, list[float](), text, _told(events), self._cards
        return Table(
            self.number, None, self.seating, deciding, *parts, step=len(self._actions), ending=self._ending(-1)
        )

    def _picture_as_seen(self) -> list[Mark]:
        """A game draws all that it knows. So it draws redealt copies, and only what they share is kept."""
        if not (self.study.game.hides and self.study.game.picture):
            return self._picture(self._stepper)
        if self.ending:  # a game's redeal need not work on a game that has ended
            return []
        first, *others = (self._picture(copy) for copy in self._view._copies(self._stepper))
        shared = set(first).intersection(*others)
        return [mark for mark in first if mark in shared]

    def as_seen(self) -> Table:
        view, picture = self._stepper.view(self.seat), self._picture_as_seen()
        text, zones = self.table(), replace(view, scores=(), question="").text
        return Table(
            self.number,
            self.seat,
            self.seating,
            None if self.ending else self.seat,
            () if self.study.game.view else view.zones,  # a game that words its own table knows best what is secret
            picture,
            bounds_of(picture),
            text.replace(zones, "").replace(f"Your choice: {view.question}", "").strip() if view.zones else text,
            _told([event for log in self._logs for event in log]),
            self._cards,
            question=view.question,
            moves=[] if self.ending else [Move(option.action, option.parts) for option in self.options()],
            ending=self._ending(self.seat),
            note=_WITHHELD if self.withholds_events else "",
        )

    def hint(self, link: Link) -> int:
        """The learner is taken through the same game, and asked at the person's seat."""
        study = self.study.set({"bots": ["learner"]})
        if not study.learns:
            raise InputError("This study has a bot of its own called learner, so the learner cannot be asked.")
        wait_for(kernel_of(study), link)
        with link.runner() as runner:
            simulator = runner.simulator(study)
        stepper, learner = Stepper(simulator, self.number), Searcher(simulator, jit=False)
        stepper.start()
        for action in self._actions:
            link.check()
            if stepper.state.seat == self.seat:  # it mixes its play, and each choice moves its luck on
                learner.choice(stepper)
            stepper.step(action)
        if sorted(set(stepper.legal())) != self._legal():
            raise InputError("The learner cannot follow this game, since other bots change how it is dealt.")
        return learner.choice(stepper)


def _face(spec: sheets.SheetSpec, table: sheets.Table, index: int) -> tuple[str, str]:
    row = table.rows[index]
    if not (spec.is_open or index in table.readings):
        return "", described(spec, table, index) or ""
    own = [(name, row[name]) for name in table.own if row[name] is not None and not name.startswith(("count", "start"))]
    return " · ".join(cell if isinstance(cell, str) else f"{name} {cell}" for name, cell in own), row["text"] or ""


def bounds_of(marks: Sequence[Mark]) -> list[float]:
    from ...reports.render.viewer import _frame

    return _frame(marks) if marks else []


def _told(events: Sequence[Event]) -> list[tuple[str, str]]:
    lines = []
    for event in events[-_EVENTS_KEPT:]:
        if event.starts_round:
            lines.append(("round", f"Round {event.starts_round}"))
        lines.append(("turn" if event.name == "turn" else "event", event.text))
    return lines


_in_hand: dict[object, _Match] = {}


def sit(job: jobs.Sit, link: Link) -> None:
    key = job.design.key, job.game, job.seat, job.step if job.seat is not None else 0
    # It is put back only when all went well, since a job that stops may leave it in the middle of a move.
    match = _in_hand.pop(key, None)
    _in_hand.clear()
    if match is None:
        study = open_study(job.design, link)
        if study.learns:  # other bots play in plain Python, and need no compiling
            ready_study(job.design, link)
        with link.watched():
            match = _Match(study, job, link)
    with link.watched():
        if match.is_replay:
            frames = match.frames
            frame = frames[max(0, min(job.step, len(frames) - 1))]
            table = replace(frame, steps=len(frames) - 1, bounds=bounds_of([*frames[0].picture, *frame.picture]))
        else:
            match.go_to(job.actions)
            table = match.as_seen()
    _in_hand[key] = match
    link.send(table)
    if job.with_hint and table.moves:
        link.send(replace(table, hint=match.hint(link)))


def find_games(job: jobs.FindGames, link: Link) -> None:
    study = ready_study(job.design, link)
    with link.runner() as runner:
        story = tell_story(runner, study, min(study.games, 50 if study.searches else _STORY_GAMES))
    link.send(NotableGames(story.notable, story.games))
