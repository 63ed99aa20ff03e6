"""All the designs that the tuner may reach. A point gives each knob the index of its value."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from ..study.knobs import Floats, Knob
from ..study.study import Study

Point = tuple[int, ...]
Points = NDArray[np.int64]  # a row for each

_MOST_PAIRS = 1500


@dataclass(frozen=True)
class Change:
    key: str
    label: str  # a card or item goes by its name
    before: Any
    after: Any

    def __str__(self) -> str:
        return f"{self.label} {plain(self.before)} → {plain(self.after)}"


def plain(value: object) -> str:
    return "not set" if value is None else as_typed(value)


@dataclass(frozen=True)
class Deck:
    """A deck whose size is set, so that its tuned counts cannot move freely."""

    group: str
    counts: dict[str, int]  # the designer's, by key
    knobs: list[int]
    held: int  # cards that the tuned counts add up to now
    others: list[int]  # the counts that are neither tuned nor set, and so are scaled to make up the size


class Space:
    def __init__(self, study: Study, knobs: Sequence[Knob]) -> None:
        self.study, self.knobs = study, knobs
        self._decks = list(self._sized_decks())
        self.start = self.balanced(tuple(knob.start for knob in knobs))
        for deck in self._decks:
            if not self._fits(deck, np.array([self.start]))[0]:
                raise InputError(f"[tune]: no counts in these ranges make up {deck.group}.size.")

    def _sized_decks(self) -> Iterator[Deck]:
        study, tuned = self.study, [knob.key for knob in self.knobs]
        for name, spec in study.game.sheets.items():
            size = f"{spec.group}.size"
            if not spec.counted or (study.values.get(size) is None and size not in tuned):
                continue
            table = study.tables[name][0]
            counts = {f"{name}.{card}.count": table.rows[row]["count"] for card, row in table.index.items()}
            knobs = [index for index, key in enumerate(tuned) if key in counts]
            if knobs and size in tuned:
                raise InputError(f"[tune]: {size} cannot be tuned beside counts. Without a size, the counts decide it.")
            others = [count for key, count in counts.items() if count and key not in (*tuned, *study.given)]
            if knobs:
                yield Deck(spec.group, counts, knobs, sum(counts[tuned[index]] for index in knobs), others)

    def _excess(self, deck: Deck, points: Points) -> Floats:
        """How many cards the untuned counts would have to give up."""
        return np.asarray(sum(self.knobs[k].numbers[points[:, k]] for k in deck.knobs) - deck.held)

    def _fits(self, deck: Deck, points: Points) -> NDArray[np.bool_]:
        excess = self._excess(deck, points)
        return np.asarray(excess <= sum(deck.others) if deck.others else excess == 0)

    def fits(self, points: Points) -> NDArray[np.bool_]:
        """Which points keep every deck's size."""
        return np.asarray(np.all([np.ones(len(points), bool), *(self._fits(d, points) for d in self._decks)], axis=0))

    def balanced(self, point: Point, keep: int | None = None) -> Point:
        """`point` with counts stepped in turn until the decks have their sizes, if they can. `keep` moves last."""
        row = np.array([point])
        for deck in self._decks:
            steps = dict.fromkeys(deck.knobs, 0)
            while not self._fits(deck, row)[0]:
                excess = self._excess(deck, row)[0]
                way = -1 if excess > 0 else 1
                able = [k for k in deck.knobs if 0 < self._step(k, row[0, k], way) <= abs(excess) or deck.others]
                able = [k for k in able if self._step(k, row[0, k], way)]
                if not able:
                    break
                moved = min(able, key=lambda k: (k == keep, steps[k], way * row[0, k]))
                row[0, moved] += way
                steps[moved] += 1
        return tuple(row[0].tolist())

    def _step(self, knob: int, index: int, way: int) -> float:
        numbers = self.knobs[knob].numbers
        return abs(numbers[index + way] - numbers[index]) if 0 <= index + way < len(numbers) else 0

    def sizes(self, points: Points) -> Floats:
        """How large a change each point is. A card that is scaled to keep a deck's size counts in full."""
        sizes = sum(knob.costs[points[:, k]] for k, knob in enumerate(self.knobs))
        for deck in self._decks:
            excess = np.abs(self._excess(deck, points))
            sizes = sizes + 2 * np.minimum(excess, len(deck.others)) + excess / max(sum(deck.others), 1)
        return np.asarray(sizes)

    def size(self, point: Point) -> float:
        return float(self.sizes(np.array([point]))[0])

    def features(self, points: Points) -> Floats:
        return np.hstack([knob.features[points[:, k]] for k, knob in enumerate(self.knobs)])

    def moved(self, point: Point) -> list[int]:
        return [k for k, index in enumerate(point) if index != self.start[k]]

    def probes(self, each: int) -> list[Point]:
        """Each knob changed alone, to `each` values from end to end."""
        points = [
            self.balanced(with_values(self.start, {k: index}), keep=k)
            for k, knob in enumerate(self.knobs)
            for index in knob.spread(each)
        ]
        return [point for point in self.fitting(points) if point != self.start]

    def ways_back(self, point: Point) -> list[Point]:
        """Smaller changes: one undone, wholly or partly, or two counts that traded cards. The smallest is first."""
        back = {k: self.knobs[k].ways_back(point[k]) for k in self.moved(point)}
        points = [with_values(point, {k: index}) for k, indexes in back.items() for index in indexes]
        for deck in self._decks:
            for a, b in combinations([k for k in deck.knobs if k in back], 2):
                between = [range(min(point[k], self.start[k]), max(point[k], self.start[k]) + 1) for k in (a, b)]
                pairs = {*product(back[a], between[1]), *product(between[0], back[b])}
                trades = np.array([with_values(point, {a: i, b: j}) for i, j in sorted(pairs)])
                even = self._excess(deck, trades) == self._excess(deck, np.array([point]))
                points += map(tuple, trades[even].tolist())
        return sorted((one for one in self.fitting(points) if self.size(one) < self.size(point)), key=self.size)

    def fitting(self, points: Iterable[Point]) -> list[Point]:
        return [point for point in dict.fromkeys(points) if self.fits(np.array([point]))[0]]

    def neighbours(self, point: Point, rng: np.random.Generator) -> Points:
        """Every move of one knob, and a sample of the moves of two, trades of cards among them."""
        moves = np.array([(k, index) for k, knob in enumerate(self.knobs) for index in knob.moves(point[k])])
        if not len(moves):
            return np.array([point])
        knob, every = moves[:, 0], np.arange(len(moves))
        # Keys that have changed already often have to move together, so they are drawn more.
        chances = np.where(np.isin(knob, self.moved(point)), len(self.knobs), 1.0)
        pairs = [np.stack([every, every], axis=1), rng.choice(every, (_MOST_PAIRS, 2), p=chances / chances.sum())]
        for deck in self._decks:
            counts = every[np.isin(knob, deck.knobs)]
            gains = np.array([self.knobs[k].values[i] - self.knobs[k].values[point[k]] for k, i in moves[counts]])
            trades = counts[np.argwhere((gains[:, None] == -gains) & (gains > 0))]
            pairs.append(rng.permutation(trades)[: 2 * _MOST_PAIRS])
        chosen = np.vstack(pairs)
        points = np.tile(point, (len(chosen), 1))
        for move in chosen.T:
            points[np.arange(len(points)), knob[move]] = moves[move, 1]
        return points[self.fits(points)]

    def settings(self, point: Point) -> dict[str, Any]:
        """The keys to set in the designer's study."""
        values = {knob.key: knob.values[index] for knob, index in zip(self.knobs, point, strict=True)}
        settings = {knob.key: values[knob.key] for knob in self.knobs if values[knob.key] != knob.own}
        for deck in self._decks:
            tuned = {key: values[key] for key in deck.counts if key in values}
            if tuned.keys() & settings.keys():
                # A count that is left unset would be scaled, perhaps out of its range.
                settings |= tuned if self._excess(deck, np.array([point]))[0] else deck.counts | tuned
        return settings

    def study_at(self, point: Point) -> Study:
        return self.study.set(self.settings(point), "[tune]")

    def changes(self, point: Point) -> list[Change]:
        """All that differs from the designer's own, with any counts that were scaled to keep a deck's size."""
        before, after = self.study, self.study_at(point)
        changed = {knob.key: (knob.own, knob.values[index]) for knob, index in zip(self.knobs, point, strict=True)}
        labels: dict[str, str] = {}
        for name, spec in before.game.sheets.items():
            if spec.named and before.files(name) == after.files(name):
                for key, row in before.tables[name][0].index.items():
                    old, new = before.tables[name][0].rows[row], after.tables[name][0].rows[row]
                    own = f"{name}.{key}."
                    knobs = [knob.removeprefix(own) for knob in changed if knob.rpartition(".")[0] == own[:-1]]
                    # A text and the columns that say the same follow from each other, so only the knob is told.
                    follows = ("text", *spec.replaced) if spec.text else ()
                    for header in before.spec(name).columns:
                        if old[header] != new[header] and header not in follows:
                            changed[own + header] = (old[header], new[header])
                            knobs.append(header)
                    labels |= {own + h: old["name"] if h == "count" else f"{old['name']} {h}" for h in knobs}
        return [Change(key, labels.get(key, key), old, new) for key, (old, new) in changed.items() if old != new]


def with_values(point: Point, indexes: dict[int, int]) -> Point:
    return tuple(indexes.get(k, index) for k, index in enumerate(point))
