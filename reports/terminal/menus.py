"""A numbered list of actions that stays short, however many there are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...analysis.commands.seat_view import Choice
from ..words import columns

_MOST_LISTED = 20  # without grouping
_MOST_GROUPS = 60
_WIDTH = 100


@dataclass(frozen=True)
class Entry:
    """One action, or a group of them to choose among."""

    text: str
    choices: Sequence[Choice]


def entries(choices: Sequence[Choice]) -> list[Entry]:
    """Few actions are listed. Many are grouped by the first part in which their labels differ."""
    if len(choices) <= _MOST_LISTED:
        return [Entry(choice.label, [choice]) for choice in choices]
    shared = len(_shared_parts(choices))
    groups: dict[tuple[str, ...], list[Choice]] = {}
    for choice in choices:
        groups.setdefault(choice.parts[: shared + 1], []).append(choice)
    if 1 < len(groups) <= _MOST_GROUPS:
        return [_group(members) for members in groups.values()]
    size = max(_MOST_LISTED, math.ceil(len(choices) / _MOST_LISTED))
    runs = [choices[start : start + size] for start in range(0, len(choices), size)]
    return [Entry(f"{run[0].label} ... {run[-1].label}", run) if len(run) > 1 else _group(run) for run in runs]


def _shared_parts(choices: Sequence[Choice]) -> list[str]:
    shared = []
    for parts in zip(*(choice.parts for choice in choices), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return shared


def _group(members: Sequence[Choice]) -> Entry:
    if len(members) == 1:
        return Entry(members[0].label, members)
    return Entry(f"{' '.join(_shared_parts(members))} ... ({len(members):,})", members)


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Those whose labels hold every word that was typed."""
    words = typed.casefold().split()
    return [choice for choice in choices if all(word in choice.label.casefold() for word in words)]


def menu_lines(menu: Sequence[Entry]) -> list[str]:
    """A long menu of short entries goes in columns."""
    cells = [f"{number:>2}. {entry.text}" for number, entry in enumerate(menu, 1)]
    across = max(1, _WIDTH // (max(map(len, cells)) + 2)) if len(cells) > _MOST_LISTED // 2 else 1
    down = math.ceil(len(cells) / across)
    return columns([cells[row::down] for row in range(down)])
