"""What the learner is told of a design before it plays: which numbers to watch, and the actions' parts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..rules.game import Game, Inputs, Labels, OpenNumber, Player
from ..rules.state import GameState
from ..schema.errors import GameError
from ..schema.fields import Counter, Field
from ..schema.limits import MAX_SEATS
from ..schema.records import Words, fields, offset_of
from ..schema.sheets import name_hash
from ..schema.views import PlainArray, blank_words, view
from . import records
from .likeness import note_traits
from .records import BRIEF, MAX_CALLERS, MAX_VERBS, MAX_WATCHED, NET, NO_NET, TRACE


def _every_number(game: Game, labels: Labels, players: int) -> Iterator[OpenNumber]:
    """Those of a game that does not say. Counters and scratch arrays are left out: no redeal changes them."""
    seats, doubtful = (MAX_SEATS, game.players[1]), list[OpenNumber]()
    yield from (OpenNumber("variant"), OpenNumber("role", stride=1), OpenNumber("score", stride=1))
    own = [
        name
        for name, declared in fields(game.state).items()
        if isinstance(declared, Field) and declared.reset and not isinstance(declared, Counter)
        if name not in fields(GameState)
    ]
    for name in sorted(own, key=lambda name: game.state_type[name].itemsize):
        first, *rest = game.state_type[name].shape or (1,)
        named, each = next(iter(fields(game.state)[name].shape), None), math.prod(rest)
        if named in seats and first > 1:
            yield from (OpenNumber(name, index, each) for index in range(each))
            # Its length may be that of a full table by chance.
            doubtful += (OpenNumber(name, index) for index in range(players * each, min(first * each, MAX_WATCHED)))
        else:
            rows = len(labels[named]) if isinstance(named, str) and named in labels else first
            yield from (OpenNumber(name, index) for index in range(rows * each))
    yield from doubtful


def _watched(game: Game, number: OpenNumber) -> tuple[int, ...]:
    flags = records.SECRET * number.secret
    flags |= records.FRACTIONAL * (game.state_type[number.field].base.kind == "f")
    flags |= records.COMPARED * (number.field == "score" and not number.secret)
    further = 0 if number.less is None else number.less - number.entry
    key = name_hash(f"{number.field} {number.entry}" + (f" less {number.less}" if further else ""))
    return offset_of(game.state_type, number.field) + number.entry, number.stride, key, flags, further


def brief_for(game: Game, inputs: Inputs, labels: Labels) -> Any:
    brief = view(blank_words(BRIEF.itemsize), BRIEF)
    numbers = game.open_numbers(inputs) if game.open_numbers else _every_number(game, labels, inputs.values["players"])
    numbers = list(islice(numbers, MAX_WATCHED))
    watched = [_watched(game, number) for number in numbers]
    brief.watched[: len(watched)], brief.watching = np.reshape(watched, (-1, 5)), len(watched)
    brief.redeals = game.redeal is not None and game.open_numbers is None
    brief.sees_progress = game.progress is not None and game.open_numbers is None and (brief.redeals or not game.hides)
    brief.samples = not game.store and not game.actions  # a named action has its parts to go by
    sheet = next((name for name, spec in game.sheets.items() if spec.named), None)
    brief.cards = len(labels[sheet]) if sheet else 0
    if game.store:
        note_traits(brief, inputs.tables[game.store.sheet][0].rows)
    if game.card_points:
        brief.points[: brief.cards] = game.card_points(inputs)
        brief.counts_points = brief.points.any()
    for row in game.collected_cards(inputs) if game.collected_cards else ():
        brief.has_sets = brief.is_collected[row] = True
    for number, (offset, stride, *_) in zip(numbers, watched, strict=True):
        if number.is_points:
            brief.more_points[:] = offset, stride
    callers = [(number, row) for number, row in zip(numbers, watched, strict=True) if number.names][:MAX_CALLERS]
    for index, (number, (offset, stride, *_)) in enumerate(callers):
        brief.caller[index], brief.called[index, : brief.cards] = (offset, stride), number.names
    brief.callers = len(callers)
    if len(game.actions) > MAX_VERBS:
        raise GameError(f"The learner can play a game with up to {MAX_VERBS} named actions.")
    for index, action in enumerate(game.actions):
        brief.verb[index] = action
        for part, (name, kind) in enumerate(action.parts.items()):
            meaning = records.SEAT if kind == "seat" else records.CARD if kind == sheet else records.PLAIN
            brief.parts[index, part] = records.IGNORED if name in game.unlearnt_parts else meaning
    brief.verbs = len(game.actions)
    brief.net[:], brief.trainings[:] = NO_NET, 1
    return brief


def sharpness_of(skill: float) -> float:
    """Less makes a choice that is nearly as good much likelier, and a blunder only a little."""
    return skill**3


@dataclass(frozen=True)
class Learners:
    """The learners at one table, as all of its threads share them."""

    nets: Words  # a record a row
    brief: Any

    @staticmethod
    def at(game: Game, inputs: Inputs, labels: Labels, lineup: Sequence[Player]) -> "Learners":
        brief = brief_for(game, inputs, labels)
        groups = list(dict.fromkeys(tuple(player.networks) for player in lineup if player.learner))
        networks = [network for group in groups for network in group]
        nets = new_nets(len(networks))
        for words, network in zip(nets, networks, strict=True):
            network.load_into(view(words, NET))
        for place, player in enumerate(lineup):
            if player.learner:
                brief.net[place] = sum(map(len, groups[: groups.index(tuple(player.networks))]))
                brief.trainings[place] = len(player.networks)
                brief.sharpness[place] = sharpness_of(player.learner["skill"])
        return Learners(nets, brief)

    def buffers(self, jit: bool) -> list[Any]:
        """For one thread, as the kernel takes them: the nets, the brief, and a trace of its own."""
        blocks = self.nets, self.brief._words[None], blank_words(TRACE.itemsize)[None]
        return [
            words.view(dtype)[:, 0] if jit else [view(one, dtype, PlainArray) for one in words]
            for words, dtype in zip(blocks, records.RECORDS, strict=True)
        ]


def new_nets(count: int) -> Words:
    return blank_words(count * NET.itemsize).reshape(count, -1)
