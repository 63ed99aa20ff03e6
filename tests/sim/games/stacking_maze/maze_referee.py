"""A referee for The Stacking Maze, written from its rulebook and docs/stacking-maze.md without sight of the simulator.

It keeps a table of its own beside a replay. What chance or a player decides is taken from the events, and must
be among the things that the rules allow; everything else falls due, and must come next. It imports nothing of
tabletune, so that the two cannot have a mistake in common.
"""

from collections import Counter

from maze_referee_rules import CENTRE, SPACES, is_hiding, next_to, shelf_of_each_place
from maze_referee_table import Piece, Table, Ware, cheaper, other

PAYMENT = ("seat", "coins", "lost", "purse")
EVENT_FIELDS = {
    "start": ("game", "seed", "bots"),
    "turn": ("seat",),
    "hide": ("seat", "first", "second", "third"),
    "stock": ("place", "item", "price"),
    "stock_piece": ("place", "item", "price", "exits"),
    "bonus": PAYMENT,
    "income": PAYMENT,
    "think": ("seat", "seconds", "nets"),
    "timeout": ("seat",),
    "buy": ("seat", "item", "place", "price"),
    "store": ("seat", "item", "slot"),
    "use": ("seat", "item", "slot"),
    "discard": ("seat", "item", "slot"),
    "build": ("seat", "level", "exits", "space"),
    "move": ("seat", "start", "to"),
    "jump": ("seat", "start", "to"),
    "rotate": ("seat", "space", "exits"),
    "devolve": ("seat", "space"),
    "slot": ("seat", "slots"),
    "inheritance": ("seat",),
    "reserve": ("seat", "item", "place", "price"),
    "coins": PAYMENT,
    "steal_coins": PAYMENT,
    "reveal": ("seat", "space"),
    "pick_up": ("seat", "space"),
    "deliver": ("seat", "keys", "income"),
    "waive": ("seat",),
    "release": ("item", "place"),
    "decay": ("item", "place", "price"),
    "end": ("winners", "unfinished", "turns", "rounds", "minutes", "counters"),
}
ORDINALS = ("first", "second", "third")
PLAIN_COUNTERS = (
    "coins_earned",
    "coins_spent",
    "coins_lost",
    "coins_held",
    "idle_turns",
    "forced_purchases",
    "waived_purchases",
    "nets_used",
    "turns_lost",
)
DELIVERY_COUNTERS = ("deliveries", "delivery_round")
ITEM_COUNTERS = ("stocked", "bought", "used", "price_paid", "rounds_on_shelf")
SPACE_COUNTERS = ("built", "visited", "keys_hidden", "keys_delivered", "key_round")


class Foul(AssertionError):
    """The replay breaks a rule at event number `index`."""

    def __init__(self, reason, events, index):
        lead_up = (
            " ".join(str(value) for name, value in event.items() if name not in ("text", "counters"))
            for event in events[max(0, index - 15) : index + 1]
        )
        super().__init__(f"event {index}: {reason}, in\n" + "\n".join(lead_up))
        self.index = index


def referee(items, rules, events):
    """Raise Foul unless `events` is one whole game, played by `rules` with a shop of `items`."""
    Referee(items, rules, events).game()


class Referee:
    def __init__(self, items, rules, events):
        self.items = {item.name: item for item in items}
        self.shelves = shelf_of_each_place(items, rules)
        self.rules, self.events = rules, events
        self.table = Table.set_up(rules)
        self.read = 0
        self.turns = 1
        self.winner = None
        self.seconds = 0
        self.counters = Counter()

    @property
    def seat(self):
        return 2 - self.turns % 2

    @property
    def player(self):
        return self.table.players[self.seat]

    @property
    def round(self):
        return (self.turns + 1) // 2

    # Reading the replay

    def next_is(self, kind, **fields):
        upcoming = self.events[self.read] if self.read < len(self.events) else {}
        return ({"event": kind} | fields).items() <= upcoming.items()

    def take(self, kind, **fields):
        if not self.next_is(kind, **fields):
            raise Foul(f"{kind} {fields} is due", self.events, self.read)
        event = {name: value for name, value in self.events[self.read].items() if name not in ("event", "text")}
        self.read += 1
        self.check(set(event) == set(EVENT_FIELDS[kind]), f"{kind} has the fields {EVENT_FIELDS[kind]}")
        return event

    def check(self, holds, rule):
        """Blame the event just taken unless a rule holds."""
        if not holds:
            raise Foul(rule, self.events, self.read - 1)

    def count(self, counter, of, amount=1):
        self.counters[f"{counter}.{of.lower()}"] += amount

    # The game

    def game(self):
        self.take("start")
        self.take("turn", seat=1)
        self.hide(1)
        self.hide(2)
        self.restock(on_sale_from=1)
        if self.rules.second_player_bonus:
            self.earn("bonus", 2, self.rules.second_player_bonus)
        self.play()

    def play(self):
        """From the income of the present turn to the end."""
        self.turn()
        while not self.winner and self.turns < 2 * self.rules.max_rounds:
            self.turns += 1
            self.take("turn", seat=self.seat)
            self.turn()
        self.end()

    def hide(self, seat):
        event = self.take("hide", seat=seat)
        keys = [event[ordinal] for ordinal in ORDINALS]
        self.check(is_hiding(keys, self.rules.key_lines), "keys may not be hidden so")
        self.table.players[other(seat)].sought = set(keys)
        for space in keys:
            self.count("keys_hidden", space)

    def end(self):
        winners = [self.winner] if self.winner else []
        end = self.take("end", winners=winners, unfinished=not winners, turns=self.turns, rounds=self.round)
        # A turn's time is told to a thousandth of a second, and the game's to a hundredth.
        rounding = 0.0005 * self.turns + 0.005
        self.check(abs(end["minutes"] * 60 - self.seconds) <= rounding, f"the turns took {self.seconds} seconds")

        self.counters["coins_held"] = sum(player.purse for player in self.table.players.values())
        names = [*PLAIN_COUNTERS]
        names += [f"{counter}.{ordinal}" for counter in DELIVERY_COUNTERS for ordinal in ORDINALS]
        names += [f"{counter}.{item.key}" for counter in ITEM_COUNTERS for item in self.items.values()]
        names += [f"{counter}.{space.lower()}" for counter in SPACE_COUNTERS for space in SPACES]
        told, counted = end["counters"], {name: self.counters[name] for name in names}
        wrong = {name: (told.get(name), counted.get(name)) for name, _ in told.items() ^ counted.items()}
        self.check(not wrong, f"counters differ (told, counted): {wrong}")
        gone = told["coins_spent"] + told["coins_lost"] + told["coins_held"]
        self.check(told["coins_earned"] == gone, "coins earned are spent, lost or held")
        if self.read < len(self.events):
            raise Foul("nothing follows the end", self.events, self.read)

    # A turn

    def turn(self):
        player = self.player
        self.earn("income", self.seat, self.table.income * (3 if player.inheritance_due else 1))
        player.inheritance_due = False
        bought = self.act() if self.think_in_time() else 0
        if self.winner:
            return
        player.turns_without_buying = 0 if bought else player.turns_without_buying + 1
        for space in sorted({player.space, *next_to(player.space)}, key=SPACES.index):
            self.reveal(space)
        self.run_down_reservations()
        self.restock(on_sale_from=self.turns // 2 + 1)
        if self.seat == 2:
            self.decay()

    def earn(self, kind, seat, coins):
        self.receive(self.take(kind, seat=seat, **self.table.payment(seat, coins)))
        self.counters["coins_earned"] += coins

    def receive(self, payment):
        self.table.players[payment["seat"]].purse = payment["purse"]
        self.counters["coins_lost"] += payment["lost"]

    def think_in_time(self):
        rules, left = self.rules, self.player.nets
        event = self.take("think", seat=self.seat)
        seconds, nets = event["seconds"], event["nets"]

        def allowed(nets):
            return rules.turn_seconds + nets * rules.net_seconds

        self.check(0 <= nets <= left, f"{left} nets are left")
        self.check(0 <= seconds <= allowed(nets), "a turn lasts no longer than its nets allow")
        longest = seconds + 0.0005 if rules.spread else seconds  # Before it was rounded.
        self.check(nets == 0 or longest > allowed(nets - 1), "a turn uses only the nets that it needs")
        # The time that a lost turn would have needed is not told, unless there is no spread to hide it.
        lost = nets == left and seconds == allowed(left) and self.next_is("timeout")
        if rules.spread == 0:
            self.check(seconds == min(rules.median_seconds, allowed(left)), "every turn takes the median time")
            lost = rules.median_seconds > allowed(left)
        self.player.nets -= nets
        self.seconds += seconds
        self.counters["nets_used"] += nets
        if lost:
            self.take("timeout", seat=self.seat)
            self.counters["turns_lost"] += 1
        return not lost

    def act(self):
        """Steps 2 and 3 of a turn. Returns the number of purchases."""
        every = self.rules.purchase_every
        must_buy = every > 0 and self.player.turns_without_buying >= every - 1
        bought = used = 0
        while not self.winner:
            if self.next_is("buy") and bought < self.rules.purchases_per_turn:
                self.buy()
                bought += 1
            elif self.next_is("use"):
                self.apply(self.unstore("use"))
                used += 1
            elif self.next_is("discard") and self.rules.discard:
                self.unstore("discard")
            else:
                break
        self.counters["idle_turns"] += not bought and not used
        self.counters["forced_purchases"] += must_buy and bought > 0
        if must_buy and not bought and not self.winner:
            self.take("waive", seat=self.seat)
            legal = [place for place in self.table.shop if self.table.can_buy(self.seat, place)]
            self.check(not legal, f"the duty to buy could be met at places {legal}")
            self.counters["waived_purchases"] += 1
        return bought

    def buy(self):
        event = self.take("buy", seat=self.seat)
        self.check(self.table.can_buy(self.seat, event["place"]), "this cannot be bought")
        ware = self.table.shop.pop(event["place"])
        self.check((event["item"], event["price"]) == (ware.item.name, ware.price), f"that place holds {ware}")
        self.player.purse -= ware.price
        self.counters["coins_spent"] += ware.price
        self.count("bought", ware.item.key)
        self.count("price_paid", ware.item.key, ware.price)
        self.count("rounds_on_shelf", ware.item.key, self.round - ware.on_sale_from)
        slot = self.table.slot_for(self.seat, ware)
        if slot and self.next_is("store"):
            self.take("store", seat=self.seat, item=ware.item.name, slot=slot)
            self.player.stored[slot] = ware
        else:
            self.apply(ware)

    def unstore(self, kind):
        event = self.take(kind, seat=self.seat)
        ware = self.player.stored.pop(event["slot"], None)
        self.check(ware and ware.item.name == event["item"], f"that slot holds {ware}")
        return ware

    def apply(self, ware):
        kind = "build" if ware.item.effect == "piece" else ware.item.effect
        event = self.take(kind, seat=self.seat)
        legal = [use | {"seat": self.seat} for use in self.table.uses(self.seat, ware)]
        self.check(event in legal, f"the legal uses are {legal}")
        self.count("used", ware.item.key)
        board, player = self.table.board, self.player
        match kind:
            case "build":
                board[event["space"]] = Piece(event["level"], event["exits"])
                self.count("built", event["space"])
            case "move" | "jump":
                self.arrive(event["to"])
            case "rotate":
                board[event["space"]] = board[event["space"]]._replace(exits=event["exits"])
            case "devolve":
                board[event["space"]] = board[event["space"]]._replace(level=1)
            case "slot":
                player.slots = event["slots"]
            case "inheritance":
                player.has_inherited = player.inheritance_due = True
            case "reserve":
                target = self.table.shop[event["place"]]
                target.price = event["price"]
                target.reserved_by, target.turns_reserved = self.seat, self.rules.reserve_turns
            case "coins":
                self.receive(event)
                self.counters["coins_earned"] += event["coins"]
            case "steal_coins":
                self.receive(event)
                self.table.players[other(self.seat)].purse -= event["coins"]

    # Keys

    def arrive(self, space):
        player = self.player
        player.space = space
        self.count("visited", space)
        self.reveal(space)
        self.deliver()
        if space in player.sought and not player.carrying and not self.winner:
            self.take("pick_up", seat=self.seat, space=space)
            player.sought.remove(space)
            player.carrying = space
            self.deliver()

    def reveal(self, space):
        if space in self.player.sought - self.player.revealed:
            self.take("reveal", seat=self.seat, space=space)
            self.player.revealed.add(space)

    def deliver(self):
        player = self.player
        if player.space != CENTRE or not player.carrying:
            return
        ordinal = ORDINALS[player.deliveries]
        self.count("deliveries", ordinal)
        self.count("delivery_round", ordinal, self.round)
        self.count("keys_delivered", player.carrying)
        self.count("key_round", player.carrying, self.round)
        player.carrying = None
        player.deliveries += 1
        self.table.income += self.rules.per_key
        self.take("deliver", seat=self.seat, keys=player.deliveries, income=self.table.income)
        if player.deliveries == self.rules.keys_to_win:
            self.winner = self.seat

    # The shop between turns

    def run_down_reservations(self):
        for place, ware in sorted(self.table.shop.items()):
            if ware.reserved_by == other(self.seat):
                ware.turns_reserved -= 1
                if ware.turns_reserved == 0:
                    self.take("release", item=ware.item.name, place=place)
                    ware.reserved_by = None

    def restock(self, on_sale_from):
        for place, shelf in self.shelves.items():
            if place in self.table.shop:
                continue
            offers = {name: item for name, item in self.items.items() if item.shelf == shelf and item.weight > 0}
            if not offers:
                continue
            is_piece = self.next_is("stock_piece")
            event = self.take("stock_piece" if is_piece else "stock", place=place)
            item, exits = offers.get(event["item"]), event.get("exits", "")
            self.check(item, f"this shelf is stocked with {list(offers)}")
            self.check(is_piece == (item.effect == "piece"), "pieces, and only they, have exits")
            self.check(not is_piece or exits in item.shapes, f"its shapes are {item.shapes}")
            prices = item.prices(exits, self.rules)
            self.check(event["price"] in prices, f"its prices are {prices}")
            self.table.shop[place] = Ware(item, event["price"], exits, on_sale_from)
            self.count("stocked", item.key)

    def decay(self):
        chance = self.rules.decay_chance
        for place, ware in sorted(self.table.shop.items()):
            lower = cheaper(ware.price, self.rules.decay_step)
            if lower < ware.price and chance > 0 and (chance == 1 or self.next_is("decay", place=place)):
                self.take("decay", item=ware.item.name, place=place, price=lower)
                ware.price = lower
