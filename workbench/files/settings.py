"""Set keys in a study's text, and keep its comments and its order."""

import re
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ...analysis.inputs.toml import parse_study
from ...analysis.storage.bundle import study_text
from ...analysis.tuning.rules_numbers import with_numbers
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import key_of
from .changes import like
from .snapshot import Snapshot


def with_settings(text: str, name: str, changes: Mapping[str, Any]) -> str:
    """None takes a key out."""
    before = parse_study(text, name)
    wanted = {key: value for key, value in (before | dict(changes)).items() if value is not None}
    if wanted == before:
        return text
    with suppress(TOMLKitError, InputError, TypeError):
        document = tomlkit.parse(text)
        for key, value in changes.items():
            _put(document, key, value)
        if parse_study(document.as_string(), name) == wanted:
            return document.as_string()
    # Only our own reader takes such a file, with its curly quotes or bare backslashes. Its comments go to the top.
    return study_text(wanted, "\n".join(re.findall(r"^[ \t]*# ?(.*)", text, re.M)))


def _put(table: MutableMapping[str, Any], key: str, value: Any, depth: int = 0) -> None:
    for spelt in list(table):
        if key_of(spelt) == key and value is None:
            del table[spelt]
            return
        if key_of(spelt) == key:
            table[spelt] = _item(value)
            return
    for spelt, inner in table.items():
        if isinstance(inner, MutableMapping) and key.startswith(f"{key_of(spelt)}."):
            _put(inner, key.removeprefix(f"{key_of(spelt)}."), value, depth + 1)
            return
    if value is None:
        return
    first, _, rest = key.partition(".")
    # Each group of keys has a table, and so has each bot, whose last part is a list or a weight.
    if rest and first not in table and (depth == 0 or (depth == 1 and key.count(".") == 1 and _is_of_bots(table))):
        table[first] = tomlkit.table(is_super_table=first == "bot" or None)
        _put(table[first], rest, value, depth + 1)
    else:
        table[key] = _item(value)


def _is_of_bots(table: MutableMapping[str, Any]) -> bool:
    return all(isinstance(inner, MutableMapping) for inner in table.values()) and bool(table)


def _item(value: Any) -> Any:
    if isinstance(value, list) and len(repr(value)) > 80:
        listed = tomlkit.array()
        listed.extend(value)
        return listed.multiline(True)
    return value


def with_keys(design: Snapshot, changes: Mapping[str, Any]) -> dict[str, bytes]:
    """The files that change. A number of the rules changes where the designer reads it, in the rules."""
    texts, changes = dict[str, str](), dict(changes)
    if rules := design.rules():
        texts[rules], written = with_numbers(design.text(rules), changes)
        changes |= dict.fromkeys(written)
    texts[design.study] = with_settings(design.text(design.study), design.study, changes)
    return {name: like(design.files[name], text) for name, text in texts.items() if text != design.text(name)}
