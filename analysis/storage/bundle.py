"""A study with copies of its sheets and its game's source, so that it stands alone."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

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
    study: Study, heading: str = "", sheets: Mapping[str, tuple[str, bytes]] | None = None, unset: Collection[str] = ()
) -> dict[str, bytes]:
    """The files of a folder that `load_study` opens.

    `sheets` gives some sheets a new file name and contents, and `unset` are the keys that those make needless.
    """
    files = dict(study.source.files)
    given = {"game": study.source.name} | {key: value for key, value in study.given.items() if key not in unset}
    for name, spec in study.game.sheets.items():
        contents = [(Path(sheets[name][0]), sheets[name][1])] if sheets and name in sheets else None
        if contents and contents[0][0].suffix == ".csv":
            given.pop(f"{spec.group}.sheet", None)
        copies = []
        for path, data in contents or [(path, study.sheet_cache.bytes[path]) for path in study.files(name)]:
            copy = f"{file_name(path.stem)}{path.suffix.lower()}"
            while copy.lower() in map(str.lower, [*files, "study.toml"]):
                copy = f"_{copy}"
            files[copy] = data
            copies.append(copy)
        if copies:
            given[f"{spec.group}.file"] = copies if len(copies) > 1 else copies[0]
    return files | {"study.toml": study_text(given, heading).encode()}
