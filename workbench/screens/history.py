"""History: every saved version on one chart, any two compared, and any one restored."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from nicegui import ui

from ...analysis.stats.estimates import Estimate
from ...reports.words import counted
from ...sim.engine.schema.errors import InputError
from .. import jobs
from ..answers import Comparison, Figure, Figures
from ..files.changes import described
from ..files.history import Version
from ..files.snapshot import Snapshot
from ..state.bench import Bench
from ..widgets.basics import box, button, command_button, heading, notice, progress, select, small, telling_why_not
from ..widgets.charts import figures_along
from ..widgets.components import Chart
from ..widgets.figures import chip, figure_card, verdict_row
from ..widgets.following import follow, redraw

_DRAFT = 0  # in place of a version's number
_PAGE = 15
_MOST_CHANGES = 6


def _figures(version: Version) -> dict[str, Figure]:
    def figure(stored: dict[str, Any]) -> Figure:
        return replace(Figure(**stored), estimate=stored["estimate"] and Estimate(**stored["estimate"]))

    return {stored["metric"]: figure(stored) for stored in version.figures}


def _files_of(bench: Bench, number: int) -> Snapshot:
    return bench.design if number == _DRAFT else bench.history.snapshot(bench.history[number])


def history_screen(bench: Bench) -> None:
    def state() -> object:
        versions = [(one.number, one.games) for one in bench.history.versions]
        return versions, bench.design.key, bench.pinned and bench.pinned.number, bench.forms.get("versions")

    with box("tt-page tt-broad"):
        with box("tt-page-head"), box():
            heading("History")
            ui.label("Each Save is a version, and so is each change that you save from another program.").classes(
                "tt-muted"
            )
        if bench.history.damaged:
            with notice("watch"):
                ui.label(f"The records of {counted(len(bench.history.damaged), 'version')} are damaged, and left out.")
        with box("tt-halves"):
            with box("tt-stack"):
                with box("tt-panel tt-results"):
                    _chart(bench)
                with box("tt-panel tt-results"):
                    _comparison(bench)
            redraw(bench, state, lambda _: _versions(bench), "tt-panel tt-versions")
    follow(
        bench, lambda: (state(), bench.catching_up.is_running, bench.comparing.is_running), lambda _: _catch_up(bench)
    )


def _catch_up(bench: Bench) -> None:
    """Play the latest versions that were saved before they had all their figures."""
    tried = bench.forms.setdefault("caught up", set())
    if any(task.is_running for task in (bench.catching_up, bench.comparing, bench.playtests)):
        return
    for version in reversed(bench.history.versions[-_PAGE:]):
        if not version.is_final and version.number not in tried and version.files != bench.design.digests:

            def heard(answer: object, version: Version = version) -> None:
                if isinstance(answer, Figures):
                    bench.note(version, answer)

            with suppress(InputError):
                job = jobs.Headline(bench.history.snapshot(version))
                bench.catching_up.start(
                    job, f"Playing version {version.number}", heard, partial(tried.add, version.number)
                )
                return


def _chart(bench: Bench) -> None:
    def lines() -> list[tuple[int, dict[str, Figure]]]:
        found = [(version.number, _figures(version)) for version in bench.history.versions]
        if bench.draft.edited and bench.figures and bench.is_fresh and not bench.figures.stand_in:
            found.append((_DRAFT, {figure.metric: figure for figure in bench.figures.headline}))
        return found

    def titles() -> dict[str, str]:
        return {metric: figure.title for _, figures in lines() for metric, figure in figures.items()}

    def metric() -> str:
        return next((name for name in (bench.forms.get("history metric"), *titles()) if name in titles()), "")

    def choose(name: str) -> None:
        bench.forms["history metric"] = name
        bench.changed()

    def draw(state: tuple[list[tuple[int, dict[str, Figure]]], str]) -> None:
        labels = [str(number or "Draft") for number, _ in state[0]]
        chart.put(
            option=figures_along("Version", labels, {"": [(n, figures.get(state[1])) for n, figures in state[0]]})
        )

    with box("tt-row"):
        heading("Version by version", 3).classes("tt-grow")
        redraw(bench, titles, lambda options: select(options, "Show", metric(), choose).classes("tt-menu"))
    chart = Chart("The chosen figure in each version. The list has the same.", 230)
    follow(bench, lambda: (lines(), metric()), draw)
    redraw(bench, lambda: bench.catching_up.status, lambda status: status and small(status.text))


def _comparison(bench: Bench) -> None:
    pair: dict[str, int] = bench.forms.setdefault("pair", {})

    def options() -> dict[int, str]:
        names = {one.number: f"{one.title}: {one.note[:30]}" for one in reversed(bench.history.versions)}
        return ({_DRAFT: "Your draft"} if bench.draft.edited else {}) | names

    def menus(names: dict[int, str]) -> None:
        for side, usual in (("A", [*names, _DRAFT][min(1, len(names) - 1)]), ("B", next(iter(names), _DRAFT))):
            pair[side] = pair[side] if pair.get(side) in names and bench.comparing.job else usual
            select(
                names, f"{side}: {'before' if side == 'A' else 'after'}", pair[side], partial(pair.__setitem__, side)
            ).classes("tt-grow")

    def run() -> None:
        if pair["A"] == pair["B"]:
            raise InputError("Choose two different versions. With only one, change something in Design first.")
        bench.comparing.forget()
        bench.forms["compared"] = f"A is {options()[pair['A']]}. B is {options()[pair['B']]}."
        bench.comparing.start(jobs.Compare(_files_of(bench, pair["B"]), _files_of(bench, pair["A"])), "Playing both")

    def written(number: int) -> str:
        return bench.design.study if number == _DRAFT else bench.history.write_out(bench.history[number])

    def draw(done: Comparison | None) -> None:
        if done is None:
            small("Both play the same games with the same luck, so that even a small difference shows.")
            return
        small(f"{bench.forms['compared']} {done.games:,} of {counted(done.of, 'game')} each.")
        with box("tt-headline tt-across tt-compared"):
            for figure in done.figures:
                figure_card(figure, done.games == done.of)
        for verdict in done.verdicts:
            verdict_row(verdict)
        small(" ".join([f"What differs: {'; '.join(done.changes[:12]) or 'nothing that is played'}.", *done.notes]))

    heading("Compare two", 3)
    with box("tt-row tt-nowrap"):
        redraw(bench, options, menus)
        button("Compare", run, "main")
        command_button(bench, lambda: ["compare", *(written(pair[side]) for side in "AB")])
    progress(bench, bench.comparing)
    redraw(bench, lambda: bench.comparing.answer(Comparison), draw)


def _versions(bench: Bench) -> None:
    versions, shown = bench.history.versions, bench.forms.get("versions", _PAGE)

    def more() -> None:
        bench.forms["versions"] = shown + _PAGE
        bench.changed()

    if not versions:
        small("The first version is kept as soon as the design has been read.")
    for index in list(reversed(range(len(versions))))[:shown]:
        _version(bench, versions[index], versions[index - 1] if index else None)
    if len(versions) > shown:
        button("Show earlier versions", more, "quiet")


def _version(bench: Bench, version: Version, earlier: Version | None) -> None:
    def retitle() -> None:
        version.note = note.value
        with telling_why_not():
            bench.history.store(version)

    def restore() -> None:
        bench.restore(version)
        bench.announce(f"{version.title} is now your draft. Save to keep it, or Undo.")

    with box("tt-version") as row:
        row.props["data-version"] = version.number
        with box("tt-row"):
            ui.label(version.title).classes("tt-strong")
            saved = datetime.fromtimestamp(version.time)
            small(f"{saved.day} {saved:%b %Y, %H:%M}").classes("tt-grow")
            if version is bench.pinned:
                chip("Pinned", "watch")
            else:
                button("Pin", partial(bench.pin, version), "quiet").props["title"] = "Set the figures against this one"
            if version.files == bench.design.digests:
                chip("As it is now", "fine")
            else:
                button("Restore", restore)
        note = ui.input(value=version.note).props("dense borderless").classes("tt-note").on("blur", retitle)
        note.props["aria-label"] = f"The note of version {version.number}"
        if version.games:
            shown = [figure for figure in _figures(version).values() if figure.metric != "unfinished"][:4]
            small(" · ".join([*(f"{one.title}: {one.text}" for one in shown), counted(version.games, "game")]))
        changes = _changes(bench, earlier, version) if earlier else []
        with box("tt-list tt-small", "ul"):
            for line in [
                *changes[:_MOST_CHANGES],
                *([f"and {len(changes) - _MOST_CHANGES:,} more"] * (len(changes) > _MOST_CHANGES)),
            ]:
                with box(tag="li"):
                    ui.label(line)


def _changes(bench: Bench, earlier: Version, version: Version) -> list[str]:
    known = bench.forms.setdefault("changes", {})
    if version.number not in known:
        try:
            old, new = (bench.history.snapshot(one).files for one in (earlier, version))
            known[version.number] = [
                line for name in {**old, **new} for line in described(name, old.get(name), new.get(name))
            ]
        except InputError as error:
            known[version.number] = [str(error)]
    return list(known[version.number])
