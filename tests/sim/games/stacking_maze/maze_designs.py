"""Rules and shops for The Stacking Maze: the shipped ones, generated ones, and the replays that they lead to."""

import csv
from dataclasses import asdict, dataclass, fields, replace
from importlib.resources import files

from hypothesis import strategies as st
from maze_referee import referee
from maze_referee_rules import (
    CENTRE,
    DEFAULT_PLACES,
    FAMILIES,
    HOMES,
    SHAPES,
    SPACES,
    Item,
    Rules,
    stays_on_board,
)
from replaying import first_games

from tabletune.analysis import load_study

BOTS = ("planner", "saver", "rusher", "saboteur", "greedy", "random")
# The amounts worth trying for each effect. Repeats make a value likelier.
AMOUNTS = {
    "piece": (1, 1, 2, 2, 3, 4, 5),
    "move": (1, 2, 3, 6, 12),
    "jump": (1, 2, 3, 12),
    "rotate": (1,),
    "devolve": (1,),
    "slot": (1, 1, 2, 8),
    "inheritance": (1,),
    "reserve": (1,),
    "coins": (1, 4, 100),
    "steal_coins": (1, 4, 100),
}


def shipped_shop():
    sheet = files("tabletune.configs") / "sheets" / "shop.csv"
    numbers = ("weight", "price", "price_spread", "price_per_exit", "amount")
    return tuple(
        Item(**row | {column: int(row[column] or 1) for column in numbers})
        for row in csv.DictReader(sheet.read_text(encoding="utf-8").splitlines())
    )


@dataclass(frozen=True)
class Design:
    rules: Rules
    bots: tuple[str, str]
    # None leaves `shop.file` unset.
    sheet: tuple[Item, ...] | None = None
    # (item name, column, value), each set through `items.<name>.<column>` instead of in the sheet.
    edits: tuple[tuple[str, str, float], ...] = ()
    seed: int = 1

    @property
    def items(self):
        items = {item.name: item for item in self.sheet or shipped_shop()}
        for name, column, value in self.edits:
            items[name] = replace(items[name], **{column: value})
        return list(items.values())

    def settings(self, folder):
        """Only what differs from the documented defaults, so that those are refereed too."""
        settings = {"seed": self.seed, "bots": list(self.bots), "max_rounds": self.rules.max_rounds}
        for rule in fields(Rules):
            value = getattr(self.rules, rule.name)
            if rule.metadata and value != rule.default:
                settings[rule.metadata.get("key") or f"{rule.metadata['section']}.{rule.name}"] = value
        settings |= {f"shop.shelves.{shelf}": places for shelf, places in self.rules.shelves}
        keys = {item.name: item.key for item in self.items}
        settings |= {f"items.{keys[name]}.{column}": value for name, column, value in self.edits}
        if self.sheet:
            settings["shop.file"] = str(write_shop(folder / "shop.csv", self.sheet))
        return settings

    def replays(self, folder, games):
        return first_games(load_study("stacking-maze", self.settings(folder)), games)

    def referee(self, events):
        referee(self.items, self.rules, events)


def write_shop(path, items):
    with path.open("w", newline="", encoding="utf-8") as sheet:
        writer = csv.DictWriter(sheet, [column.name for column in fields(Item)])
        writer.writeheader()
        writer.writerows(asdict(item) | ({"amount": ""} if item.amount == 1 else {}) for item in items)
    return path


# Each function below draws from one random source that Hypothesis seeds. Its own draws favour the first choice
# and near copies of earlier examples, which wastes most of the few designs that there is time to play.


def any_board(chance):
    if chance.random() < 0.4:
        return Rules.board
    spaces = {CENTRE, *HOMES.values(), *chance.sample(SPACES, chance.choice([0, 5, 15, 30, 49]))}
    entries = []
    for space in sorted(spaces):
        shapes = [shape for shape in SHAPES if stays_on_board(space, shape)]
        # Mostly the most open shape, or few games would be finished.
        exits = max(shapes, key=len) if chance.random() < 0.6 else chance.choice(shapes)
        entries.append(f"{space}:{exits}{chance.choice(['', ':1', ':1', ':2', ':3', ':4', ':5'])}")
    return " ".join(entries)


def any_item(chance, name, effect, shelves):
    return Item(
        name=name,
        shelf=chance.choice(shelves),
        weight=chance.choice([1, 1, 1, 2, 5, 0.5, 0]),
        price=chance.choice([0, 0, 1, 1, 2, 2, 3, 5, 9, 20]),
        price_spread=chance.choice([0, 0, 1, 4]),
        price_per_exit=chance.choice([0, 1, 3]) if effect == "piece" else 0,
        effect=effect,
        amount=chance.choice(AMOUNTS[effect]),
        shape=chance.choice(["", chance.choice([*FAMILIES]), chance.choice(SHAPES)]) if effect == "piece" else "",
    )


def any_sheet(chance):
    style = chance.choice(["shipped", "extended", "extended", "new", "new", "tiny"])
    if style == "shipped":
        return None
    shelves = chance.sample(["bazaar", "attic", "level_1", "movement", "abilities"], chance.randint(1, 4))
    effects = chance.choices([*AMOUNTS], k=chance.randint(1, 3 if style == "tiny" else 10))
    if style == "new":
        effects += ["piece", "piece", "piece", "move", "move", "jump", "reserve"]
    items = [any_item(chance, f"Ware {number}", effect, shelves) for number, effect in enumerate(effects, 1)]
    if style == "extended":
        items += shipped_shop()
    chance.shuffle(items)
    return tuple(items)


def any_rules(chance, shelves):
    def one_of(*values):
        return chance.choice(values)

    max_slots = one_of(3, 3, 3, 0, 1, 2, 8)
    places = {shelf: one_of(0, 1, 2, 3, 4, 6) for shelf in shelves if chance.random() < 0.3}
    if len(shelves) < len(DEFAULT_PLACES) and chance.random() < 0.2:
        places[shelves[0]] = 20
    return Rules(
        board=any_board(chance),
        income=one_of(3, 3, 1, 2, 5, 8, 20),
        per_key=one_of(1, 1, 0, 4),
        cap_multiple=one_of(10, 10, 1, 2, 3),
        second_player_bonus=one_of(0, 0, 2, 15),
        decay_chance=one_of(0.1, 0.1, 0.0, 0.5, 1.0),
        decay_step=one_of(1, 1, 1, 0, 2, 7),
        purchases_per_turn=one_of(3, 3, 1, 2, 10),
        purchase_every=one_of(2, 2, 0, 1, 1, 3),
        **{
            category: one_of(1.0, 1.0, 1.0, 0.0, 0.1, 0.5, 0.7, 1.5, 2.3)
            for category in ("pieces", "movement", "abilities")
        },
        slots=chance.randint(0, max_slots),
        max_slots=max_slots,
        keys_to_win=one_of(3, 3, 2, 1),
        reserve_turns=one_of(5, 1, 2),
        placement=one_of("adjacent_pieces", "fixed_pattern", "surrounding"),
        rotate_on_place=one_of(False, True),
        blocking=one_of(False, True),
        discard=one_of(True, True, False),
        store_moves=one_of(True, True, False),
        exact_moves=one_of(False, False, True),
        key_lines=one_of("rows_and_columns", "rows_or_columns"),
        inheritance_limit=one_of("once_per_game", "one_at_a_time"),
        turn_seconds=one_of(90, 90, 90, 60.5, 45),
        nets=one_of(3, 3, 0, 1, 10),
        net_seconds=one_of(60, 15, 5),
        median_seconds=one_of(45, 45, 45, 45, 0, 20, 75),
        spread=one_of(0.35, 0.35, 0.0, 1.0),
        max_rounds=one_of(30, 30, 30, 20, 12, 1),
        shelves=tuple(places.items()),
    )


def any_design(chance):
    sheet = any_sheet(chance)
    items = sheet or shipped_shop()
    edits = [(item.name, "price", chance.choice([0, 1, 20])) for item in items if chance.random() < 0.1]
    edits += [(item.name, "weight", chance.choice([0, 3])) for item in items if chance.random() < 0.1]
    rules = any_rules(chance, sorted({item.shelf for item in items}))
    return Design(rules, (chance.choice(BOTS), chance.choice(BOTS)), sheet, tuple(edits), chance.randrange(2**31))


def designs():
    return st.randoms(use_true_random=True).map(any_design)
