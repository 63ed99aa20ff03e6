"""A study with copies of its sheets and its game's source, so that it stands alone."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ..study.keys import playtest_keys
from ..study.study import Study
from .writing import file_name


def study_text(given: Mapping[str, Any], heading: str = "") -> str:
    """TOML, with a table for each group of keys."""
    import tomlkit

    study: dict[str, Any] = {}
    for key, value in given.items():
        # TOML cannot have a table with the name of a value.
        *tables, name = [key] if key.partition(".")[0] in given else key.split(".", 1)
        if tables == ["bot"]:
            bot, _, name = name.rpartition(".")
            tables.append(bot)
        place = study
        for table in tables:
            place = place.setdefault(table, {})
        place[name] = list(value) if isinstance(value, tuple | range) else value
    return "".join(f"# {line}\n" for line in heading.splitlines()) + tomlkit.dumps(study)


def bundle(
    study: Study, heading: str = "", sheets: Mapping[Path, tuple[str, bytes]] | None = None, unset: Collection[str] = ()
) -> dict[str, bytes]:
    """The files of a folder that `load_study` opens.

    `sheets` gives some of the study's files a new name and contents, and `unset` are the keys that those make needless.
    """
    files = dict(study.source.files)
    unset = {*unset, *playtest_keys(study.game)}  # a log of plays has people's names, so is neither copied nor named
    given = {"game": study.source.name} | {key: value for key, value in study.given.items() if key not in unset}
    names: dict[Path, str] = {}  # a workbook that holds several sheets is copied once
    for sheet, spec in study.game.sheets.items():
        for path in study.files(sheet):
            if path not in names:
                name, data = (sheets or {}).get(path) or (path.name, study.sheet_cache.bytes[path])
                copy = f"{file_name(Path(name).stem)}{Path(name).suffix.lower()}"
                while copy.lower() in map(str.lower, [*files, "study.toml"]):
                    copy = f"_{copy}"
                names[path], files[copy] = copy, data
        if copies := [names[path] for path in study.files(sheet)]:
            given[f"{spec.group}.file"] = copies if len(copies) > 1 else copies[0]
    return files | {"study.toml": study_text(given, heading).encode()}
