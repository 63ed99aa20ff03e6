"""The keys `head_start.<counter>`, which every rules file has without saying so: the usual cure for going first."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..engine.language.tree import Node
from ..engine.schema.params import Param, key_of
from .glossary import Glossary
from .meanings import set_to
from .parts import PLAYER, Counter

_MOST = 100


def _key(counter: Counter) -> str:
    return f"head_start.{key_of(counter.name)}"


def _set_afresh(rules: Node) -> Iterator[Counter]:
    """By the setup or at the top of a turn, which would wipe a head start out."""
    phases = {section["name"]: section for section in rules["phases"]}
    for steps in (phases["setup"], *([phases["turn"]["opening"]] if "turn" in phases else ())):
        for node in steps.walk():
            if node.op == "verb" and (does := node["word"].does) and does.func is set_to:
                yield does.about


def head_start_keys(glossary: Glossary, rules: Node | None, is_scored: bool) -> Iterator[Param]:
    """Without `rules`, which may be unreadable, every counter of a player's has one."""
    wiped: set[Counter | None] = set(_set_afresh(rules)) if rules else set()
    wiped |= set() if is_scored else {glossary.parts.points}  # every game has points, though it may not use them
    for counter in glossary.counters:
        if counter.owner == PLAYER and counter not in wiped:
            meaning = f"Each seat starts with so many more {counter.name} than the seat before it"
            yield Param(0, meaning, -_MOST, _MOST, key=_key(counter))


def head_starts(glossary: Glossary, values: Mapping[str, Any]) -> dict[Counter, int]:
    own = (counter for counter in glossary.counters if counter.owner == PLAYER)
    return {counter: amount for counter in own if (amount := values.get(_key(counter)))}
