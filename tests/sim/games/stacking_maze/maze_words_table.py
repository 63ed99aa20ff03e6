"""A staged game whose shop also has some items in words."""

import csv
from pathlib import Path

from maze_table import Table

from tabletune.configs import SHEETS
from tabletune.sim.games.stacking_maze import GAME
from tabletune.sim.games.stacking_maze import state as st
from tabletune.sim.games.stacking_maze.grid import SPACE_NAMES


def rows_of(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


SHIPPED = rows_of(SHEETS / "shop.csv")
SAMPLE = {row["name"]: row for row in rows_of(Path(__file__).with_name("sample_items.csv"))}
REWORDED = {"Bell Wire": "Secretly mark a space. The next time your opponent enters it, their movement ends."}
REFUSED = "Sliding Floor"
PLAYABLE = [row | {"text": REWORDED.get(name, row["text"])} for name, row in SAMPLE.items() if name != REFUSED]
# From D1 down to the centre, and on from there to D7.
ROAD = "D2:NESW:1 D3:NS:2 D5:NS:3 D6:NS:1"


def write_shop(folder, rows):
    path = folder / "shop.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(header for row in rows for header in row)))
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


class WordsTable(Table):
    """`item` is a sample's name or a text. It is on sale as "It", for nothing, before the rest of `shop`."""

    def __init__(self, folder, item, shop=(), pieces=ROAD, purse=10, settings=(), **table):
        text = REWORDED.get(item) or SAMPLE.get(item, {}).get("text", item)
        file = write_shop(folder, [*SHIPPED, {"name": "It", "price": 0, "text": text, "weight": 0}])
        settings = {"shop.file": file, "shop.purchase_every": 0, **dict(settings)}
        super().__init__(["It @0", *shop], pieces, purse=purse, settings=settings, **table)
        self.labels = self.stepper._simulator.labels

    def words(self, action):
        if st.verb_of(action) == st.ANSWER:
            return GAME.describe(self.state, self.design, self.labels, action)[0]
        verb, source = st.verb_of(action), st.source_of(action)
        if verb == st.BUY_TO_USE and self.items[self.state.ware[source]] == "It":
            return "buy It"
        return super().words(action)

    def at(self, seat=0):
        return SPACE_NAMES[self.state.position[seat]]

    def level(self, space):
        return self.state.level[SPACE_NAMES.index(space)]

    def options(self):
        """Of the question that is pending."""
        assert self.state.script.question
        return set(self.legal)

    def next_turn(self, *wares):
        """End the turn, and give the next player these wares and the coins for them."""
        events = self.do("end")
        self.stock(*wares)
        self.state.purse[self.state.turn] = 20
        return events

    def view(self, seat):
        return GAME.view(self.state, self.design, self.labels, seat)
