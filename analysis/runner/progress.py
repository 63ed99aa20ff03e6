"""Words and a bar on stderr while games are played."""

import sys
from typing import Any, NamedTuple

_LINE_EVERY = 30


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} hours" if seconds < 48 * 3600 else f"{seconds / 86400:,.0f} days"


class Step(NamedTuple):
    number: int
    of: int
    doing: str


class Progress:
    """A live bar on a terminal, and a line now and then in a log. Short work shows nothing."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar: Any = None
        self._next_line = 2.0
        self.step: Step | None = None  # of a long piece of work, such as a report

    def say(self, words: str) -> None:
        if self._shown:
            self.clear()
            print(words, file=sys.stderr, flush=True)

    def update(self, label: str, done: int, played: int, total: int, seconds: float) -> None:
        """`done` counts the games that were already stored too, and `played` only the new ones."""
        if not self._shown or not played or seconds < 0.3:
            return
        rate, label = played / seconds, f"Step {self.step.number} of {self.step.of}. {label}" if self.step else label
        pace = f"{done:,} of {total:,} games, {rate:,.0f} a second, {duration((total - done) / rate)} left"
        if sys.stderr.isatty():
            self._draw(label, done, total, pace)
        elif seconds >= self._next_line:
            self._next_line = seconds + _LINE_EVERY
            self.say(f"{label}: {pace}")

    def _draw(self, label: str, done: int, total: int, pace: str) -> None:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            text = [progress.TextColumn(f"{{task.fields[{name}]}}", markup=False) for name in ("label", "pace")]
            columns = (text[0], progress.BarColumn(20), text[1])
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task("", label=label, pace=pace)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total, label=label, pace=pace)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
