"""A hash of all that decides how game N goes, and of nothing else, such as where the files are."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.schema.sheets import Table
from ...sim.engine.simulator import Player
from ..inputs.games import GameSource
from .keys import playtest_keys
from .lineup import weights_of


def seed_for(purpose: str) -> int:
    return int.from_bytes(hashlib.sha256(purpose.encode()).digest()[:6], "big")


def set_beside_sheets(game: Game, inputs: Inputs) -> frozenset[str]:
    """Beside a sheet without names, such as a board, setting a key even to its default can matter."""
    groups = tuple(f"{spec.group}." for name, spec in game.sheets.items() if inputs.tables[name] and not spec.named)
    return frozenset(key for key in game.params if key in inputs.given and key.startswith(groups))


def identity_of(
    source: GameSource, game: Game, inputs: Inputs, lineup: Sequence[Player], contents: Mapping[str, Sequence[Table]]
) -> str:
    files = (key for key in inputs.values if key.endswith((".file", ".sheet")))
    idle = ("games", "title", *files, *playtest_keys(game))
    values = {key: value for key, value in inputs.values.items() if key not in idle}
    rivals = {player.name: player.rival.name for player in lineup if player.rival}
    lineup = [*lineup, *(player.rival for player in lineup if player.rival)]
    bots = {player.name: (player.base, weights_of(game, player), player.barred, player.search) for player in lineup}
    lists = {player.name: list(player.lists.items()) for player in lineup if player.lists}  # in order
    learners = {player.name: player.learner for player in lineup if player.learner}
    sheets = {name: [table.digest for table in tables] for name, tables in contents.items()}
    described = [source.digest, values, sorted(set_beside_sheets(game, inputs)), bots, sheets]
    described += filter(None, [lists, learners, rivals])
    return hashlib.sha256(json.dumps(described + source.prepared_digest(inputs), sort_keys=True).encode()).hexdigest()
