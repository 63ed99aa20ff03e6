"""What differs between two studies, as edits that can each be made alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import show
from ...sim.engine.schema.sheets import Row, Table
from ..inputs.files import decode
from ..inputs.sheets.grid import some
from .identity import set_beside_sheets
from .keys import text_keys
from .study import Study, at_players

# Beyond this, the changed rows of a sheet are measured together.
_MOST_ROWS_ALONE = 20
_NOT_EDITS = ("games", "title", "seed", "bots", "roles", "players")


@dataclass(frozen=True)
class Edit:
    text: str
    apply: Callable[[Study], Study]


def _change(key: str, before: object, after: object) -> str:
    return f"{key}: {_plain(before)} → {_plain(after)}"


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value if len(set(value)) > 1 else value[:1]))
    return "not set" if value is None else value if isinstance(value, str) else show(value)


def _setting(changes: Mapping[str, Any]) -> Callable[[Study], Study]:
    return partial(Study.set, changes=changes)


def find_edits(a: Study, b: Study) -> list[Edit]:
    edits = []
    if a.source.digest != b.source.digest:
        text = _lines_changed(a, b) or f"the game's source: {a.source.name} → {b.source.name}, which differs"
        edits.append(Edit(text, partial(_with_rules_of, b)))
    if a.players != b.players:
        edits.append(Edit(_change("players", a.players, b.players), partial(at_players, players=b.players)))
    for key in dict.fromkeys([*b.values, *text_keys(b.game)]):
        about_a_sheet = (key.endswith((".file", ".sheet", ".size")) or key in b.headers) and key not in b.game.params
        value = b.given.get(key)
        if b.game.rulebook and key.startswith("rules."):
            if key not in a.given and key not in b.given:
                continue  # a number that differs in rules.md is a part of that edit
            value = b.values[key]
        if key not in _NOT_EDITS and not about_a_sheet and _differs(a, b, key):
            edits.append(Edit(_change(key, _value(a, b, key), _value(b, a, key)), _setting({key: value})))
    for name in (name for name in b.tables if name in a.tables):
        edits += _sheet_edits(a, b, name)
    edits += _seating_edits(at_players(a, b.players) if a.game is b.game else a, b)
    if not edits and a.identity != b.identity:  # never say that nothing differs when something does
        edits.append(Edit("the keys that the two studies set", lambda _: b))
    return edits


def _set_only_in(study: Study, other: Study) -> frozenset[str]:
    return set_beside_sheets(study.game, study.inputs) - set_beside_sheets(other.game, other.inputs)


def _differs(a: Study, b: Study, key: str) -> bool:
    if key in text_keys(b.game):  # these have a value only where they are set
        return bool(a.values.get(key) != b.values.get(key))
    return a.values.get(key, b.values[key]) != b.values[key] or key in _set_only_in(a, b) | _set_only_in(b, a)


def _value(study: Study, other: Study, key: str) -> object:
    return None if key in _set_only_in(other, study) and key not in study.given else study.values.get(key)


def _lines_changed(a: Study, b: Study) -> str:
    if not (a.game.rulebook and b.game.rulebook):
        return ""
    old, new = (decode(one.source.files[one.source.name], one.source.name).splitlines() for one in (a, b))
    changes = [
        f"line {start + 1}: {show(' '.join(old[i:j]).strip())} → {show(' '.join(new[start:end]).strip())}"
        for change, i, j, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
    ]
    return f"{b.source.name}, {some(changes, 3)}" if changes else ""


def _with_rules_of(b: Study, a: Study) -> Study:
    if b.game.rulebook:  # A's sheet is read again, for the columns that B's rules mention
        files = {f"{spec.group}.file": str(a.files(name)[0]) for name, spec in a.game.sheets.items()}
        return Study(a.name, b.source, a.given | files, {}, a.sheet_cache)
    return Study(a.name, b.source, a.given, {}, a.sheet_cache, a.sheets)


def _seating_edits(a: Study, b: Study) -> Iterator[Edit]:
    before, after = a.resolved, b.resolved
    if before.get("roles") != after.get("roles") and "roles" in after:
        yield Edit(_change("roles", before.get("roles"), after["roles"]), _setting({"roles": after["roles"]}))
    weights = [key for key in after if key.startswith("bot.") and before.get(key, after[key]) != after[key]]
    kinds = [[(player.base, list(player.lists)) for player in study.lineup] for study in (a, b)]
    if before["bots"] != after["bots"] or kinds[0] != kinds[1]:
        definitions = {key: b.given.get(key) for key in (*a.given, *b.given) if key.startswith("bot.")}
        texts = [
            _change("bots", before["bots"], after["bots"]),
            *(_change(k, before[k], after[k]) for k in weights),
        ]
        yield Edit("; ".join(texts), _setting({"bots": b.given.get("bots"), **definitions}))
    else:
        yield from (Edit(_change(key, before[key], after[key]), _setting({key: after[key]})) for key in weights)


def _sheet_edits(a: Study, b: Study, name: str) -> list[Edit]:
    old, new = a.tables[name], b.tables[name]
    worded = a.tables_in_words[name], b.tables_in_words[name]
    if [table.digest for table in worded[0]] == [table.digest for table in worded[1]]:
        return []
    whole = partial(Study.with_tables, sheet=name, tables=new)
    if not b.game.sheets[name].named:
        return [Edit(f"{name}: {_unnamed_changes(old, new)}", whole)]
    before, after, before_in_words, after_in_words = (
        {key: tables[0].rows[row] for key, row in tables[0].index.items()} for tables in (old, new, *worded)
    )
    edits = []
    for key in before | after:
        if _filled(before_in_words.get(key)) != _filled(after_in_words.get(key)):
            was, now = before.get(key), after.get(key)
            # Where only one of the two is in words, it is their texts that a designer can compare.
            if was and now and bool(was.get("text")) != bool(now.get("text")):
                was, now = before_in_words[key], after_in_words[key]
            edits.append(Edit(_row_change(f"{name}.{key}", was, now), partial(_with_row, name, key, new[0])))
    if len(edits) > _MOST_ROWS_ALONE:
        return [Edit("; ".join(edit.text for edit in edits), whole)]
    return edits or [Edit(f"{name}: the same rows in another order", whole)]


def _filled(row: Row | None) -> Row | None:
    return row and {header: cell for header, cell in row.items() if cell is not None}


def _row_change(key: str, before: Row | None, after: Row | None) -> str:
    if after is None:
        return f"{key}: removed"
    if before is None:
        return f"{key}: added, count {after['count']}" if "count" in after else f"{key}: added"
    return "; ".join(
        _change(f"{key}.{h}", before.get(h), after.get(h)) for h in {**after, **before} if before.get(h) != after.get(h)
    )


def _with_row(sheet: str, key: str, other: Table, study: Study) -> Study:
    """With one row as another table has it, and any columns of the designer's own that come with it."""
    table, row = study.tables[sheet][0], other.rows[other.index[key]] if key in other.index else None
    own, words = (tuple(dict.fromkeys(names)) for names in (table.own + other.own, table.own_words + other.own_words))
    table = replace(table, own=own, own_words=words)
    keyed: dict[str, Row | None] = {name: table.rows[index] for name, index in table.index.items()}
    rows = tuple({**dict.fromkeys(own), **kept} for kept in (keyed | {key: row}).values() if kept is not None)
    return study.with_tables(sheet, [replace(table, rows=rows, lines=tuple(range(2, len(rows) + 2)))])


def _unnamed_changes(old: Sequence[Table], new: Sequence[Table]) -> str:
    def sources(tables: Sequence[Table]) -> str:
        return ", ".join(f"{table.source} ({len(table.rows)} rows)" for table in tables) or "generated"

    if [len(table.rows) for table in old] != [len(table.rows) for table in new]:
        return f"{sources(old)} → {sources(new)}"
    cells = [
        _change(f"{table.source} row {line}, {header}", was[header], row[header])
        for earlier, table in zip(old, new, strict=True)
        for was, row, line in zip(earlier.rows, table.rows, table.lines, strict=True)
        for header in row
        if was[header] != row[header]
    ]
    return "; ".join(cells if len(cells) <= 10 else [*cells[:10], f"and {len(cells) - 10} more cells"])


def edits_from_keys(a: Study, b: Study, keys: Sequence[str]) -> list[Edit]:
    """The edits of `--vs`: one for each key, with all that follows from it, such as a deck's scaling."""
    edits = []
    for key in keys:
        apply = partial(at_players, players=b.players) if key == "players" else _setting({key: b.given.get(key)})
        try:
            found = find_edits(a, apply(a))
        except InputError:  # it is valid only beside another key
            found = [Edit(f"{key} = {_plain(b.given.get(key))}", apply)]
        if key.endswith(".file") or key in b.headers:
            edits += found
        elif found:
            text = "; ".join(edit.text for edit in found)
            edits.append(Edit(text if key in text else f"{key} = {_plain(b.given.get(key))}, so {text}", apply))
    return edits if len(keys) == 1 or not any(key.startswith("bot.") for key in keys) else find_edits(a, b)
