"""A study with copies of its sheets and its game's source, so that it stands alone."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ..study.study import Study
from .writing import file_name


def study_text(given: Mapping[str, Any], heading: str = "") -> str:
    """TOML, with a table for each group of keys."""
    import tomlkit

    tables: dict[str, list[str]] = {"": []}
    for key, value in given.items():
        table, _, rest = key.partition(".") if "." in key else ("", "", key)
        if table == "bot":
            name, _, rest = rest.rpartition(".")
            table = tomlkit.key(["bot", name]).as_string()
        elif table:
            table = tomlkit.key(table).as_string()
        plain = list(value) if isinstance(value, tuple | range) else value
        tables.setdefault(table, []).append(f"{tomlkit.key(rest).as_string()} = {tomlkit.item(plain).as_string()}")
    blocks = ["\n".join([f"[{table}]"] * bool(table) + lines) for table, lines in tables.items()]
    return "".join(f"# {line}\n" for line in heading.splitlines()) + "\n\n".join(blocks) + "\n"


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
