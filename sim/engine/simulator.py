"""One design of one game, packed into records and ready to play."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from mmap import mmap
from typing import Any

import numpy as np

from .compiler.native import scramble
from .compiler.strict import strict_view
from .kernel import Mode, is_shipped, kernel_for
from .learning.briefing import Learners
from .learning.weights import Network
from .loop import job as col
from .loop.columns import Columns
from .loop.rows import MAGNITUDE, SQUARES, SUM
from .loop.search import COLUMNS, tree_size
from .loop.tries import shortlist
from .preparing import prepare_design
from .rules.game import Game, Inputs, choose_at_random
from .rules.game import Player as Player
from .rules.knockouts import knock_out
from .rules.state import NOBODY
from .schema.errors import GameError, Problem
from .schema.fields import Span
from .schema.limits import MAX_GAMES, WORD
from .schema.records import Words, fields, offset_of
from .schema.views import PlainArray, blank, view

# Even outside check mode, the first games of a user's game have every action verified.
SPOT_CHECKS = 200
# Resetting so many idle words costs less than starting another copy.
_HARMLESS_GAP = 32
PLAIN = Mode()


@dataclass(frozen=True)
class Batch:
    """Totals by variant and column, exact, and the first columns of each game's row."""

    sums: Words
    squares: Words
    products: Words
    rows: Words
    has_knockouts: bool = False
    seconds: float = 0  # in the kernel alone


class Stopped(Exception):
    """The watcher asked the kernel to stop."""


def new_heartbeat() -> Words:
    # Longer than it needs to be, so that two threads' heartbeats never share a cache line.
    heartbeat = np.zeros(32, np.int64)
    heartbeat[col.GAME] = NOBODY
    return heartbeat


class Simulator:
    def __init__(self, game: Game, inputs: Inputs, lineup: Sequence[Player]) -> None:
        self.game = game = game.seating(lineup)
        self.lineup = lineup
        self.inputs = inputs = replace(inputs, bots={player.name: player for player in lineup})
        self.players: int = inputs.values["players"]
        self.bots = list(inputs.bots)
        self.labels = game.labels_of(inputs)
        self.columns = Columns(game, self.players, len(self.bots), self.labels)

        prepared = prepare_design(game, inputs)
        self.design, self.variants = prepared.design, prepared.variants
        self.store = game.store_for(inputs)

        self._fresh = self._fresh_state(inputs.values)
        minds = [self._mind(player) for player in lineup]
        self._minds = np.stack([mind._words for mind in minds])
        self._job = self._new_job(inputs.values, {mind._policy for mind in minds})
        self._spot_checks = 0 if is_shipped(game) else SPOT_CHECKS

    def _fresh_state(self, values: Mapping[str, Any]) -> Any:
        state = blank(self.game.state_type, fields(self.game.state))
        state.players = state._round_length = state._round_ends = self.players
        state._max_rounds = values["max_rounds"]
        state._max_turns = values["max_rounds"] * self.players
        state._max_steps = values["max_turn_steps"]
        for number, (name, spec) in enumerate(self.game.piles.items()):
            spec.fill(getattr(state, name), getattr(self.design, spec.sheet), number)
        if store := self.store:
            store.fill(state, self.game.state_type, self.design)
        if self.game.choices:
            self.game.state_fields["_questions"].fill(state, self.labels, store)
        return state

    def _mind(self, player: Player) -> Any:
        bot = self.game.all_bots[player.base]
        mind = blank(self.game.mind_type, fields(bot.mind))
        mind._policy, mind._barred = self.game.policies.index(bot.choose), player.barred
        mind._guided = bot.choose is not choose_at_random
        mind._lists = self.bots.index(player.name)
        for key, weight in bot.weights.items():
            setattr(mind, bot.fields[key], weight.encode(player.weights.get(key, weight.default)))
        for name, value in (player.search or {}).items():
            setattr(mind, f"_{name}", value)
        return mind

    def _new_job(self, values: Mapping[str, Any], policies: set[int]) -> Any:
        job = blank(col.JOB, {})
        job.seed = scramble(values["seed"], 1)
        job.variants = max(len(self.variants), 1)
        job.rotate, job.mixed = values["rotate_seats"], len(self.bots) > 1
        job.policy = policies.pop() if len(policies) == 1 else NOBODY
        job.mind_words = self.game.mind_type.itemsize // WORD
        job.bot_of[: self.players] = [self.bots.index(player.name) for player in self.lineup]
        pool = [self.game.roles.index(role) for role in values.get("roles", ())]
        job.role_pool[: len(pool)], job.pooled, job.roles = pool, len(pool), len(self.game.roles)
        spans = list(self._spans())
        job.resets = _store(job.reset_spans, [(s.start, s.length) for s in spans if s.reset], _HARMLESS_GAP)
        job.clones = _store(job.clone_spans, [(s.start, s.length) for s in spans if s.copied and s.counted_at is None])
        for span in spans:
            if span.counted_at is not None:
                job.growing_spans[job.growing] = span.start, span.counted_at
                job.growing += 1
        job.counters = _store(job.counter_spans, self.columns.spans)
        for block, start in self.columns.blocks.items():
            if block != "scores":
                setattr(job, block, start)
        return job

    def _spans(self) -> Iterator[Span]:
        """The stretches of the state that this design uses, in words from the state's start."""
        game = self.game
        used = {name: len(labels) for name, labels in self.labels.items()}
        for name, spec in game.sheets.items():
            if spec.counted:
                used[f"{name}.count"] = int(getattr(self.design, name).count.sum())
        state_fields = dict(game.state_fields)
        if self.store:
            used |= self.store.starting_sizes(self._fresh)
            state_fields["_zones"] = self.store
        for name, declared in state_fields.items():
            start = offset_of(game.state_type, name)
            for span in declared.spans(game.state_type[name], used):
                counted_at = None if span.counted_at is None else start + span.counted_at
                yield Span(start + span.start, span.length, span.reset, span.copied, counted_at)

    def mode(self, mode: Mode) -> Mode:
        """Tree search and the learner are compiled only for a table that seats them."""
        return replace(
            mode,
            search=any(player.search for player in self.lineup),
            learner=any(player.learner for player in self.lineup),
        )

    def teach(self, networks: Mapping[str, Sequence[Network]]) -> None:
        """Give its learners, by their names, what they have learned in each training."""
        self.lineup = [replace(player, networks=networks.get(player.name, ())) for player in self.lineup]
        vars(self).pop("learners", None)

    @property
    def trainings(self) -> int:
        """Game N is played by the learners of training N modulo this."""
        return max(1, *(len(player.networks) for player in self.lineup))

    @cached_property
    def learners(self) -> Learners:
        assert all(player.networks for player in self.lineup if player.learner), "a learner is seated untrained"
        return Learners.at(self.game, self.inputs, self.labels, self.lineup)

    def buffers(self, jit: bool, heartbeat: Words) -> tuple[Any, ...]:
        """Room for one thread's tree search, its heartbeat, and what any learners need."""
        playouts = max(int(player.search["playouts"]) if player.search else 0 for player in self.lineup)
        for_learners = self.learners.buffers(jit) if self.mode(PLAIN).learner else []
        return np.zeros((tree_size(playouts), COLUMNS), np.int64), heartbeat, *for_learners

    def workspace(self, jit: bool, story: bool = True, strict: bool = False) -> list[Any]:
        """A job, a design, states and minds for one thread, as the kernel takes them."""
        game = self.game
        # States are sized for the worst case. Mapped memory is zeroed a page at a time, and only if it is touched.
        states = np.frombuffer(mmap(-1, col.STATES * self._fresh._words.nbytes), np.int64).reshape(col.STATES, -1)
        for start, length in self._job.reset_spans[: self._job.resets]:
            states[col.FRESH, start : start + length] = self._fresh._words[start : start + length]
        states[col.FRESH, offset_of(game.state_type, "_story")] = story
        minds = np.zeros((col.MINDS, self._minds.shape[1]), np.int64)
        minds[col.LINEUP : col.LINEUP + self.players] = self._minds
        # A user's rules get a copy, since they might write to it.
        design = self.design._words.copy() if self._spot_checks else self.design._words
        blocks = [self._job._words[None].copy(), design[None], states, minds]
        types = (col.JOB, game.design_type, game.state_type, game.mind_type)
        return [
            words.view(dtype)[:, 0]
            if jit
            else [strict_view(one, dtype) if strict else view(one, dtype, PlainArray) for one in words]
            for words, dtype in zip(blocks, types, strict=True)
        ]

    def play(
        self,
        first: int,
        count: int,
        mode: Mode = PLAIN,
        *,
        whole_rows: bool = False,
        heartbeat: Words | None = None,
    ) -> Batch:
        """Play games `first` to `first + count - 1`."""
        knockouts = self.game.calls(knock_out)
        kept = 1 + (col.ROUNDS_PLAYED if knockouts else col.TIME_PLAYED)
        if whole_rows:
            kept = self.columns.width
        if self.game.scored:
            kept = max(kept, col.SCORES + self.players)
        verified = MAX_GAMES + 1 if mode.check else self._spot_checks
        totals, products, rows, *_, seconds = self._call(
            first, count, mode, kept, verified, np.zeros(0, np.int64), heartbeat
        )
        largest = int(totals[0, MAGNITUDE, 0])
        if largest >= 0 and largest**2 * count < 2**63:
            return Batch(totals[:, SUM], totals[:, SQUARES], products, rows, knockouts, seconds)
        if count == 1:
            raise GameError(
                Problem(f"Game {first}: a score, a counter or the table time is too large to tally.", game=first)
            )
        half = count // 2
        a = self.play(first, half, mode, whole_rows=whole_rows, heartbeat=heartbeat)
        b = self.play(first + half, count - half, mode, whole_rows=whole_rows, heartbeat=heartbeat)
        parts = zip((a.sums, a.squares, a.products), (b.sums, b.squares, b.products), strict=True)
        sums, squares, products = (x.astype(object) + y for x, y in parts)
        return Batch(sums, squares, products, np.concatenate([a.rows, b.rows]), knockouts, a.seconds + b.seconds)

    def record(self, number: int, mode: Mode = PLAIN) -> tuple[Words, Words]:
        """One game's row, and the actions that its bots chose."""
        room = 4096
        while True:
            actions = np.zeros(room, np.int64)
            _, _, rows, job, *_ = self._call(number, 1, mode, self.columns.width, number + 1, actions, None)
            steps = job.recorded
            if steps <= room:
                return rows[0], actions[:steps]
            room = steps

    def last_state(self, number: int, mode: Mode = PLAIN, games: int = 1) -> Any:
        """How things stood when a game ended, or was stopped: the last of so many from `number` on."""
        *_, states, _ = self._call(number, games, mode, self.columns.width, 0, np.zeros(0, np.int64), None)
        return view(states[col.LIVE :][:1].view(np.int64), self.game.state_type) if mode.jit else states[col.LIVE]

    def turns_tried(self, games: int, mode: Mode = PLAIN) -> float:
        """The work that bots spend on trying actions in a game, as a number of turns."""
        if not self.game.calls(shortlist):
            return 0
        _, _, _, job, *_ = self._call(0, games, mode, 1, 0, np.zeros(0, np.int64), None)
        return float(job.turns_tried / games)

    def _call(
        self,
        first: int,
        count: int,
        mode: Mode,
        kept: int,
        verified: int,
        actions: Words,
        heartbeat: Words | None,
    ) -> tuple[Words, Words, Words, Any, Any, float]:
        width, variants = self.columns.width, self._job.variants
        pairs = np.array(self.columns.pairs, np.int64).reshape(-1, 2)
        totals = np.zeros((variants, 3, width), np.int64)
        products = np.zeros((variants, len(pairs)), np.int64)
        rows = np.empty((count, kept), np.int64)
        records = self.workspace(mode.jit, story=kept == width, strict=mode.check or bool(self._spot_checks))
        job = view(records[0].view(np.int64), col.JOB) if mode.jit else records[0][0]
        job.verified = verified
        tally = (np.zeros(width, np.int64), pairs, totals, products)
        buffers = self.buffers(mode.jit, new_heartbeat() if heartbeat is None else heartbeat)
        play, started = kernel_for(self.game, self.mode(mode)).play, time.perf_counter()
        if play(*records, tally, rows, actions, buffers, first) < count:
            raise Stopped
        seconds = time.perf_counter() - started
        if self._spot_checks:
            self._require_unchanged(records[1].view(np.int64) if mode.jit else records[1][0]._words)
        return totals, products, rows, job, records[2], seconds

    def _require_unchanged(self, design: Words) -> None:
        changed = np.flatnonzero(design != self.design._words)
        if len(changed):
            dtype = self.game.design_type
            name = [name for name in dtype.names or () if offset_of(dtype, name) <= changed[0]][-1]
            raise GameError(
                f"The rules or a bot changed design.{name}, which all games share. Keep what changes in the state."
            )


def _store(table: Words, spans: Iterable[tuple[int, int]], gap: int = 0) -> int:
    """Write spans into a job's table, joining those at most `gap` apart. Returns how many that makes."""
    joined: list[list[int]] = []
    for start, length in sorted(spans):
        if joined and start - sum(joined[-1]) <= gap:
            joined[-1][1] = start + length - joined[-1][0]
        elif length:
            joined.append([start, length])
    if len(joined) > len(table):
        raise GameError(f"A state has at most {len(table) - 1} arrays that are sized by a sheet.")
    table[: len(joined)] = np.reshape(joined, (-1, 2))
    return len(joined)
