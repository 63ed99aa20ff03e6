"""Play: a seat against the bots, or any of their games move by move."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from nicegui import ui

from ...analysis.commands.perspective import Option
from ...reports.terminal.menus import entries, matching
from ...reports.words import counted, sentence
from .. import jobs
from ..answers import NotableGames, Table
from ..state.bench import Bench
from ..widgets.basics import box, button, command_button, heading, icon_button, notice, progress, small, text_field
from ..widgets.following import follow, redraw
from ..widgets.tabletop import tabletop

_GAMES_TO_DEAL_FROM = 100_000


def _sit(bench: Bench, job: jobs.Sit, doing: str = "The bots are playing") -> None:
    bench.table.start(job, doing)


def _begin(bench: Bench, game: int, seat: int | None, step: int = 0) -> None:
    bench.table.forget()
    _sit(bench, jobs.Sit(bench.design, game, step, seat), "Setting the table")


def _leave(bench: Bench) -> None:
    bench.table.cancel()
    bench.table.forget()
    bench.changed()


def _job(bench: Bench) -> jobs.Sit:
    """That of the table as it is shown."""
    job = bench.table.asked(Table)
    assert isinstance(job, jobs.Sit)
    return replace(job, with_hint=False)


def play_screen(bench: Bench) -> None:
    def sitting() -> object:
        table = bench.table.answer(Table)
        return table and (table.game, table.seat, table.steps)

    with box("tt-page tt-broad"):
        redraw(bench, sitting, lambda found: _game(bench) if found else _lobby(bench))


def _lobby(bench: Bench) -> None:
    def find(state: tuple[str, bool]) -> None:
        if state[1] and not (
            bench.notable.job and bench.notable.job.design.key == state[0] and not bench.notable.was_cut_short
        ):
            bench.notable.start(jobs.FindGames(bench.design), "Looking for games worth watching")

    def seats(players: int) -> None:
        for seat in range(players):
            deal = lambda seat=seat: _begin(bench, secrets.randbelow(_GAMES_TO_DEAL_FROM), seat)  # noqa: E731
            button(f"Play as seat {seat + 1}", deal, "" if seat else "main")

    def notable(found: NotableGames | None) -> None:
        for name, game in found.games.items() if found else ():
            button(name, partial(_begin, bench, game, None), icon="movie")

    heading("Play")
    progress(bench, bench.table)
    with box("tt-lobby"):
        with box("tt-panel tt-form"):
            heading("Take a seat", 3)
            ui.label("Play your draft against its bots. You see only what your seat may see, and you can undo.")
            redraw(bench, lambda: len(bench.outline.seated), seats, "tt-row")
        with box("tt-panel tt-form"):
            heading("Watch the bots", 3)
            ui.label("Step through one of the games behind the figures, and take over wherever you like.")
            progress(bench, bench.notable, cancels=False)
            is_current = partial(bench.notable.is_about, NotableGames)
            redraw(
                bench,
                lambda: bench.notable.answer(NotableGames) if is_current(bench.design.key) else None,
                notable,
                "tt-row",
            )
            with box("tt-row"):
                number = ui.number("Or a game by its number", value=0, min=0, precision=0).props("outlined dense")
                button("Watch", lambda: _begin(bench, max(0, int(number.value or 0)), None))
    follow(bench, lambda: (bench.design.key, bench.is_fresh), find)


def _game(bench: Bench) -> None:
    first, job = bench.table.answer(Table), _job(bench)
    assert first

    def table() -> Table:
        return bench.table.answer(Table) or first

    def out_of_date(is_old: bool) -> None:
        if is_old:
            with notice("unsettled", "history"), box("tt-row"):
                ui.label("The design has changed since this game began.").classes("tt-grow")
                button("Begin it again with the new one", partial(_begin, bench, first.game, first.seat))

    with box("tt-page-head"):
        heading(f"Game {first.game}" + ("" if first.seat is None else f": you are seat {first.seat + 1}")).classes(
            "tt-grow"
        )
        button("Leave the table", partial(_leave, bench))
        words = ["replay"] if first.seat is None else ["play", "--seat", first.seat + 1]
        command_button(bench, lambda: [words[0], job.design.study, *words[1:], "--game", first.game])
    redraw(bench, lambda: not bench.table.is_about(Table, bench.design.key), out_of_date)
    with box("tt-game"):
        redraw(bench, lambda: replace(table(), hint=None), tabletop, "tt-panel tt-felt")
        with box("tt-panel tt-side"):
            if first.seat is None:
                _replay_controls(bench, first)
            else:
                redraw(bench, table, partial(_choices, bench), "tt-stack tt-choices")
            with box("tt-wait"):
                progress(bench, bench.table)
            heading("What happened", 3)
            redraw(bench, lambda: (table().events, table().note), lambda state: _log(*state), "tt-log")


def _log(events: list[tuple[str, str]], note: str) -> None:
    with box():  # its holder scrolls from the bottom, where the latest is
        for kind, text in events:
            ui.label(text).classes(f"tt-log-{kind}")
        if note:
            small(note)


def _choices(bench: Bench, table: Table) -> None:
    job = _job(bench)
    options = [Option(move.action, move.parts) for move in table.moves]

    def take(option: Option) -> None:
        if not bench.table.is_running or getattr(bench.table.job, "with_hint", False):  # not twice, for a double click
            _sit(bench, replace(job, actions=(*job.actions, option.action)))

    @ui.refreshable
    def moves(listed: Sequence[Option]) -> None:
        for index, entry in enumerate(entries(listed) if listed else ()):
            is_one = len(entry.options) == 1
            made = button(
                sentence(entry.text),
                partial(take, entry.options[0]) if is_one else partial(moves.refresh, entry.options),
            )
            made.classes("tt-move tt-hinted" if any(one.action == table.hint for one in entry.options) else "tt-move")
            if index == 0 and job.actions:
                made.props("autofocus")
        if len(listed) < len(options):
            button("All the moves", partial(moves.refresh, options), "quiet", "arrow_back")

    with box("tt-row tt-nowrap"):
        heading(table.ending or sentence(table.question) or "Your move", 3).classes("tt-grow tt-question")
        undo = button("Undo", lambda: _sit(bench, replace(job, actions=job.actions[:-1])), icon="undo")
        undo.props('aria-label="Undo my move"').enabled = bool(job.actions)
    if table.ending:
        button("Play again", lambda: _begin(bench, secrets.randbelow(_GAMES_TO_DEAL_FROM), table.seat), "main")
        return
    if len(entries(options)) < len(options):
        search = text_field(f"Find among {counted(len(options), 'move')}")
        search.on_value_change(lambda event: moves.refresh(matching(options, event.value)))
    with box("tt-moves"):
        moves(options)
    if hinted := next((one for one in options if one.action == table.hint), None):
        with notice("fine", "lightbulb"), box("tt-row tt-nowrap"):
            ui.label(f"The learner would: {hinted.label}").classes("tt-grow")
            button("Do that", partial(take, hinted))
    elif len(options) > 1:
        ask = partial(_sit, bench, replace(job, with_hint=True), "Asking the learner")
        button("What would the learner do?", ask, "quiet", "lightbulb")


def _replay_controls(bench: Bench, first: Table) -> None:
    def step() -> int:
        """That which was last asked for, so that quick clicks all count."""
        return bench.table.job.step if isinstance(bench.table.job, jobs.Sit) else 0

    def go(to: float) -> None:
        if bench.table.answer(Table) and (wanted := int(max(0, min(to, first.steps)))) != step():
            _sit(bench, replace(_job(bench), step=wanted), "")

    def sit_down(job: jobs.Sit) -> None:
        bench.table.forget()
        _sit(bench, job, "Setting the table")

    def take_over(table: Table | None) -> None:
        if table and table.deciding is not None:
            job = replace(_job(bench), step=table.step, seat=table.deciding)
            button(
                f"Take over seat {table.deciding + 1} from here",
                partial(sit_down, job),
                "main",
            )
        elif table:
            ui.label(table.ending).classes("tt-strong tt-question")

    def show(table: Table | None) -> None:
        if table:
            where.text = f"Step {table.step} of {table.steps}"
            if not bench.table.is_running or table.step == step():
                slider.value = table.step

    with box("tt-row tt-nowrap"):
        where = heading("", 3).classes("tt-grow")
        icon_button("first_page", "First step", partial(go, 0))
        icon_button("chevron_left", "Previous step", lambda: go(step() - 1))
        icon_button("chevron_right", "Next step", lambda: go(step() + 1))
        icon_button("last_page", "Last step", partial(go, first.steps))
    slider = ui.slider(min=0, max=first.steps, value=first.step).props('dense aria-label="Step"')
    slider.on("update:model-value", lambda event: go(event.args), throttle=0.1)
    follow(bench, lambda: bench.table.answer(Table), show)
    redraw(bench, lambda: bench.table.answer(Table), take_over)
    small("A replay shows every hand. Once you take over, you see only your own.")
