"""The numbers that a rules file declares, as in {hand = 5}. A change to one is made where the designer reads it."""

import re
from collections.abc import Mapping
from typing import Any

from ...sim.engine.schema.params import key_of


def _declarations(rules: str, key: str) -> list[re.Match[str]]:
    found = re.finditer(r"\{\s*([^{}=]*?)\s*=\s*([0-9]+)\s*\}", rules)
    return [one for one in found if f"rules.{key_of(one[1])}" == key]


def number_in(rules: str, key: str) -> int | None:
    return next((int(found[2]) for found in _declarations(rules, key)), None)


def with_numbers(rules: str, changes: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The new text, and the keys that it now holds."""
    written = [key for key, value in changes.items() if type(value) is int and value >= 0 and _declarations(rules, key)]
    for key in written:
        for found in reversed(_declarations(rules, key)):
            rules = f"{rules[: found.start(2)]}{changes[key]}{rules[found.end(2) :]}"
    return rules, written
