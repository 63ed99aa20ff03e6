"""What a design's rules and cards use, taken together. Whatever none of them uses then costs nothing in play."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ...engine.language import machine
from ...engine.language.clauses import NOTHING
from ...engine.language.tree import YOU, Node
from ...engine.rules.zones import ZoneSpec
from ...engine.schema.sheets import Table
from ..meanings import gain, swap, value
from ..parts import PLAYER, TABLE, Counter, ZonePart
from ..playing.state import GAINS_NUMBER, LOSES_NUMBER, RUNS_OUT, VERBS
from ..reading.abilities import is_fixed
from ..reading.cards import fixed_worth
from ..reading.lexicon import DROP_OUT
from ..reading.vocabulary import RuleWords

# Cards go through it when two zones change places. No declared zone can have its name.
SPARE = ZonePart("_spare", TABLE, "nobody", implied=True)
_LASTING = ("trigger", "forbid")


class Survey:
    def __init__(
        self, vocabulary: RuleWords, rules: Node, cards: Mapping[int, Node], table: Table, others: Sequence[Node] = ()
    ) -> None:
        """`cards` has each program by its row. `others` are those of bots."""
        self.vocabulary, self.glossary, self.parts = vocabulary, vocabulary.glossary, vocabulary.glossary.parts
        self.rules, self.cards, self.table = rules, cards, table
        self.every_row = frozenset(range(len(table.rows)))
        self.phases = {section["name"]: section for section in rules["phases"]}
        self._of_rules = list(rules.walk())
        self._nodes = [*self._of_rules, *(node for card in cards.values() for node in card.walk())]
        used = [*self._nodes, *(node for other in others for node in other.walk())]
        ops = {node.op for node in used}

        self.heard: dict[int, frozenset[int]] = {}  # for each event that anything waits for, the rows that matter
        self.numbers_heard: set[int] = set()
        for row, program in [(None, rules), *cards.items()]:
            for event in (node for node in program.walk() if node.op in ("event", "forbid")):
                self._hear(event, row)
        self.has_lasting = any(node.op in _LASTING or (node.op == "bonus" and node["duration"]) for node in self._nodes)
        self.cards_stay = self.has_lasting or any(card["stays"] for card in cards.values())
        self.marks = len(self.glossary.marks) if len(self.glossary.marks) > 1 or "player_of" in ops else 0
        logged = (node["verb"] if node.op == "done" else node["first"] for node in used if node.op in ("done", "bonus"))
        self.logs_deeds = sum({1 << VERBS.index(verb) for verb in logged if verb})
        self.drops_out = any(node["word"] == DROP_OUT for node in self._nodes)
        self.scores_by_hand = any(node.op == "score" for node in self._of_rules)

    def general(self, op: str, **parts: object) -> list[Node]:
        found = (step for step in self.rules["general"] if step.op == op)
        return [step for step in found if all(step[name] == part for name, part in parts.items())]

    def _hear(self, event: Node, row: int | None) -> None:
        word, card, rows = event["word"], event["args"]["card"], self.every_row
        if card and card.op == "this" and row is not None:
            rows = frozenset([row])
        elif card and card["things"]:
            rows = self.split(card["things"])[0]
        self.heard[word.number] = self.heard.get(word.number, frozenset()) | rows
        if word.number in (GAINS_NUMBER, LOSES_NUMBER, RUNS_OUT):
            self.numbers_heard.add(word.which)

    def is_heard(self, event: int) -> bool:
        """The edges of a turn are also when lasting effects run out."""
        return event in self.heard or (self.has_lasting and event in (machine.TURN_STARTS, machine.TURN_ENDS))

    def split(self, things: Node) -> tuple[frozenset[int], list[Node]]:
        """The rows that fit by what is printed on them, and the filters that must be tried in play."""
        rows = self.every_row
        for one in things["filters"]:
            rows &= self.rows_of(one) if is_fixed(one) else rows
        return rows, [one for one in things["filters"] if not is_fixed(one)]

    def rows_of(self, fixed: Node) -> frozenset[int]:
        match fixed.op:
            case "rows":
                return frozenset(fixed["rows"])
            case "lacking":
                return self.every_row - self.rows_of(fixed["filter"])
            case "either_filter":
                return self.rows_of(fixed["first"]) | self.rows_of(fixed["rest"])
        cells = enumerate(row[fixed["field"]] for row in self.table.rows)
        return frozenset(row for row, cell in cells if cell is not None and _is_within(cell, fixed["bound"]))

    def filled(self, field: str) -> frozenset[int]:
        """A card whose cell is blank has no such number: it is not the same as any other, nor higher, nor lower."""
        column = "cost" if field == "price" else field
        if column not in self.glossary.columns:
            return self.every_row
        return frozenset(index for index, row in enumerate(self.table.rows) if row[column] is not None)

    @cached_property
    def playable(self) -> frozenset[int]:
        return self.every_row - {row for row, card in self.cards.items() if card["is_an_answer"]}

    @cached_property
    def guarded(self) -> dict[int, Node]:
        return {row: card for row, card in self.cards.items() if card["guards"]}

    @cached_property
    def worths(self) -> list[int]:
        """Of each row, where that never changes."""
        cards = [self.cards.get(index) for index in range(len(self.table.rows))]
        return [
            (fixed_worth(card) or 0) if card and card["worth"] else row.get("points") or 0
            for card, row in zip(cards, self.table.rows, strict=True)
        ]

    @cached_property
    def worthy(self) -> frozenset[int]:
        return frozenset(row for row, worth in enumerate(self.worths) if worth)

    @cached_property
    def changing_worths(self) -> dict[int, Node]:
        return {row: card["worth"] for row, card in self.cards.items() if card["worth"] and fixed_worth(card) is None}

    @cached_property
    def quick(self) -> dict[int, tuple[int, int]]:
        """The cards that only add to a number that nothing watches: which number, and how much."""
        found = {}
        for row in self.playable - self.guarded.keys():
            body = self.cards[row]["body"] if row in self.cards else NOTHING
            does = body["word"].does if body.op == "verb" else None
            if body == NOTHING:
                found[row] = (0, 0)
            elif does and does.func is gain and does.about.owner == PLAYER and body["who"] == YOU:
                number, amount = self.glossary.number(does.about.name), body["args"]["amount"]
                if amount.op in ("number", "column") and not body["args"]["most"] and number not in self.numbers_heard:
                    found[row] = (number, amount["value"])
        return found

    @cached_property
    def table_zones(self) -> list[tuple[ZonePart, int]]:
        """Those that the rules do not declare are there only if something uses them."""
        used = {node["part"] for node in self._nodes}
        passes = (
            node.op == "pass_zones" or getattr(getattr(node["word"], "does", None), "func", None) is swap
            for node in self._nodes
        )
        found = [(zone, nth) for zone, nth in self.glossary.table_zones if not zone.implied or zone in used]
        return [*found, *[(SPARE, 0)] * any(passes)]

    def index_of(self, zone: ZonePart | None) -> int:
        """Its index if it is the table's, its place if each seat has one, and NONE if there is no such zone."""
        if zone and zone.owner == PLAYER:
            return self.glossary.seat_zones.index(zone)
        return self.table_zones.index((zone, 0)) if zone and (zone, 0) in self.table_zones else machine.NONE

    @cached_property
    def ordered(self) -> set[ZonePart]:
        """A zone keeps its order if it is a deck, or if anything speaks of its top or its bottom."""
        return {zone for zone in self.parts.zones if zone.is_deck or zone.copies > 1} | set(self._with_ends())

    def _with_ends(self) -> Iterator[ZonePart]:
        for node in self._nodes:
            if node.op == "zone" and node["ordered"]:
                yield node["part"]
            elif node.op == "end" and not node["only"]:
                yield node["zone"]["part"]
            elif node["how"] in ("top", "bottom") and node.op == "selection" and not node["things"]["filters"]:
                yield node["things"]["where"]["part"]

    def name_of(self, zone: ZonePart, nth: int = 0) -> str:
        is_shared = zone.owner == TABLE and self.parts.zone(zone.name, owner=PLAYER)
        return f"{'shared ' if is_shared else ''}{zone.name}{f' {nth + 1}' if zone.copies > 1 else ''}"

    @cached_property
    def zone_specs(self) -> dict[str, ZoneSpec]:
        specs = {}
        for zone, nth in [*self.table_zones, *((zone, 0) for zone in self.glossary.seat_zones)]:
            discards = self.parts.discards_of(zone)
            refill = self.name_of(discards) if discards else ""
            specs[self.name_of(zone, nth)] = ZoneSpec(
                "cards", zone.seen_by, zone.owner == PLAYER, zone in self.ordered, "", refill, shown=zone is not SPARE
            )
        return specs

    @cached_property
    def compared(self) -> list[tuple[Counter, Counter]]:
        """The pairs of a player's own counters that a sentence sets side by side, as tricks won and tricks bid."""
        pairs = []
        for node in (node for node in self._nodes if node.op in ("compare", "difference")):
            meanings = [one["word"].value for one in node.walk() if one.op == "quantity"]
            own = {one.about for one in meanings if getattr(one, "func", None) is value and one.about.owner == PLAYER}
            if len(own) == len(meanings) == 2:
                first, second = sorted(own, key=lambda counter: counter.name)
                pairs.append((first, second))
        return list(dict.fromkeys(pairs))

    @cached_property
    def own_decks(self) -> bool:
        return all(node["to"]["part"].owner == PLAYER for node in self._of_rules if node.op == "bring_in")

    @cached_property
    def use(self) -> str:
        """The count that tells how much a card is used."""
        moves = [node for node in self._of_rules if node.op == "move"]
        sources = [
            (move["verb"], move["cards"]["things"] and move["cards"]["things"]["where"]["part"]) for move in moves
        ]
        if any(verb in ("buy", "gain", "take") and part and part.owner == TABLE for verb, part in sources):
            return "bought"
        return next((use for verb, use in (("play", "played"), ("draw", "drawn")) if verb in dict(sources)), "")


def _is_within(cell: int, bound: Node) -> bool:
    limits = {name: part["value"] for name, part in bound.parts.items() if name != "values"}
    return (
        limits.get("low", cell) <= cell <= limits.get("high", cell)
        and limits.get("above", cell - 1) < cell < limits.get("below", cell + 1)
        and cell == limits.get("exactly", cell)
        and (not bound["values"] or cell in [one["value"] for one in bound["values"]])
    )
