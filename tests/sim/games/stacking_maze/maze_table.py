"""A game of The Stacking Maze staged at seat 1's first turn, with its actions in words."""

from tabletune.analysis import load_study
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.stacking_maze import state as st
from tabletune.sim.games.stacking_maze.grid import EXIT_NAMES, SPACE_NAMES

START = "D1:ESW D7:NEW C4:NESW D4:NESW E4:NESW"
KEYS = "A1 G2 C7"
VERBS = {st.BUY_TO_USE: "buy", st.BUY_TO_STORE: "store", st.USE: "use", st.DISCARD: "discard"}


def spaces(names):
    return sum(1 << SPACE_NAMES.index(name) for name in names.split())


class Table:
    """`shop` lists wares such as "Move 2 @3" or "Level 1 NS @1". `pieces` adds to the start."""

    def __init__(self, shop=(), pieces="", at="D1 D7", keys=(KEYS, KEYS), purse=20, bot="planner", settings=()):
        fixed = {"bots": [bot], "board.start": f"{START} {pieces}", "clock.spread": 0, "shop.decay_chance": 0}
        simulator = load_study("stacking-maze", fixed | dict(settings)).simulator()
        self.items = list(simulator.labels["items"])
        self.stepper = Stepper(simulator, 0)
        self.state, self.design = self.stepper.state, self.stepper.design
        self.stepper.start()
        hidings = list(self.design.hiding[: self.design.hidings])
        for hiding in reversed(keys):
            self.stepper.step(st.action_of(st.HIDE, 0, hidings.index(spaces(hiding))))
        self.state.position[:] = [SPACE_NAMES.index(name) for name in at.split()]
        self.state.purse[0] = purse
        self.stock(*shop)

    def stock(self, *wares):
        self.state.vacant = (1 << self.design.places) - (1 << len(wares))
        for place, ware in enumerate(wares):
            name, price = ware.split(" @")
            self.state.ware[place], self.state.ware_exits[place] = self._item(name)
            self.state.price[place] = int(price)

    def _item(self, name):
        if name in self.items:
            return self.items.index(name), 0
        name, exits = name.rsplit(" ", 1)
        return self.items.index(name), EXIT_NAMES.index(exits)

    def keep(self, name):
        self.state.stored[0, 0], self.state.stored_exits[0, 0] = self._item(name)

    def know(self, seat, names):
        self.state.searched[seat] |= spaces(names)
        self.state.revealed[seat] |= spaces(names)

    def carry(self, seat, name):
        self.know(seat, name)
        self.state.taken[seat] |= spaces(name)
        self.state.carrying[seat] = SPACE_NAMES.index(name)

    def words(self, action):
        verb, source, target = st.verb_of(action), st.source_of(action), st.target_of(action)
        if verb == st.END:
            return "end"
        from_slot = verb in (st.USE, st.DISCARD)
        item = self.items[self.state.stored[self.state.seat, source] if from_slot else self.state.ware[source]]
        said = f"{VERBS[verb]} {item}"
        if verb in (st.BUY_TO_STORE, st.DISCARD) or item in ("Extra Slot", "Inheritance"):
            return said
        if item == "Reserve":
            return f"{said}: {self.items[self.state.ware[target]]}"
        if item.startswith(("Level", "Rotate")):
            space, exits = st.unlaid(target)
            return f"{said}: {SPACE_NAMES[space]} {EXIT_NAMES[exits]}"
        return f"{said}: {SPACE_NAMES[target]}"

    @property
    def legal(self):
        return {self.words(action): action for action in self.stepper.legal()}

    def targets(self, prefix):
        return {words.split(": ")[1].split()[0] for words in self.legal if words.startswith(f"{prefix}:")}

    def do(self, *actions):
        """Returns the names of the events that follow."""
        return [event.name for words in actions for event in self.stepper.step(self.legal[words])]

    def turn(self):
        """What the bot does with the rest of its turn."""
        done = []
        while not self.state.over and (words := self.words(self.stepper.choice())) != "end":
            done.append(words)
            self.do(words)
        return done
