"""A planner wins in this turn whenever a plain search, on the referee's own table, finds that it can."""

import random

import pytest
from maze_designs import Design, any_board, shipped_shop
from maze_referee_rules import CENTRE, SPACES, Item, Rules, spelled, steps_apart
from maze_referee_table import Piece, Table, Ware, read_board
from maze_table import Table as Staged

from tabletune.analysis import load_study
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.stacking_maze.maze import lay

pytestmark = pytest.mark.slow

LEAPS = (*shipped_shop(), Item("Leap", "movement", 2, 2, 1, 0, "jump", 2))
DESIGNS = {
    "default": Design(Rules(), ("planner", "planner")),
    "exact moves": Design(Rules(exact_moves=True), ("saver", "saver")),
    "blocking": Design(Rules(placement="fixed_pattern", blocking=True, discard=False), ("rusher", "rusher")),
    "turned pieces": Design(Rules(placement="surrounding", rotate_on_place=True, keys_to_win=2), ("saboteur",) * 2),
    "jumps": Design(Rules(purchases_per_turn=2, exact_moves=True, blocking=True), ("planner", "planner"), LEAPS),
    "long turns": Design(Rules(purchases_per_turn=4, movement=0.7, key_lines="rows_or_columns"), ("planner",) * 2),
}


def sides(exits):
    return spelled({side for bit, side in enumerate("NESW") if exits >> bit & 1})


def named(spaces):
    return frozenset(name for bit, name in enumerate(SPACES) if spaces >> bit & 1)


def can_win(design, state):
    """Try every order of moves and at most one piece or Rotate, from the keys that the seat has seen."""
    rules, items, seat = design.rules, design.items, state.seat
    table = Table.set_up(rules)
    table.players[2].space = SPACES[state.position[1 - seat]]
    board = {name: Piece(state.level[n], sides(state.exits[n])) for n, name in enumerate(SPACES) if state.level[n]}
    closed = state.vacant | state.reservations[1 - seat]
    wares = [
        (Ware(items[state.ware[place]], state.price[place], sides(state.ware_exits[place])), 1)
        for place in range(17)
        if not closed >> place & 1
    ]
    wares += [
        (Ware(items[state.stored[seat, slot]], 0, sides(state.stored_exits[seat, slot])), 0)
        for slot in range(state.slots[seat])
        if state.stored[seat, slot] >= 0
    ]
    walks = [(n, (ware, bought)) for n, (ware, bought) in enumerate(wares) if ware.item.category == "movement"]
    seen = set()

    def search(*position):
        if position in seen:
            return False
        seen.add(position)
        space, keys, carrying, due, coins, purchases, spent, change = position
        # Only to save time: the moves that are left cannot cover the way to D4, even through walls.
        usable = [
            w.item.amount for n, (w, bought) in walks if n not in spent and w.price <= coins and bought <= purchases
        ]
        if not usable or sum(usable) < steps_apart(space, CENTRE):
            return False
        for number, (ware, bought) in enumerate(wares):
            moves = ware.item.category == "movement"
            builds = ware.item.effect in ("piece", "rotate") and not change
            if number in spent or ware.price > coins or bought > purchases or not (moves or builds):
                continue
            table.board, table.players[1].space = board | dict(change), space
            left = coins - ware.price, purchases - bought, spent | {number}
            for use in table.uses(1, ware):
                if moves:
                    after = arrive(use["to"], keys, carrying, due)
                    if after[-1] <= 0 or search(*after, *left, change):
                        return True
                elif search(space, keys, carrying, due, *left, ((use["space"], piece_from(use)),)):
                    return True
        return False

    def piece_from(use):
        return Piece(use.get("level") or board[use["space"]].level, use["exits"])

    keys, carrying = named(state.revealed[seat] & ~state.taken[seat]), bool(state.carrying[seat] >= 0)
    due, purchases = rules.keys_to_win - state.delivered[seat], rules.purchases_per_turn - state.purchases
    here = SPACES[state.position[seat]]
    return len(keys) + carrying >= due and search(
        here, keys, carrying, due, state.purse[seat], purchases, frozenset(), ()
    )


def arrive(space, keys, carrying, due):
    if space == CENTRE and carrying:
        carrying, due = False, due - 1
    if space in keys and not carrying:
        keys, carrying = keys - {space}, True
    if space == CENTRE and carrying:
        carrying, due = False, due - 1
    return space, keys, carrying, due


def wins_this_turn(stepper):
    state = stepper.state
    seat, turn = state.seat, state.turns
    while not state.over and state.turns == turn:
        action = stepper.choice()
        assert action in stepper.legal()
        stepper.step(action)
    return bool(state.won[seat])


def stage_an_ending(stepper, rules, chance):
    """Any maze, any hiding and a few stored items, with one or two deliveries to go and all keys found."""
    state = stepper.state
    board = {}
    while len(board) < 18:
        board = read_board(any_board(chance))
    for name, piece in board.items():
        lay(state, SPACES.index(name), piece.level, sum(1 << "NESW".index(side) for side in piece.exits))
    state.position[:] = [SPACES.index(name) for name in chance.sample(sorted(board), 2)]
    state.keys[0] = state.revealed[0] = state.searched[0] = stepper.design.hiding[chance.randrange(2118)]
    keys = chance.sample(sorted(named(state.keys[0])), 3)
    state.delivered[0] = rules.keys_to_win - chance.choice([1, 1, 1, 2])
    carrying = chance.random() < 0.6 and SPACES[state.position[0]] != CENTRE
    state.taken[0] = sum(1 << SPACES.index(key) for key in keys[: state.delivered[0] + carrying])
    state.carrying[0] = SPACES.index(keys[state.delivered[0]]) if carrying else -1
    state.purse[0], state.slots[0] = chance.randint(0, 16), chance.randint(0, 2)
    for slot in range(state.slots[0]):
        place = chance.randrange(17)
        state.stored[0, slot], state.stored_exits[0, slot] = state.ware[place], state.ware_exits[place]
    state.reservations[1] = 1 << chance.randrange(17)


def started(simulator, number):
    stepper = Stepper(simulator, number)
    stepper.start()
    for _ in range(2):
        stepper.step(stepper.choice())
    return stepper


@pytest.mark.parametrize("positions", [40, pytest.param(300, marks=pytest.mark.trial)])
@pytest.mark.parametrize("name", DESIGNS)
def test_a_win_is_taken_in_staged_endings(tmp_path, name, positions):
    design, chance, wins = DESIGNS[name], random.Random(1), 0
    simulator = load_study("stacking-maze", design.settings(tmp_path) | {"clock.spread": 0}).simulator()
    for number in range(positions):
        stepper = started(simulator, number)
        stage_an_ending(stepper, design.rules, chance)
        if can_win(design, stepper.state):
            wins += 1
            assert wins_this_turn(stepper), f"position {number}"
    assert positions / 15 < wins < positions


@pytest.mark.parametrize("games", [6, pytest.param(100, marks=pytest.mark.trial)])
def test_no_win_is_passed_up_at_any_decision_of_whole_games(tmp_path, games):
    design, wins = DESIGNS["default"], 0
    simulator = load_study("stacking-maze", design.settings(tmp_path)).simulator()
    for number in range(games):
        stepper = started(simulator, number)
        while not stepper.state.over:
            if can_win(design, stepper.state):
                wins += 1
                assert wins_this_turn(stepper), f"game {number}"
            else:
                stepper.step(stepper.choice())
    assert wins > 0.8 * games


def last_key(shop, pieces, at, key, **more):
    table = Staged(shop, pieces, at, keys=("A2 G1 D7", "A2 G1 D7"), **more)
    table.carry(0, "G1")
    table.carry(0, "D7")
    table.state.carrying[0], table.state.delivered[0] = -1, 2
    table.know(0, key)
    return table


def test_the_cheap_move_goes_first_when_the_dear_one_is_needed_for_the_way_home():
    road = "A3:NS:1 A2:ES:1 B2:EW:1 C2:EW:1 D2:SW:1 D3:NS:1"
    table = last_key(["Move 5 @2", "Move 2 @3"], road, "A3 D7", "A2", purse=5)
    assert table.turn() == ["buy Move 2: A2", "buy Move 5: D4"]


def test_a_planner_that_is_stuck_still_takes_a_win_and_one_that_always_slips_does_not():
    def turns(settings):
        for number in range(12):
            table = last_key(["Move 2 @1", "Move 5 @1", "Level 1 NESW @1"], "", "C4 D7", "A2", settings=settings)
            table.carry(0, "A2")
            mind = table.stepper.bots[0]
            mind.turn_seen, mind.slips, mind._draws = table.state.turns, 0.9, number
            yield table.words(table.stepper.choice())

    assert set(turns({})) == {"buy Move 2: D4"}
    assert len(set(turns({"bot.planner.slip": 1}))) > 3
