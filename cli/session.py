"""What every command does around its call to the API: read the flags, print, and turn errors into exit codes."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import typer

from ..analysis import InputError, Study, load_study
from ..analysis.inputs.toml import parse_settings, parse_value
from ..analysis.runner.runner import Options
from ..reports.terminal.results import printable
from .options import Flags

BAD_INPUT, MISSED, INTERRUPTED = 2, 3, 130


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def parse_count(text: str | None) -> Any:
    """A number of games, as 1000000, 1,000,000, 1_000_000 or 1e6. Whoever uses it checks that it is one."""
    return None if text is None else parse_value(re.sub(r",(?=\d{3}\b)", "_", text))


class Session:
    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.study_notes: list[str] = []
        self._warned: set[str] = set()
        self._heading: list[str] = []  # warnings that open stdout too, where it goes elsewhere than to the terminal
        # Keyword arguments for the API, each set with more than the last.
        self.options = Options(jobs=flags.jobs, cluster=flags.cluster, jit=not flags.no_jit, progress=not flags.quiet)
        self.playing: dict[str, Any] = {**self.options, "games": parse_count(flags.games), "seed": flags.seed}
        self.measuring: dict[str, Any] = self.playing | {"precision": flags.precision}

    @cached_property
    def settings(self) -> dict[str, Any]:
        return parse_settings(self.flags.set or [])

    def load(self, name: str) -> Study:
        return self.tell_notes(load_study(name, self.settings))

    def tell_notes(self, study: Study) -> Study:
        new = [note for note in dict.fromkeys(study.notes) if note not in self.study_notes]
        self.study_notes += new
        self.warn(study.blanks)
        if not sys.stdout.isatty():
            self._heading += [f"Warning: {note}" for note in new if note in study.blanks]
        self.notes(note for note in new if note not in study.warnings)
        self.warn(note for note in new if note in study.warnings)
        return study

    def notes(self, notes: Iterable[str]) -> None:
        for note in () if self.flags.quiet else notes:
            _tell(f"Note: {note}")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in dict.fromkeys(warnings):
            if warning not in self._warned:
                self._warned.add(warning)
                _tell(f"Warning: {warning}")

    def print(self, as_json: Callable[[], Any], lines: Callable[[], Iterable[str]]) -> None:
        if self.flags.json:
            fields = as_json()
            fields["notes"] = list(dict.fromkeys([*self.study_notes, *fields.get("notes", [])]))
            print(json.dumps(fields, allow_nan=False))
        else:
            print(printable("\n".join([*self._heading, *lines()])))
            self._heading = []

    def finish(self, missed: bool) -> None:
        if missed and self.flags.strict:
            _tell("A target was missed.")
            raise typer.Exit(MISSED)

    @property
    def command(self) -> str:
        return " ".join(map(self.quoted, ["tabletune", *sys.argv[1:]]))

    @staticmethod
    def quoted(word: object) -> str:
        return subprocess.list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))


@contextmanager
def session(flags: Flags, resumes: bool) -> Iterator[Session]:
    try:
        yield Session(flags)
    except InputError as error:
        for problem in error.problems:
            _tell(f"Error: {problem}")
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        _tell("Stopped. The same command resumes from what is stored." if resumes or flags.out else "Stopped.")
        raise typer.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        raise typer.Exit(1) from None
    except OSError as error:
        _tell(f"Error: {error}")
        raise typer.Exit(1) from None
