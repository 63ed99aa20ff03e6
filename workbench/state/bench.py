"""One open design: its draft, the figures that follow each edit, and the work that the screens have asked for."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...analysis.storage.writing import make_folder
from ...analysis.tuning.cell_edits import Place
from ...sim.engine.schema.errors import InputError, Problem
from .. import jobs
from ..answers import Figures, Outline, Refusal, Rewritten, Sheet
from ..files.changes import like, merged_text
from ..files.draft import Draft, store_of
from ..files.history import Version
from ..files.settings import with_keys
from ..files.sheets import likely_header, tabs_of, with_cells
from ..files.snapshot import SHEET_SUFFIXES, Snapshot, digest
from .lane import Lane
from .task import Task

_LOOK_EVERY = 0.25
_REST = 180  # seconds after which a worker that nobody needs gives its memory back


def id_of(study: Path) -> str:
    return digest(str(study).encode(errors="replace"))[:10]


class Bench:
    def __init__(self, study: Path) -> None:
        self.id = id_of(study)
        try:
            make_folder(store_of(study))
            self._lock = FileLock(store_of(study) / "lock")
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"{study.parent.name} is open in another workbench. Use that one, or close it.") from None
        except OSError as error:
            raise InputError(f"The workbench cannot keep a draft in {study.parent}: {error.strerror}.") from None
        self.draft = Draft(study)
        if study.name not in self.design.files:
            self._lock.release()
            raise InputError(f"{study} cannot be read.")
        self.history = self.draft.history
        self.listeners: dict[Callable[[], None], str] = {}  # each with the id of its tab
        self.tabs: dict[str, Callable[[str], None]] = {}  # by id, how to give each some passing news
        self._is_telling = False

        self._lanes = live, findings, explore, table, aside = Lane(), *(Lane(_REST) for _ in range(4))
        self.live, self.applying = Task(live, self.changed), Task(live, self.changed)
        self.findings = Task(findings, self.changed)
        self.sweep, self.tuning = Task(explore, self.changed), Task(explore, self.changed)
        self.table, self.notable = Task(table, self.changed), Task(aside, self.changed)
        self.comparing, self.catching_up = Task(aside, self.changed), Task(aside, self.changed)
        self.playtests = Task(aside, self.changed)

        self.outline = Outline([], [])  # the latest, with the last good parts in place of those that it lacks
        self.problems: tuple[Problem, ...] = ()  # those of the last design that was read, so that they do not flicker
        self.pinned: Version | None = None
        self.forms: dict[str, Any] = {}  # what the screens' forms hold, so that a reload finds them as they were
        self._pinned_files: Snapshot | None = None
        self._unplayable: set[int] = set()  # versions
        self._is_recorded = False
        self._noted = 0.0
        self._watching = asyncio.get_running_loop().create_task(self._watch())
        self.measure()

    @property
    def design(self) -> Snapshot:
        return self.draft.snapshot

    @property
    def title(self) -> str:
        return self.outline.title or self.draft.folder.name

    @property
    def figures(self) -> Figures | None:
        return self.live.answer(Figures)

    @property
    def is_fresh(self) -> bool:
        """Whether the figures are those of the design as it is now, against the version that is pinned now."""
        asked, latest = self.live.asked(Figures), self.live.job
        if not (isinstance(asked, jobs.Measure) and isinstance(latest, jobs.Measure)) or self.problems:
            return False
        return asked.design.key == self.design.key and asked.against == latest.against

    @property
    def is_pinned(self) -> bool:
        """A version that cannot be played gives way to the next that can."""
        return self.pinned is not None and self.pinned.number not in self._unplayable

    @property
    def sheets(self) -> list[Sheet]:
        """While the game cannot be read, its sheets can still be edited."""
        if self.outline.sheets:
            return self.outline.sheets
        found = []
        for name in (name for name in self.design.files if name.lower().endswith(SHEET_SUFFIXES)):
            with suppress(InputError):
                tabs = tabs_of(self.design.files[name], name)
                wanted = [value for key, value in self.design.settings().items() if key.endswith(".sheet")]
                tab = max(tabs, key=lambda tab: (tab.name in wanted, len(tab.cells)))
                found.append(Sheet("cards", "", name, tab.name, likely_header(tab)))
        return found

    def changed(self) -> None:
        """Tell every tab, once for all that happens in this turn of the event loop."""

        def tell() -> None:
            self._is_telling = False
            for listener in list(self.listeners):
                try:
                    if listener in self.listeners:
                        listener()
                except Exception:  # the other parts of the page must not be left showing an earlier design
                    logging.exception("A part of the page could not be drawn.")

        if not self._is_telling:
            self._is_telling = True
            asyncio.get_running_loop().call_soon(tell)

    def announce(self, *news: str) -> None:
        for tell in list(self.tabs.values()):
            for line in news:
                tell(line)

    def leave(self, tab: str) -> None:
        self.tabs.pop(tab, None)
        self.listeners = {listener: owner for listener, owner in self.listeners.items() if owner != tab}

    def close(self) -> None:
        self._watching.cancel()
        for lane in self._lanes:
            lane.close()
        self._lock.release()

    # Edits

    def edit(self, files: Mapping[str, bytes], gesture: str = "") -> None:
        if self.draft.edit(files, gesture):
            self.measure()

    def type_cells(self, sheet: Sheet, typed: Mapping[Place, str], gesture: str = "") -> None:
        data, notes = with_cells(self.design.files[sheet.file], sheet.file, sheet.tab, typed)
        # A cell that the study overrides would change nothing.
        overridden = {sheet.overrides[place]: None for place in typed if place in sheet.overrides}
        self.edit({sheet.file: data} | (with_keys(self.design, overridden) if overridden else {}), gesture)
        self.announce(*notes)

    def type_text(self, name: str, before: str, text: str) -> None:
        """`before` is what the editor held, which another tab or program may have changed meanwhile."""
        if name not in (self.design.study, self.design.rules()):
            raise InputError(f"{name} cannot be edited here.")
        try:
            text = merged_text(name, before, text, self.design.text(name))
        except InputError:
            self.history.add(self.design, f"{name} before two edits met")
            self.announce(f"{name} changed while you typed. What you typed is kept, and the other is in History.")
        if name == self.design.study:
            self._refuse_other_python(text)
        self.edit({name: like(self.design.files[name], text)}, gesture=name)

    def _refuse_other_python(self, study: str) -> None:
        game = Snapshot(self.design.folder, "study", {"study": study.encode(errors="replace")}).settings().get("game")
        if str(game).lower().endswith(".py") and game != self.draft.on_disk.settings().get("game"):
            raise InputError("Which Python file is run cannot be changed from the page. Edit the study in its folder.")

    def set_keys(self, changes: Mapping[str, Any], gesture: str = "") -> None:
        self.edit(with_keys(self.design, changes), gesture)

    def apply(self, changes: Mapping[str, Any]) -> None:
        """As `set_keys`, for keys that may stand for cells, which only a worker can find."""
        design = self.design

        def then() -> None:
            done = self.applying.answer(Rewritten)
            self.applying.forget()
            if done and design.key == self.design.key:
                self.draft.edit(done.files)
                self.announce("Applied to your draft. Undo takes it back.", *done.notes)
            else:
                self.announce(" ".join(["That could not be applied.", *(one.text for one in self.applying.problems)]))
            self.measure()

        self.applying.start(jobs.Rewrite(design, dict(changes)), "Applying the change", then=then)

    def undo(self) -> None:
        self.draft.undo()
        self.measure()

    def redo(self) -> None:
        self.draft.redo()
        self.measure()

    def save(self, note: str) -> Version:
        key = self.design.key
        try:
            version = self.draft.save(note)
        finally:
            self.changed()
            if key != self.design.key:  # a change from outside came in with it
                self.measure()
        self._note_figures(at_once=True)
        return version

    def settle(self, name: str, keep_mine: bool) -> None:
        self.draft.settle(name, keep_mine)
        self.measure()

    def restore(self, version: Version) -> None:
        files = dict(self.history.snapshot(version).files)
        if self.draft.edited:
            self.history.add(self.design, f"The draft, before version {version.number} was restored")
        # The page never changes Python, and a game runs from its folder, so that goes back on disk or not at all.
        if kept := [name for name in files if name.endswith(".py") and files.pop(name) != self.design.files.get(name)]:
            copies = (self.draft.store / "files" / version.files[name] for name in kept)
            self.announce(f"{', '.join(kept)} is left as it is. The earlier text is in {', '.join(map(str, copies))}.")
        self.edit(files)

    def pin(self, version: Version) -> None:
        self.pinned, self._pinned_files = version, self.history.snapshot(version)
        self.measure()

    # Figures

    def measure(self) -> None:
        pinned = self._pinned_files if self.is_pinned else None
        job = jobs.Measure(
            self.design, pinned, not (self.pinned and self.pinned.is_final), outline_first=not self.outline.is_whole
        )
        self.live.start(job, "Reading the design", self._hear)

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Refusal):
            self.problems = answer.problems
            if self.pinned and self.pinned.files == self.design.digests and not self.pinned.is_final:
                self._unplayable.add(self.pinned.number)
        elif isinstance(answer, Outline):
            self._take_outline(answer)
        elif isinstance(answer, Figures):
            self.problems, self.live.status = (), None
            self._note_figures(at_once=answer.is_final)

    def _take_outline(self, new: Outline) -> None:
        old = self.outline
        if new.is_whole:
            self.outline, self.problems = new, ()
        else:
            self.outline = replace(
                old,
                is_whole=False,
                python=new.python or old.python,
                words=new.words or old.words,
                examples=new.examples or old.examples,
                sheets=new.sheets or [replace(sheet, cards={}) for sheet in old.sheets],
            )
        if self.draft.follow(new.files):
            self.measure()
        elif not self._is_recorded:
            self._is_recorded = True
            is_first = not self.history.versions
            self.history.add(self.draft.on_disk, "As it was first opened" if is_first else "As it was opened")
            on_disk = self.history.versions[-1]
            self.pinned, self._pinned_files = on_disk, self.draft.on_disk
            if self.draft.edited:
                self.measure()

    def _note_figures(self, at_once: bool) -> None:
        """A version keeps the figures of the most games that it has been seen to play."""
        figures = self.figures
        if not figures or figures.stand_in or not self.is_fresh:
            return
        for version in (one for one in self.history.versions if one.files == self.design.digests):
            if at_once or not version.games or time.monotonic() - self._noted > 5:
                self.note(version, figures)
            self._unplayable.discard(version.number)
            if not self.is_pinned:
                self.pinned, self._pinned_files = version, self.design

    def note(self, version: Version, figures: Figures) -> None:
        if figures.games > version.games:
            kept = ("metric", "title", "estimate", "text", "interval", "target", "status")
            version.games, version.is_final, self._noted = figures.games, figures.is_final, time.monotonic()
            version.figures = [{name: asdict(figure)[name] for name in kept} for figure in figures.headline]
            with suppress(OSError):
                self.history.store(version)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            try:
                changed = self.draft.look()
            except (OSError, InputError) as error:
                changed = list(self.design.files)
                self.announce(f"The draft or its history could not be written: {error}")
            if changed:
                if taken := [name for name in changed if name not in {*self.draft.conflicts, *self.draft.missing}]:
                    self.announce(f"{', '.join(taken)} changed outside the workbench, and was read again.")
                self.measure()
