"""`init`: a folder to start from."""

from collections.abc import Iterator
from pathlib import Path

from ...configs import CUSTOM, TEMPLATES, templates
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import show
from ..inputs.games import find_game, spelt_as_shipped
from ..runner.loading import load_study
from ..storage.sheets import sheet_as_csv
from ..storage.writing import write_file
from ..study.keys import design_keys, text_keys
from ..study.rewording import put_in_words
from ..study.study import Study
from ..study.texts import Texts


def _study_lines(study: Study) -> Iterator[str]:
    game = study.game
    yield f"# A study of {game.title}. To change a value, remove the # before its key."
    yield "# Try: tabletune check study.toml, then tabletune report study.toml\n"
    yield f"game = {show(study.source.name)}\nplayers = {study.players}\nseed = 1"
    yield f"# games = {study.games:_}"
    yield f"# One bot for every seat, or one a seat: {', '.join(study.bots)}."
    yield f"bots = {show(study.values['bots'][:1])}"
    for key, param in text_keys(game).items():
        yield f"# {param.meaning}." + (f" Allowed: {param.allowed}." if param.choices else "")
        yield f"# {key} = {show(param.default or [])}"
    tables: dict[str, list[str]] = {"": []}
    for spec in game.sheets.values():
        lines = tables.setdefault(spec.group, [])
        if spec.file:
            if spec.assumed:
                lines.append("# An assumed stand-in: type the real one into it.")
            lines.append(f"file = {show(spec.file.name)}")
        elif spec.example:
            lines.append(f"# {spec.example.name} is an example, and is NOT used until you remove the # below.")
            lines.append(f"# file = {show(spec.example.name)}")
    for key, param in design_keys(game, study.tables).items():
        table, _, name = key.partition(".") if "." in key else ("", "", key)
        about = f"# {param.meaning}{' (assumed)' if param.assumed else ''}. Allowed: {param.allowed}."
        tables.setdefault(table, []).extend([about, f"# {name} = {show(param.default)}"])
    for table, lines in tables.items():
        yield from [f"\n[{table}]", *lines] if table else lines
    yield f"\n# The range that each figure should fall in. `tabletune params {study.source.name}` lists them."
    yield "[targets]"
    yield from (f"{metric} = {show(list(wanted))}" for metric, wanted in study.targets.at(study.players).items())


def _in_words(study: Study, sheet: str) -> bytes:
    spec, (table,) = study.game.sheets[sheet], study.tables[sheet]
    texts = Texts(sheet, spec, table, [])
    rows = [row if spec.is_in_words(row) else put_in_words(texts, row) or row for row in table.rows]
    keep = [header for header in table.headers if header and header not in spec.replaced]
    return sheet_as_csv(spec, rows, keep, "utf-8")


def init(game: str, folder: str | Path) -> list[Path]:
    """Write a commented study and its sheets. A template also gets its rules in words, and "custom" in Python."""
    if game == "custom":
        files = {path.name: path.read_bytes() for path in sorted(CUSTOM.glob("*.*"))}
    elif (spelt := spelt_as_shipped(game)) in templates():
        paths = [*sorted((TEMPLATES / spelt).glob("*.*")), *TEMPLATES.glob("AGENTS.md")]
        files = {path.name: path.read_bytes() for path in paths}
    elif game.lower().endswith((".py", ".md")):
        raise InputError(f"init takes a shipped game or custom. {game} can be run as it is, in place of a study.")
    else:
        study = load_study(find_game(game, Path(), "").name)
        files = {"study.toml": ("\n".join(_study_lines(study)) + "\n").encode()}
        for name, spec in study.game.sheets.items():
            if path := spec.file or spec.example:
                files[path.name] = _in_words(study, name) if spec.effect else path.read_bytes()
    paths = [Path(folder) / name for name in files]
    if taken := [str(path) for path in paths if path.exists()]:
        raise InputError(f"{', '.join(taken)} would be overwritten, so nothing was written. Choose another folder.")
    for path in paths:
        write_file(path, files[path.name])
    return paths
