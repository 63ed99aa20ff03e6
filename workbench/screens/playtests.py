"""Playtests: real plays, typed in or brought in, on the simulated distributions."""

from collections.abc import Sequence
from functools import partial

from nicegui import ui

from ...analysis.playtests.plays import Play, sum_of
from ...reports.words import counted
from ...sim.engine.schema.errors import InputError
from .. import jobs
from ..answers import Playtests
from ..files import plays
from ..files.bringing import checked_upload
from ..files.snapshot import SHEET_SUFFIXES
from ..state.bench import Bench
from ..widgets.basics import (
    box,
    button,
    command_button,
    drop_zone,
    empty,
    heading,
    icon_button,
    progress,
    small,
    telling_why_not,
    text_field,
)
from ..widgets.charts import plays_on_games
from ..widgets.components import Chart
from ..widgets.figures import verdict_row
from ..widgets.following import follow, redraw


def playtests_screen(bench: Bench) -> None:
    task = bench.playtests

    def keep_up(state: tuple[str, bool]) -> None:
        if not plays.play_files(bench.design):
            task.cancel()
            task.forget()
            task.problems = ()
            bench.changed()
        elif state[1] and (task.job is None or task.job.design.key != state[0] or task.was_cut_short):
            task.start(jobs.Playtest(bench.design), "Playing beside your plays")

    with box("tt-page tt-broad"):
        with box("tt-page-head"):
            with box("tt-grow"):
                heading("Playtests")
                ui.label("Do the bots' games look like yours? A handful of real plays is enough to start.").classes(
                    "tt-muted"
                )
            command_button(bench, lambda: ["playtests", bench.design.study])
        with box("tt-two"):
            with box("tt-panel tt-form"):
                _form(bench)
                _files(bench)
            with box("tt-panel tt-results"):
                progress(bench, task, cancels=False)
                progress(bench, bench.applying, cancels=False)
                redraw(
                    bench,
                    lambda: (task.answer(Playtests), task.is_about(Playtests, bench.design.key)),
                    partial(_results, bench),
                )
    follow(bench, lambda: (bench.design.key, bench.is_fresh), keep_up)


def _number(field: ui.input, text: str | None = None) -> float | None:
    typed = (field.value if text is None else text).strip()
    if typed and (number := sum_of(typed.replace(",", "."))) is None:
        raise InputError(f'{field.props["label"]}: "{typed}" is not a number.')
    return number if typed else None


def _form(bench: Bench) -> None:
    def add() -> None:
        won = [_number(winner, one) for one in winner.value.replace(",", " ").replace("and", " ").split()]
        scored = tuple(_number(scores, one) for one in scores.value.replace(",", " ").split())
        count = _number(players)
        if not count or any(number is None or number % 1 for number in (count, *won)):
            raise InputError("The number of players, and the winning seat, must be whole numbers.")
        if scored and len(scored) != count:
            raise InputError(f"There are {counted(len(scored), 'score')}, but {counted(int(count), 'player')}.")
        winners = tuple(int(seat or 0) for seat in won) or None
        play = Play(int(count), _number(minutes), _number(rounds), winners, scored)
        if play == Play(int(count)):
            raise InputError("Give at least the minutes, the rounds, the winning seat or the scores.")
        bench.edit(plays.with_play(bench.design, play))
        for field in (minutes, rounds, winner, scores):
            field.value = ""
        minutes.run_method("focus")

    heading("Add a play", 3)
    with box("tt-pairs") as fields:
        players, minutes = text_field("Players"), text_field("Minutes")
        rounds, winner = text_field("Rounds"), text_field("Winning seat")
        scores = text_field("Scores in seat order, as 31 28 24").classes("tt-whole")
        follow(bench, lambda: bench.outline.value("players"), lambda count: players.set_value(str(count or "")))
    small("Leave out what nobody wrote down. Seat 1 went first, and a round is one turn each.")
    adding = button("Add this play", add, "main", "add")
    fields.on("keydown.enter", lambda: adding.run_method("click"))
    redraw(bench, lambda: plays.typed_plays(bench.design), partial(_typed, bench))


def _typed(bench: Bench, rows: dict[int, list[str]]) -> None:
    def remove(row: int) -> None:
        bench.edit(plays.without_play(bench.design, row))

    with box("tt-typed"):
        for row, cells in reversed(rows.items()):
            forms = ("{} players", "{} minutes", "{} rounds", "seat {} won")
            said = [form.format(cell) for form, cell in zip(forms, cells, strict=False) if cell]
            with box("tt-row tt-nowrap"):
                small(", ".join(filter(None, [*said, " – ".join(filter(None, cells[4:]))]))).classes("tt-grow")
                icon_button("close", f"Remove the play in row {row}", partial(remove, row))


def _files(bench: Bench) -> None:
    def take(name: str, data: bytes) -> None:
        bench.edit(plays.with_file(bench.design, checked_upload(name, data, (*SHEET_SUFFIXES, ".json", ".xml")), data))

    def remove(name: str) -> None:
        bench.edit(plays.without_file(bench.design, name))

    def choose(key: str, field: ui.input) -> None:
        with telling_why_not():
            bench.set_keys({key: field.value.strip() or None})

    def draw(names: list[str]) -> None:
        for name in names:
            with box("tt-row tt-nowrap"):
                ui.label(name).classes("tt-grow tt-clip")
                icon_button("close", f"Stop using {name}", partial(remove, name))
        asked = {"playtests.game": "Your game's name in the file", "playtests.sheet": "The tab with the plays"}
        for key, label in asked.items() if names else ():
            field = text_field(f"{label}, if it has several", str(bench.design.settings().get(key, "")))
            field.on("blur", partial(choose, key, field)).on("keydown.enter", partial(choose, key, field))

    drop_zone("Or bring in a file of plays", "Your own sheet, a BG Stats export or BoardGameGeek's plays XML", take)
    redraw(bench, lambda: [name for name in plays.play_files(bench.design) if name != plays.TYPED], draw)


def _results(bench: Bench, state: tuple[Playtests | None, bool]) -> None:
    found, is_current = state
    if found is None:
        with empty("groups", "No plays to show yet", "Add a play, and see where it falls among the bots' games."):
            return
    with box("tt-stack tt-plays" if is_current else "tt-stack tt-plays tt-old"):
        verdict_row(found.verdict)
        with box("tt-across"):
            for spread in found.spreads:
                with box():
                    heading(spread.title, 3)
                    Chart(spread.about, 190).put(option=plays_on_games(spread.bars))
        with box("tt-fix"):
            with box("tt-grow tt-stack"):
                for text in found.fitting:
                    ui.label(text)
            if found.fit:
                button("Apply", partial(bench.apply, found.fit), "main").enabled = is_current
        for index, (title, rows) in enumerate(found.tables):
            with ui.expansion(title, value=index == 0).props("dense"):
                _table(rows[:200])
        small(" ".join(found.notes))


def _table(rows: Sequence[Sequence[str]]) -> None:
    with box("tt-scroll"), box("tt-table", "table"):
        for index, row in enumerate(rows):
            with box(tag="tr"):
                for text in row:
                    with box(tag="td" if index else "th"):
                        ui.label(text)
