"""How a game of The Stacking Maze stands, and what the rules allow a player to do from there."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from maze_referee_rules import (
    CENTRE,
    HOMES,
    NEIGHBOURS,
    OPPOSITE,
    PATTERNS,
    Item,
    Rules,
    next_to,
    shifted,
    spelled,
    stays_on_board,
    steps_apart,
    turnings,
)


class Piece(NamedTuple):
    level: int
    exits: str


@dataclass
class Ware:
    """One copy of an item, in the shop or in a slot."""

    item: Item
    price: int
    exits: str = ""
    on_sale_from: int = 1
    reserved_by: int | None = None
    turns_reserved: int = 0


@dataclass
class Player:
    space: str
    slots: int
    nets: int
    purse: int = 0
    stored: dict[int, Ware] = field(default_factory=dict)
    sought: set[str] = field(default_factory=set)
    revealed: set[str] = field(default_factory=set)
    carrying: str | None = None  # The space on which the key was hidden.
    deliveries: int = 0
    turns_without_buying: int = 0
    has_inherited: bool = False
    inheritance_due: bool = False


def other(seat):
    return 3 - seat


def read_board(text):
    entries = (entry.split(":") for entry in text.split())
    return {space: Piece(int(level[0]) if level else 5, spelled(exits)) for space, exits, *level in entries}


@dataclass
class Table:
    rules: Rules
    board: dict[str, Piece]
    players: dict[int, Player]
    income: int
    shop: dict[int, Ware] = field(default_factory=dict)

    @classmethod
    def set_up(cls, rules):
        players = {seat: Player(home, rules.slots, rules.nets) for seat, home in HOMES.items()}
        return cls(rules, read_board(rules.board), players, rules.income)

    # The board

    def occupied(self):
        return {player.space for player in self.players.values()}

    def connected(self, space, exits):
        """The spaces to which a piece with these exits would connect."""
        return {
            neighbour
            for side, neighbour in NEIGHBOURS[space].items()
            if side in exits and neighbour in self.board and OPPOSITE[side] in self.board[neighbour].exits
        }

    def within_reach(self, seat):
        here = self.players[seat].space
        if self.rules.placement in PATTERNS:
            return {shifted(here, offset) for offset in PATTERNS[self.rules.placement]} - {None}
        return next_to(here).union(*(next_to(space) for space in next_to(here) if space in self.board))

    def blocked(self, seat):
        return {self.players[other(seat)].space} - {CENTRE} if self.rules.blocking else set()

    def changeable(self):
        return set(self.board) - self.occupied() - {CENTRE, *HOMES.values()}

    # Coins

    def room_in_purse(self, seat):
        return self.income * self.rules.cap_multiple - self.players[seat].purse

    def payment(self, seat, coins):
        """The fields of an event that pays a player."""
        kept = min(coins, self.room_in_purse(seat))
        return {"coins": coins, "lost": coins - kept, "purse": self.players[seat].purse + kept}

    # The shop

    def on_sale_to(self, seat, place):
        ware = self.shop.get(place)
        return ware is not None and ware.price <= self.players[seat].purse and ware.reserved_by != other(seat)

    def slot_for(self, seat, ware):
        """Where a player would store a ware, or None if they cannot."""
        if ware.item.category == "movement" and not self.rules.store_moves:
            return None
        player = self.players[seat]
        return min(set(range(1, player.slots + 1)) - set(player.stored), default=None)

    def can_buy(self, seat, place):
        if not self.on_sale_to(seat, place):
            return False
        # An item is used after it is paid for and has left the shop, which matters to coins and to Reserve.
        ware, player = self.shop[place], self.players[seat]
        after = replace(
            self,
            players=self.players | {seat: replace(player, purse=player.purse - ware.price)},
            shop={number: rest for number, rest in self.shop.items() if number != place},
        )
        return self.slot_for(seat, ware) is not None or bool(after.uses(seat, ware))

    # What an item can do. Each method lists the fields, but for the seat, of every event that it could lead to.

    def uses(self, seat, ware):
        return getattr(self, f"{ware.item.effect}_uses")(seat, ware)

    def piece_uses(self, seat, ware):
        level = ware.item.amount
        return [
            {"level": level, "exits": exits, "space": space}
            for space in self.within_reach(seat) - self.occupied()
            if level - (self.board[space].level if space in self.board else 0) in (1, 2)
            for exits in (turnings(ware.exits) if self.rules.rotate_on_place else {ware.exits})
            if stays_on_board(space, exits) and self.connected(space, exits)
        ]

    def move_uses(self, seat, ware):
        here = self.players[seat].space
        reached = {here}
        for _ in range(ware.item.amount):
            stepped = {to for space in reached for to in self.connected(space, self.board[space].exits)}
            reached = stepped if self.rules.exact_moves else reached | stepped
            reached -= self.blocked(seat) - {here}
        return [{"start": here, "to": space} for space in reached - {here}]

    def jump_uses(self, seat, ware):
        here = self.players[seat].space
        landings = set(self.board) - self.blocked(seat) - {here}
        return [{"start": here, "to": space} for space in landings if steps_apart(here, space) <= ware.item.amount]

    def rotate_uses(self, seat, ware):
        return [
            {"space": space, "exits": exits}
            for space in self.changeable()
            for exits in turnings(self.board[space].exits) - {self.board[space].exits}
            if stays_on_board(space, exits)
        ]

    def devolve_uses(self, seat, ware):
        return [{"space": space} for space in self.changeable() if self.board[space].level > 1]

    def slot_uses(self, seat, ware):
        slots, most = self.players[seat].slots, self.rules.max_slots
        return [{"slots": min(most, slots + ware.item.amount)}] if slots < most else []

    def inheritance_uses(self, seat, ware):
        player = self.players[seat]
        barred = player.has_inherited if self.rules.inheritance_limit == "once_per_game" else player.inheritance_due
        return [] if barred else [{}]

    def reserve_uses(self, seat, ware):
        taken = {held.item.category for held in self.shop.values() if held.reserved_by == seat}
        return [
            {"item": target.item.name, "place": place, "price": cheaper(target.price, 1)}
            for place, target in self.shop.items()
            if target.reserved_by is None and target.item.category not in taken
        ]

    def coins_uses(self, seat, ware):
        return [self.payment(seat, ware.item.amount)] if self.room_in_purse(seat) else []

    def steal_coins_uses(self, seat, ware):
        loot = min(ware.item.amount, self.players[other(seat)].purse)
        return [self.payment(seat, loot)] if loot else []


def cheaper(price, step):
    return max(1, price - step) if price else 0
