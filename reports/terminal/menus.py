"""A numbered list of actions that stays short, however many there are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from ...analysis.commands.perspective import Option
from ..words import columns

_MOST_LISTED = 20  # without grouping
_MOST_GROUPS = 60
_WIDTH = 100


@dataclass(frozen=True)
class Entry:
    """One action, or a group of them to choose among."""

    text: str
    options: Sequence[Option]


def entries(options: Sequence[Option]) -> list[Entry]:
    """Few actions are listed. Many are grouped by the first part in which their labels differ."""
    if len(options) <= _MOST_LISTED:
        return [Entry(option.label, [option]) for option in options]
    shared = len(_shared_parts(options))
    groups: dict[tuple[str, ...], list[Option]] = {}
    for option in options:
        groups.setdefault(option.parts[: shared + 1], []).append(option)
    if 1 < len(groups) <= _MOST_GROUPS:
        return [_group(members) for members in groups.values()]
    size = max(_MOST_LISTED, math.ceil(len(options) / _MOST_LISTED))
    runs = [options[start : start + size] for start in range(0, len(options), size)]
    return [Entry(f"{run[0].label} ... {run[-1].label}", run) if len(run) > 1 else _group(run) for run in runs]


def _shared_parts(options: Sequence[Option]) -> list[str]:
    by_place = zip(*(option.parts for option in options), strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, by_place)]


def _group(members: Sequence[Option]) -> Entry:
    if len(members) == 1:
        return Entry(members[0].label, members)
    return Entry(f"{' '.join(_shared_parts(members))} ... ({len(members):,})", members)


def matching(options: Sequence[Option], typed: str) -> list[Option]:
    """Those whose labels hold every word that was typed."""
    words = typed.casefold().split()
    return [option for option in options if all(word in option.label.casefold() for word in words)]


def menu_lines(menu: Sequence[Entry]) -> list[str]:
    """A long menu of short entries goes in columns."""
    cells = [f"{number:>2}. {entry.text}" for number, entry in enumerate(menu, 1)]
    across = max(1, _WIDTH // (max(map(len, cells)) + 2)) if len(cells) > _MOST_LISTED // 2 else 1
    down = math.ceil(len(cells) / across)
    return columns([cells[row::down] for row in range(down)])
