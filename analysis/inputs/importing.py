"""Run a designer's game file afresh, and note every file beside it that it imports or reads."""

import ast
import importlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ...sim.engine.repeatable import refusing_chance
from ...sim.engine.rules.game import Game
from ...sim.engine.schema.errors import FieldError, GameError, Problem, at_authors_line, at_line
from .files import read_bytes

_IMPORTING = threading.Lock()
_opened = threading.local()


class _FreshLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # A .pyc is trusted by its source's size and second, which a quick edit can leave the same.
        return compile(Path(self.path).read_bytes(), self.path, "exec", dont_inherit=True)


class _Neighbours:
    """Finds the modules beside a game's file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def owns(self, name: str, file: str | None) -> bool:
        top = name.partition(".")[0]
        if not file or top in sys.stdlib_module_names or top in ("tabletune", "__main__"):
            return False
        return Path(file) == self._folder / f"{top}.py" or Path(file).is_relative_to(self._folder / top)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path or [str(self._folder)])
        if spec is None or not str(spec.origin).endswith(".py") or not self.owns(name, spec.origin):
            return None
        spec.loader = _FreshLoader(name, str(spec.origin))
        return spec

    def take_out_of_sys_modules(self) -> dict[str, ModuleType]:
        def place(module: object) -> str | None:
            found = getattr(module, "__dict__", {})
            return found.get("__file__") or next(iter(getattr(found.get("__path__"), "_path", ())), None)

        def hides_a_neighbour(name: str, file: str | None) -> bool:
            """As a helper that a notebook has imported would hide a result folder's copy of it."""
            installed = not file or file.startswith((sys.prefix, sys.base_prefix))
            return not installed and name != "__main__" and (self._folder / f"{name}.py").is_file()

        places = {name: place(module) for name, module in sys.modules.copy().items()}
        ours = [name for name, file in places.items() if self.owns(name, file) or hides_a_neighbour(name, file)]
        return {name: sys.modules.pop(name) for name in ours}


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Import from a folder, then forget what came from it: another game may have a helper of that name."""
    finder: Any = _Neighbours(folder)
    earlier = finder.take_out_of_sys_modules()
    importlib.invalidate_caches()
    sys.meta_path.insert(0, finder)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.meta_path.remove(finder)
        finder.take_out_of_sys_modules()
        sys.modules.update(earlier)


@cache
def _watch_opened_files() -> None:
    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and hasattr(_opened, "paths"):
            file, _, flags = arguments
            if isinstance(file, str | os.PathLike) and not flags & os.O_WRONLY:
                _opened.paths.add(Path(os.path.normpath(Path(file).absolute())))

    sys.addaudithook(watch)


@contextmanager
def files_read_beside(game: Path) -> Iterator[dict[str, Path]]:
    """Afterwards, the dict has each file that this thread read from a game's folder, by its path from there."""
    _watch_opened_files()
    opened: set[Path] = set()
    found: dict[str, Path] = {}
    _opened.paths = opened
    try:
        yield found
    finally:
        del _opened.paths
    for file in sorted(opened):
        if file.is_file() and file.suffix != ".pyc" and (name := _name_beside(game, file)):
            found[name] = file


def _name_beside(game: Path, file: Path) -> str | None:
    libraries = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix, Path(__file__).parents[2] / "sim")]
    if any(file.resolve().is_relative_to(lib) and not game.resolve().is_relative_to(lib) for lib in libraries):
        return None
    # The game, its folder and the file may each be reached through a link, and the game may follow any of them.
    for folder in (game.parent, game.parent.resolve(), game.resolve().parent):
        for spelling in (file, file.parent.resolve() / file.name):
            if spelling.is_relative_to(folder):
                return spelling.relative_to(folder).as_posix()
    return None


def import_game(path: Path) -> tuple[Game, dict[str, bytes]]:
    path = Path(os.path.normpath(path))
    module = ModuleType("tabletune_custom_game")
    module.__file__ = str(path)
    with _IMPORTING, _beside(path.parent), files_read_beside(path) as read, refusing_chance(and_the_clock=False):
        sys.modules[module.__name__] = module
        try:
            exec(_FreshLoader("", str(path)).get_code(""), vars(module))
        except (Exception, SystemExit) as error:
            raise GameError(_explain(error, path)) from error
        finally:
            del sys.modules[module.__name__]
    game = vars(module).get("GAME")
    if not isinstance(game, Game):
        raise GameError(f"{path} must define GAME = Game(...). `tabletune init custom DIR` writes an example.")
    return game, {name: read_bytes(file, "The game") for name, file in (read | {path.name: path}).items()}


def _line_of_field(error: FieldError) -> Problem | None:
    file = getattr(sys.modules.get(error.cls.__module__), "__file__", None)
    for cls in ast.walk(ast.parse(Path(file).read_bytes())) if file else ():
        if isinstance(cls, ast.ClassDef) and cls.name == error.cls.__name__:
            for field in cls.body:
                if isinstance(field, ast.AnnAssign) and getattr(field.target, "id", "") == error.name:
                    return at_line(str(file), field.lineno, str(error))
    return None


def _explain(error: BaseException, path: Path) -> Problem:
    if isinstance(error, SyntaxError):
        text = f"{error.filename}, line {error.lineno}: {error.msg}.\n  {(error.text or '').strip()}"
        return Problem(text, file=error.filename, line=error.lineno)
    if isinstance(error, FieldError) and (explained := _line_of_field(error)):
        return explained
    return at_authors_line(error, str(path))
