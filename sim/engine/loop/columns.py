"""Where each figure of a game stands in its row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..rules.game import Game
from ..schema.params import key_of
from ..schema.records import offset_of
from .job import ONE, SCORES


@dataclass(frozen=True)
class CounterColumn:
    counter: str
    column: int
    over: int  # the column that it is divided by


class Columns:
    def __init__(self, game: Game, players: int, bots: int, labels: Mapping[str, Sequence[str]]) -> None:
        roles = len(game.roles)
        lengths = {
            "scores": players,
            "shares": players,
            "wins": players,
            "sole_wins": players,
            "places": players,
            "seated_bots": players,
            "bot_shares": bots,
            "bot_wins": bots,
            "seated_roles": players if roles else 0,
            "role_shares": roles,
            "role_wins": roles,
            "role_sole_wins": roles,
            "role_seats": roles,
            "matchup_shares": roles**2,
            "matchup_wins": roles**2,
            "matchup_seats": roles**2,
            "counted": 0,
        }
        self.blocks = dict(zip(lengths, accumulate(lengths.values(), initial=SCORES), strict=False))
        self.width = self.blocks["counted"]

        # Counters stand in the order that they have in the state, so that neighbours are copied as one.
        starts, self.spans = {}, []
        each = {name: labels[str(c.shape[0])] if c.shape else [""] for name, c in game.own_counters.items()}
        for name in sorted(each, key=lambda name: offset_of(game.state_type, name)):
            starts[name] = self.width
            self.spans.append((offset_of(game.state_type, name), len(each[name])))
            self.width += len(each[name])
        # What zones count comes last: for each card, first in all, then by seat, then by bot.
        self.card_counts: dict[str, int] = {}
        if game.store:
            for name in game.store.counts:
                starts[name] = self.card_counts[name] = self.width
                each[name] = labels[game.store.sheet]
                self.width += (1 + players + bots) * len(labels[game.store.sheet])
        self.counters = {
            f"{name}.{key_of(label)}" if label else name: CounterColumn(
                name, starts[name] + index, starts[counter.over] + index if counter.over else ONE
            )
            for name, counter in game.counters.items()
            for index, label in enumerate(each[name])
        }

        # Ratios whose denominator varies need the sum of products for their intervals.
        self.pairs = [(entry.column, entry.over) for entry in self.counters.values() if entry.over != ONE]
        for kind in ("role", "matchup"):
            seats = self.blocks[f"{kind}_seats"]
            for top in (self.blocks[f"{kind}_shares"], self.blocks[f"{kind}_wins"]):
                self.pairs += [(top + index, seats + index) for index in range(lengths[f"{kind}_seats"])]
