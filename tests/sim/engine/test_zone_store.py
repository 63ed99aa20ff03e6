"""The store of physical copies, against plain lists, under random moves."""

import random
from collections import Counter

import pytest
from zone_tables import redealer, started, study_of

from tabletune.sim.engine.rules import moving
from tabletune.sim.engine.rules.knowledge import show_copy
from tabletune.sim.engine.rules.shuffling import line_up, shuffle_at
from tabletune.sim.engine.rules.zones import (
    NO_COPY,
    ORDERED,
    OUTSIDERS,
    OWNER,
    REFILL,
    SIZE,
    VIEWERS,
    copy_of,
    first_copy,
    next_copy,
    next_kind,
    store_of,
)
from tabletune.sim.engine.schema.views import view

RULES = """
class State(GameState):
    discards: Zone = zone("cards", seen_by="all")
    bag: Zone = zone("cards", seen_by="nobody", refill="discards")
    market: Zone = zone("cards", seen_by="all")
    deck: Zones = zone("cards", seen_by="nobody", each_seat=True, ordered=True, refill="discards")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True)
    fan: Zones = zone("cards", seen_by="others", each_seat=True, ordered=True, refill="hand")
"""
ROWS = (0, 1, 62, 63, 64, 127, 129)  # at the edges of the words of `present`
SHEET = "name,count,start\n" + "".join(f"Card {row},1,\n" for row in range(130))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("store"), RULES, sheet=SHEET)


def walk(store, index, step=next_copy):
    copies = [first_copy(store, index)]
    while copies[-1] != NO_COPY:
        copies.append(step(store, copies[-1]))
    return [int(copy) for copy in copies[:-1]]


def act(state, lists, chance):
    """One random move, in the store and in `lists`, which have each zone's copies from the top."""
    store = store_of(state)
    source, target = chance.choices(range(store.zones), k=2)
    verb = chance.choice(["make", "pick", "pick", "top", "sink", "every", "refill", "shuffle", "show"])
    held, refill = lists[source], store.facts[source, REFILL]
    if verb == "make":
        first = store.made
        moving.make_copies(state, target, chance.choice(ROWS), chance.randrange(4))
        lists[target][:0] = reversed(range(first, store.made))
    elif verb == "pick" and held:
        lists[target].insert(0, copy := held.pop(chance.randrange(len(held))))
        moving.move_copy(state, copy, target)
    elif verb == "top" and held and store.facts[source, ORDERED]:
        lists[target].insert(0, held.pop(0))
        assert moving.move_top(state, source, target) == lists[target][0]
    elif verb == "sink" and held:
        moving.sink(store, source)
        held.append(held.pop(0))
    elif verb == "every":
        going, lists[source] = walk(store, source), []
        lists[target][:0] = going
        moving.move_every(state, source, target)
    elif verb == "refill" and refill >= 0:
        moving.refill_under(state, source)
        under = [copy for copy in walk(store, source) if copy not in held]
        assert sorted(under) == sorted(lists[refill])
        lists[source], lists[refill] = held + under, []
    elif verb == "shuffle":
        shuffle_at(state, source)
        held.sort(key=walk(store, source).index)
    elif verb == "show" and held:
        show_copy(state, chance.choice(held), chance.randrange(8))


def assert_holds(state, lists):
    store, owned = store_of(state), Counter()
    for index, expected in enumerate(lists):
        copies, facts = walk(store, index), store.facts[index].tolist()
        rows = store.row[copies].tolist()
        if facts[ORDERED]:
            assert copies == expected
        else:
            assert (sorted(copies), rows) == (sorted(expected), sorted(rows))
            assert store.copies[index, :130].tolist() == [rows.count(row) for row in range(130)]
        assert facts[SIZE] == len(copies) and set(store.zone[copies].tolist()) <= {index}
        assert walk(store, index, next_kind) == [copy_of(store, index, row) for row in dict.fromkeys(rows)]
        for seen in store.seen[copies].tolist():
            assert seen & facts[VIEWERS] == facts[VIEWERS] and seen & ~facts[VIEWERS] & ~facts[OUTSIDERS] == 0
        owned.update((facts[OWNER], row) for row in rows)
    assert all(store.owned[seat, row] == owned[seat, row] for seat in range(3) for row in ROWS)
    assert all(store.totals[row] == sum(owned[seat, row] for seat in range(-1, 3)) for row in ROWS)


@pytest.mark.parametrize("seed", range(4))
def test_no_card_is_made_lost_or_misplaced_by_any_move_or_by_a_redeal(study, seed):
    stepper, chance, redealt, changed = started(study, seed), random.Random(seed), redealer(study), 0
    store = store_of(stepper.state)
    lists = [[] for _ in range(store.zones)]
    for step in range(240):
        act(stepper.state, lists, chance)
        assert_holds(stepper.state, lists)
        if step % 30 == 29:
            copy = redealt(stepper, seat := chance.randrange(3), seed=step)
            assert_holds(copy, lists)
            differing = (store_of(copy).row != store.row).nonzero()[0]
            assert not (store.seen[differing] >> seat & 1).any()
            changed += len(differing)
    assert changed > 0


@pytest.mark.parametrize("seed", range(2))
def test_cards_that_move_together_leave_the_store_as_they_would_one_by_one(study, seed):
    state, chance, compared = started(study, seed).state, random.Random(seed), 0
    store = store_of(state)
    lists = [[] for _ in range(store.zones)]

    def after(move, *arguments):
        copy = view(state._words.copy(), study.game.state_type)
        move(copy, *arguments)
        return store_of(copy)._words

    for _ in range(300):
        act(state, lists, chance)
        source = chance.randrange(store.zones)
        if not lists[source]:
            continue
        # The quick ways are for one owner's zones.
        own = [index for index in range(store.zones) if store.facts[index, OWNER] == store.facts[source, OWNER]]
        target = chance.choice([index for index in [*own, chance.randrange(store.zones)] if index != source])
        if store.facts[source, ORDERED]:
            ways, arguments = (moving.draw_run, moving._draw_singly), (chance.randint(1, len(lists[source])), 0)
        else:
            ways, arguments = (moving.move_stack, moving._move_singly), (store.row[chance.choice(lists[source])],)
        together, singly = (after(way, source, target, *map(int, arguments)) for way in ways)
        assert (together == singly).all()
        ways[0](state, source, target, *map(int, arguments))
        lists = [walk(store, index) for index in range(store.zones)]
        compared += 1
    assert compared > 50


@pytest.mark.parametrize("count", [0, 1, 16, 17, 128, 129, 1500])
def test_copies_line_up_in_the_order_of_their_keys(study, count):
    store, chance = store_of(started(study).state), random.Random(count)
    keys = [chance.randrange(-(2**47), 2**47) for _ in range(count)]
    store.loose[:count] = [key << 16 | copy for copy, key in enumerate(keys)]
    line_up(store, count)
    assert store.lined_up[:count].tolist() == sorted(range(count), key=keys.__getitem__)
