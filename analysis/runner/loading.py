"""Open a study by name or path."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ...configs import RULES, STUDIES, TEMPLATES, templates
from ...sim.engine.rules.declarations import taken_as_played
from ...sim.engine.schema.errors import GameError, InputError, did_you_mean
from ...sim.games import shipped_games
from ..inputs.files import decode, path_from, read_bytes
from ..inputs.games import find_game
from ..inputs.sheets.cache import SheetCache
from ..inputs.toml import flatten, parse_study, with_full_paths
from ..storage.manifest import MANIFEST, is_result_folder, read_manifest, stored_results, verify_copies
from ..study.study import Study

StudyLike = Study | str | Path
# For the result folders that hold several designs.
_WHICH_STUDY = {
    "tune": "{folder} stands for the design before tuning. For the tuned design, name {tuned}.",
    "compare": "{folder} stands for design A of its comparison. For B, name {b}.",
    "sweep": "{folder} stands for the study that was swept, and not for any point of the sweep.",
}


def shipped_studies() -> list[str]:
    return sorted({*shipped_games(), *(path.stem for path in STUDIES.glob("*.toml"))})


def load_study(study: StudyLike, set: Mapping[str, Any] | None = None) -> Study:
    """Read a study: a TOML file, a rules.md, a Python file, a folder with one, a result folder, or a shipped name.

    `set` changes keys by their dotted names, as `--set` does.
    """
    loaded = study.set(set or {}, "--set") if isinstance(study, Study) else open_study(study, set or {})
    loaded.verify()
    return loaded


def attempt(make: Callable[..., Study], *arguments: Any) -> Study | str:
    """The study that `make` returns or, if that design is not valid, why not. A fault in the rules is raised."""
    try:
        study = make(*arguments)
        study.simulator()
    except GameError:
        raise
    except InputError as error:
        return " ".join(error.problems)
    return study


def open_study(study: str | Path, changes: Mapping[str, Any]) -> Study:
    name = str(study)
    path, shipped = path_from(name, Path()), shipped_studies()
    # A folder of that name is as likely to be last run's output, so only ./name means the folder.
    if name in shipped:
        return _read(name, STUDIES / f"{name}.toml", changes)
    # But `init duel duel` makes a folder whose rules the designer goes on to change, and means.
    if name in templates() and not (_study_in(path).is_file() or path.is_file() or is_result_folder(path)):
        return _read(name, TEMPLATES / name / "study.toml", changes)
    if folder := stored_results(path):
        stored = stored_study(folder, "study").set(changes, "--set")
        if note := _WHICH_STUDY.get(read_manifest(folder)["kind"]):
            typed = Path(name) if folder == path else Path(name).parent
            stored.notes.append(note.format(folder=name, tuned=typed / "tuned", b=typed / "b"))
        return stored
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it is False for a name that is too long
        own = _read(path.resolve().name, _study_in(path), changes)
        if is_result_folder(path):
            own.notes.append(
                f"{name} stands for {_study_in(Path(name))} as it is now. "
                f"For the results stored beside it, name {Path(name) / MANIFEST}."
            )
        return own
    if not path.suffix and not os.path.lexists(path):
        shipped += templates()
        hint = did_you_mean(name, shipped)
        raise InputError(f'There is no file "{name}", and the shipped studies are {", ".join(shipped)}.{hint}')
    return _read(path.resolve().parent.name if path.name in ("study.toml", RULES) else path.stem, path, changes)


def _study_in(folder: Path) -> Path:
    has_only_rules = (folder / RULES).is_file() and not (folder / "study.toml").exists()
    return folder / (RULES if has_only_rules else "study.toml")


def _read(name: str, path: Path, changes: Mapping[str, Any], stored: bool = False) -> Study:
    if path.parent == STUDIES and not path.exists():
        given: dict[str, Any] = {"game": name}
    elif path.suffix.lower() in (".py", ".md"):
        given = {"game": path.name}
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{path.name} is a sheet, not a study. Name a game, and give it as --set <group>.file=...")
    else:
        given = parse_study(decode(read_bytes(path, "The study"), path.name), path.name)
    source = find_game(given.pop("game", None), path.parent, f"{path.name}: ")
    changes = with_full_paths(flatten(changes, "--set"), Path())
    if "game" in changes:
        raise InputError("--set: game cannot be set from outside a study. Name another study instead.")
    origins = dict.fromkeys(given, path.name) | dict.fromkeys(changes, "--set")
    given = with_full_paths(given, path.parent) | changes
    is_shipped = path.parent in (STUDIES, TEMPLATES / name) and path.suffix == ".toml"
    return Study(
        name,
        source,
        {k: v for k, v in given.items() if v is not None},
        origins,
        SheetCache(name if is_shipped else str(path), path.parent, stored),
    )


def stored_study(folder: Path, part: str) -> Study:
    """A result folder's copy of a study, with every key as it was then, whatever today's defaults are."""
    stored = read_manifest(folder)["studies"][part]
    verify_copies(folder / part, stored["files"])
    with taken_as_played():
        study = _read(stored["name"], folder / part / "study.toml", {}, stored=True)
    now = study.resolved
    moved = {key: value for key, value in stored["resolved"].items() if now.get(key, value) != value}
    return study.set(moved) if moved else study


def prepared(study: StudyLike, games: int | None, seed: int | None) -> Study:
    loaded = study if isinstance(study, Study) else load_study(study)
    for key, value in (("games", games), ("seed", seed)):
        loaded = loaded if value is None else loaded.set({key: value}, f"--{key}")
    return loaded
