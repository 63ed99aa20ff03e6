"""What the screens need to know of a design: how its sheets were read, its keys, its bots and its words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...analysis.inputs.games import GameSource
from ...analysis.inputs.sheets.cache import SheetCache
from ...analysis.inputs.sheets.forms import fitted_to_its_rules, fitted_to_its_texts
from ...analysis.inputs.sheets.grid import Tab
from ...analysis.inputs.sheets.headers import Matcher, columns_of
from ...analysis.stats.metrics import metric_names
from ...analysis.study.keys import design_keys, run_keys, section
from ...analysis.study.rewording import NUMBER
from ...analysis.study.sheets import files_of
from ...analysis.study.study import Study, StudyError
from ...analysis.study.texts import Texts, definitions, described
from ...reports.labels import title_of
from ...reports.terminal.descriptions import declarations
from ...reports.words import sentence
from ...sim.engine.rules.game import Game
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import key_of
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..answers import Card, Fault, Knob, Outline, Sheet
from ..files.sheets import likely_header, tabs_of
from ..files.snapshot import Snapshot, name_within
from .opening import parts_of

Tables = Mapping[str, Sequence[Table]]

_BY_SEAT_OR_BOT = re.compile(r"counters\..*\.(seat|bot)\.|.*\.over_\d+$")


def outline_of(design: Snapshot, study: Study) -> Outline:
    rulebook = study.game.rulebook
    names = metric_names(study.game, study.inputs, dict.fromkeys(study.values["bots"]))
    targets = study.targets.at(study.players)
    metrics = [name for name in dict.fromkeys([*targets, *names]) if name in targets or not _BY_SEAT_OR_BOT.match(name)]
    return replace(
        _parts(design, study.source, study.game, study.given, study.sheet_cache, study.tables),
        title=study.title,
        is_whole=True,
        read_back=list(rulebook.read_back(study.inputs)) if rulebook else [],
        knobs=list(_knobs(study)),
        cell_knobs=list(_cell_knobs(study)),
        bots={name: bot["about"] for name, bot in declarations(study)["bots"].items() if name in study.bots},
        seated=study.values["bots"],
        targets=targets,
        metrics={name: sentence(title_of(study, name)) for name in metrics},
        notes=[note for note in dict.fromkeys(study.notes) if note not in study.warnings],
        warnings=list(dict.fromkeys(study.warnings)),
    )


def outline_despite(design: Snapshot, error: InputError) -> Outline:
    named = [Path(problem.file) for problem in error.details if problem.file]
    try:
        source, given, cache = parts_of(design)
        game = source.load()
    except InputError:
        return Outline(_own(design, [design.folder / path for path in named]), [])
    return _parts(design, source, game, given, cache, error.tables if isinstance(error, StudyError) else {})


def _own(design: Snapshot, paths: Sequence[Path]) -> list[str]:
    names = []
    for path in paths:
        with suppress(InputError):
            names.append(name_within(design.folder, path))
    return names


def _parts(
    design: Snapshot, source: GameSource, game: Game, given: Mapping[str, Any], cache: SheetCache, tables: Tables
) -> Outline:
    code = _own(design, [source.folder / name for name in source.files])
    sheets, words, examples = list[Sheet](), set[str](), list[str]()
    for name, spec in game.sheets.items():
        texts = None
        with suppress(InputError):
            if spec.text and name in tables:
                texts = Texts(name, spec, tables[name][0], definitions(given.get("words", [])))
                words |= {word for word in texts._vocabulary.grammar.words if word.isalpha() and len(word) > 2}
                examples += texts._vocabulary.examples
        with suppress(InputError, TypeError):  # the study's own problems say what is wrong with a file or its name
            for path in files_of(spec, given, source.folder):
                cache.open(path, name)
                sheets += _sheets(design, name, spec, path, cache.bytes[path], given, tables.get(name, ()), texts)
        if spec.example and not spec.file and f"{spec.group}.file" not in given:
            example = _sheets(design, name, spec, spec.example, spec.example.read_bytes(), {}, (), None)
            sheets += [replace(sheet, is_example=True) for sheet in example if not sheet.file]
    sheets.sort(key=lambda sheet: not game.sheets[sheet.name].named)
    files = [*code, *(sheet.file for sheet in sheets if sheet.file)]
    python = [name for name in code if source.is_python and name.endswith(".py")]
    return Outline(files, sheets, game.title, python=python, words=sorted(words), examples=examples)


def _sheets(
    design: Snapshot,
    name: str,
    spec: SheetSpec,
    path: Path,
    data: bytes,
    given: Mapping[str, Any],
    tables: Sequence[Table],
    texts: Texts | None,
) -> Iterator[Sheet]:
    file = next(iter(_own(design, [path])), "")
    sheet = Sheet(name, spec.group, file, columns=columns_of(spec), shipped=None if file else (path.name, data))
    tabs = tabs_of(data, path.name)
    chosen = {role: str(title or "") for role, title in section(given, spec.group).items()}
    matcher = Matcher(spec, {role[8:]: title for role, title in chosen.items() if role.startswith("columns.")})

    def header_of(tab: Tab) -> int:
        return matcher.find(tab.cells)[0] or likely_header(tab)

    read = [table for table in tables if table.file == path.name]
    for table in read:
        own = spec.of(table)
        cards = {line: _card(own, table, index, texts) for index, line in enumerate(table.lines) if spec.named}
        overrides = {
            (line, column): key
            for row, line in zip(table.rows, table.lines, strict=True)
            for column, role in enumerate(table.headers if spec.named else ())
            if role and (key := _override(name, row["name"], role, given))
        }
        header = header_of(next(tab for tab in tabs if tab.name == table.tab))
        yield replace(
            sheet,
            tab=table.tab,
            header=header,
            roles=table.headers,
            columns=columns_of(own),
            cards=cards,
            overrides=overrides,
        )
    if not read:
        wanted = key_of(str(given.get(f"{spec.group}.sheet", "")))
        tab = max(tabs, key=lambda tab: (key_of(tab.name) == wanted, not tab.hidden, matcher.find(tab.cells)[1]))
        with suppress(InputError):  # so that the designer's own columns are known too
            matcher = (
                (fitted_to_its_rules if spec.is_open else fitted_to_its_texts)(tab, matcher) if spec.text else matcher
            )
        roles = tuple(matcher.headers(tab.cells.get(header_of(tab), [])))
        yield replace(sheet, tab=tab.name, header=header_of(tab), roles=roles, columns=matcher.columns)


def _override(sheet: str, card: str, role: str, given: Mapping[str, Any]) -> str:
    return key if (key := key_of(f"{sheet}.{card}.{role}")) in given else ""


def _card(spec: SheetSpec, table: Table, index: int, texts: Texts | None) -> Card:
    row = table.rows[index]
    if texts and spec.is_in_words(row) and row["text"] and index not in table.readings:
        faults = (
            Fault(
                one.message,
                one.position,
                one.position + len(one.word),
                one.suggestions,
                one.sentence,
            )
            for one in texts.read(row).problems
        )
        return Card(row["name"], faults=tuple(faults))
    reading = table.readings[index].read_back if index in table.readings else None
    return Card(row["name"], reading or described(spec, table, index) or "")


def _knobs(study: Study) -> Iterator[Knob]:
    for key in design_keys(study.game, study.tables):
        group, _, name = key.rpartition(".")
        name = f"head start in {name}" if group == "head_start" else name
        group = sentence(group.replace("_", " ").replace(".", ": ")) or "The game"
        yield Knob(key, sentence(name.replace("_", " ")), group, study.param(key))
    for key in run_keys(study.game):
        yield Knob(key, sentence(key.replace("_", " ")), "", study.param(key))
    for key, param in study.bot_keys.items():
        bot, _, weight = key.removeprefix("bot.").rpartition(".")
        if bot in study.values["bots"] and weight != "without" and param.kind is not str:
            yield Knob(key, sentence(weight.replace("_", " ")), f"The bot {bot}", replace(param, key=key))


def _cell_knobs(study: Study) -> Iterator[Knob]:
    """Each number in a card's cells or its text."""
    for sheet, spec in study.game.sheets.items():
        for table in study.tables[sheet] if spec.named else ():
            columns = {name: column for name, column in spec.of(table).columns.items() if column.takes_numbers}
            for index, row in enumerate(table.rows):
                start = key_of(f"{sheet}.{row['name']}")
                for name, column in columns.items():
                    if name in table.headers and isinstance(row[name], int | float):
                        param = replace(column, default=row[name])
                        yield Knob(f"{start}.{name}", f"{row['name']}: {name.replace('_', ' ')}", sheet, param)
                for nth, number in enumerate(table.readings[index].numbers if index in table.readings else (), 1):
                    text, param = row["text"], replace(NUMBER, default=number.value)
                    marked = f"{text[: number.start][-30:]}[{text[number.start : number.end]}]{text[number.end :][:30]}"
                    yield Knob(f"{start}.n{nth}", f"{row['name']}: {marked}", sheet, param)
