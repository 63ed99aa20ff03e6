"""Where new designs go, which were opened lately, and which study a name means."""

import json
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_documents_path

from ...analysis.commands.init import init
from ...analysis.inputs.files import path_from
from ...analysis.runner.loading import load_study, shipped_studies
from ...analysis.storage.bundle import bundle, study_text
from ...analysis.storage.writing import file_name, write_file
from ...configs import RULES, TEMPLATES, templates
from ...sim.engine.schema.errors import InputError, did_you_mean
from ...sim.games import shipped_game, shipped_games
from .snapshot import SHEET_SUFFIXES, Snapshot

STUDY = "study.toml"
_MOST_RECENT = 12


@dataclass(frozen=True)
class Template:
    name: str  # as `init` takes it
    title: str
    kind: str
    about: str
    takes_cards: bool = True


def all_templates() -> list[Template]:
    found = []
    for name in templates():
        rules = (TEMPLATES / name / RULES).read_text(encoding="utf-8")
        title, about = (re.findall(rf"^{mark} (.*)", rules, re.M)[0] for mark in "#>")
        found.append(Template(name, title, name.replace("-", " ").capitalize(), about))
    for name in shipped_games():
        game = shipped_game(name)
        if sheets := [sheet for sheet, spec in game.sheets.items() if spec.named]:
            about = f"A finished board game. Its {sheets[0]} are yours to write, and its rules have settings."
            found.append(Template(name, game.title, "Board game", about))
    about = "For a game that words cannot describe. You edit its rules in a code editor, and its cards here."
    return [*found, Template("custom", "A game in Python", "Python", about, takes_cards=False)]


class Library:
    def __init__(self, home: Path | None = None) -> None:
        usual = os.environ.get("TABLETUNE_DESIGNS") or user_documents_path() / "tabletune"
        self.home = Path(home or usual).resolve()
        self._list = Path(usual) / ".recent.json"

    def recent(self) -> list[Path]:
        with suppress(OSError, ValueError, TypeError):
            return [path for path in map(Path, json.loads(self._list.read_bytes())) if path.is_file()]
        return []

    def remember(self, study: Path) -> None:
        listed = list(dict.fromkeys([study, *self.recent()]))[:_MOST_RECENT]
        with suppress(OSError, InputError):
            write_file(self._list, json.dumps(list(map(str, listed))).encode())

    def new_folder(self, name: str) -> Path:
        plain = file_name(name)
        return next(path for n in count(1) if not (path := self.home / f"{plain}{f'-{n}' if n > 1 else ''}").exists())

    def create(self, name: str, files: dict[str, bytes]) -> Path:
        folder = self.new_folder(name)
        try:
            for file, data in files.items():
                write_file(folder / file, data)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise InputError(f"The design cannot be made in {self.home}: {error.strerror}.") from None
        return folder / STUDY

    def study_named(self, name: str) -> Path:
        """As the commands read a name, but what is shipped is first copied, since the designer will change it."""
        path = path_from(name, Path()).resolve()
        if path.is_dir() and (path / STUDY).is_file():
            return path / STUDY
        if path.is_dir() and (path / RULES).is_file():
            path /= RULES
        if path.is_file() and path.suffix.lower() in (".md", ".py"):
            return _study_of_a_game(path)
        if path.is_file() and path.suffix.lower() in SHEET_SUFFIXES:
            raise InputError(f"{name} is a sheet. Run tabletune open by itself, and drop the sheet on the page.")
        if path.is_file():
            return path
        if name in (known := [*shipped_studies(), *templates(), "custom"]):
            return self.create(name, files_of_template(name))
        raise InputError(f'There is no study "{name}".{did_you_mean(name, known)} Run tabletune open to start one.')


def files_of_template(name: str) -> dict[str, bytes]:
    if name not in (*shipped_games(), *templates(), "custom"):
        return bundle(load_study(name))
    with TemporaryDirectory() as folder:
        return {path.name: path.read_bytes() for path in init(name, folder)}


def _study_of_a_game(game: Path) -> Path:
    """Settings need a study to be kept in, so a game that has none gets one."""
    for path in sorted(game.parent.glob("*.toml"), key=lambda path: path.name != STUDY):
        if Snapshot(game.parent, path.name, {path.name: path.read_bytes()}).settings().get("game") == game.name:
            return path
    names = (STUDY if n == 0 else f"{game.stem}-{n}.toml" for n in count())
    study = next(path for name in names if not (path := game.with_name(name)).exists())
    write_file(study, study_text({"game": game.name}).encode())
    return study
