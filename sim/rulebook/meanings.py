"""What the words of a game's own parts mean, as the instructions that each is written with.

Where a word of a Python game has a function of `state` and `design`, these have one of the writer and of the part
that the word is about. So all games in words share the compiled functions of `playing`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from ..engine.language import instructions as do
from ..engine.language.instructions import Operand, Register, Writer
from ..engine.language.machine import NONE
from ..engine.language.seats import on_the_left, on_the_right, seat_count
from .glossary import Glossary
from .parts import TABLE, Counter
from .playing import finding, moves, numbers, turns
from .playing.state import OUT_OF_ROUND, REVERSED, THE_TABLE, UNLIMITED


class Out(Writer, ABC):
    """What a meaning needs of the assembler."""

    glossary: Glossary
    this: Operand  # the copy whose text is being written, or NONE in the rules
    numbers_heard: set[int]
    spare_zone: int

    @abstractmethod
    def run(self, function: Callable[..., int], *operands: Operand) -> Register: ...

    @abstractmethod
    def do(self, function: Callable[..., None], *operands: Operand) -> int:
        """For a function that gives nothing. Returns 0, for a meaning to give in its place."""

    @abstractmethod
    def with_worth(self, points: Operand, who: Operand) -> Operand: ...

    @abstractmethod
    def knock_out(self, who: Operand) -> None: ...


class Meaning(partial[Any]):
    def __new__(cls, write: Callable[..., Operand], about: Any = None) -> "Meaning":
        meaning = super().__new__(cls, write)
        meaning.about = about
        return meaning

    about: Any


def _equal(out: Out, first: Operand, second: Operand) -> Operand:
    result = out.compute(do.ADD, 0, 0)
    with out.block() as unequal:
        out.emit(do.IF_UNEQUAL, first, second, unequal)
        out.set(result, 1)
    return result


def _not(out: Out, truth: Operand) -> Operand:
    return out.compute(do.SUBTRACT, 1, truth)


def _holder(counter: Counter, who: Operand) -> Operand:
    return THE_TABLE if counter.owner == TABLE else who


def constant(out: Out, number: int) -> Operand:
    return number


def differs(out: Out, _: None, thing: Operand, other: Operand) -> Operand:
    return _not(out, _equal(out, thing, other))


def seats(out: Out, _: None) -> Operand:
    return out.run(seat_count)


def value(out: Out, counter: Counter, who: Operand) -> Operand:
    held = out.run(numbers.number_of, _holder(counter, who), out.glossary.number(counter.name))
    return out.with_worth(held, who) if counter is out.glossary.parts.points else held


def _add(out: Out, counter: Counter, who: Operand, amount: Operand) -> Operand:
    number = out.glossary.number(counter.name)
    change = numbers.change_aloud if number in out.numbers_heard else numbers.add_number
    return out.do(change, _holder(counter, who), number, amount)


def _less(out: Out, amount: Operand) -> Operand:
    return -amount if isinstance(amount, int) else out.compute(do.SUBTRACT, 0, amount)


def gain(out: Out, counter: Counter, who: Operand, amount: Operand, most: Operand = UNLIMITED) -> Operand:
    if most != UNLIMITED:
        room = out.compute(do.GREATER, out.compute(do.SUBTRACT, most, value(out, counter, who)), 0)
        amount = out.compute(do.LESSER, amount, room)
    return _add(out, counter, who, amount)


def lose(out: Out, counter: Counter, who: Operand, amount: Operand) -> Operand:
    return _add(out, counter, who, _less(out, amount))


def has_enough(out: Out, counter: Counter, who: Operand, amount: Operand) -> Operand:
    held = value(out, counter, who)
    if amount == 1 and not counter.signed:
        return held
    return out.compute(do.GREATER, out.compute(do.SUBTRACT, out.compute(do.ADD, held, 1), amount), 0)


def set_to(out: Out, counter: Counter, who: Operand, amount: Operand) -> Operand:
    number = out.glossary.number(counter.name)
    if number in out.numbers_heard or counter is out.glossary.parts.points:
        return _add(out, counter, who, out.compute(do.SUBTRACT, amount, value(out, counter, who)))
    return out.do(numbers.set_number, _holder(counter, who), number, amount)


def give(out: Out, counter: Counter, who: Operand, whom: Operand, amount: Operand) -> Operand:
    moved = out.compute(do.LESSER, amount, out.compute(do.GREATER, value(out, counter, who), 0))
    lose(out, counter, who, moved)
    _add(out, counter, whom, moved)
    return moved


def steal(out: Out, counter: Counter, who: Operand, whom: Operand, amount: Operand) -> Operand:
    return give(out, counter, whom, who, amount)


def pay_in(out: Out, about: tuple[Counter, Counter], who: Operand, amount: Operand) -> Operand:
    return _transfer(out, *about, who, amount)


def take_out(out: Out, about: tuple[Counter, Counter], who: Operand, amount: Operand) -> Operand:
    return _transfer(out, about[1], about[0], who, amount)


def _transfer(out: Out, source: Counter, target: Counter, who: Operand, amount: Operand) -> Operand:
    moved = out.compute(do.LESSER, amount, out.compute(do.GREATER, value(out, source, who), 0))
    lose(out, source, who, moved)
    return _add(out, target, who, moved)


def add_one(out: Out, number: int, who: Operand) -> Operand:
    return out.do(numbers.add_number, who, number, 1)


def reverse(out: Out, _: None) -> Operand:
    return out.do(numbers.set_number, THE_TABLE, REVERSED, _not(out, out.run(numbers.number_of, THE_TABLE, REVERSED)))


def next_player(out: Out, onwards: bool, whom: Operand) -> Operand:
    """Or the previous one, in the order of play as it is now."""
    usual, reversed_ = (on_the_left, on_the_right) if onwards else (on_the_right, on_the_left)
    seat = out.run(usual, whom)
    with out.block() as done:
        out.emit(do.IF_EQUAL, out.run(numbers.number_of, THE_TABLE, REVERSED), 0, done)
        out.set(seat, out.run(reversed_, whom))
    return seat


def has_status(out: Out, name: str, player: Operand) -> Operand:
    return out.run(numbers.number_of, player, out.glossary.number(name))


def set_status(out: Out, about: tuple[str, int], who: Operand) -> Operand:
    return out.do(numbers.set_status, who, out.glossary.number(about[0]), about[1])


def drop_out(out: Out, is_out: int, who: Operand) -> Operand:
    return out.do(numbers.set_status, who, OUT_OF_ROUND, is_out)


def is_out_of_round(out: Out, _: None, player: Operand) -> Operand:
    return out.run(numbers.number_of, player, OUT_OF_ROUND)


def is_in_round(out: Out, _: None, player: Operand) -> Operand:
    return _not(out, is_out_of_round(out, None, player))


def is_partner(out: Out, _: None, player: Operand, whose: Operand) -> Operand:
    return out.run(turns.are_partners, player, whose)


def has_role(out: Out, role: int, player: Operand) -> Operand:
    return _equal(out, out.run(numbers.role_of, player), role)


def put_out(out: Out, _: None, who: Operand) -> Operand:
    out.knock_out(who)
    return 0


def holder(out: Out, title: str) -> Operand:
    return out.compute(do.SUBTRACT, out.run(numbers.number_of, THE_TABLE, out.glossary.number(title)), 1)


def take_title(out: Out, title: str, who: Operand) -> Operand:
    return out.do(numbers.set_title, out.glossary.number(title), who)


def clear_title(out: Out, title: str) -> Operand:
    return take_title(out, title, NONE)


def cell(out: Out, column: str, card: Operand) -> Operand:
    return out.run(finding.cell_of, card, out.glossary.cell_columns.index(column))


def has_trait(out: Out, column: str, card: Operand, value: Operand) -> Operand:
    return _equal(out, cell(out, column, card), value)


def is_alike(out: Out, column: str, card: Operand, other: Operand) -> Operand:
    """Two blank cells are not alike."""
    own = cell(out, column, card)
    return out.compute(do.MULTIPLY, has_trait(out, column, other, own), out.compute(do.ADD, own, 1))


def trait_held(out: Out, counter: Counter, whose: Operand = THE_TABLE) -> Operand:
    return out.compute(do.SUBTRACT, out.run(numbers.number_of, whose, out.glossary.number(counter.name)), 1)


def has_held_trait(out: Out, counter: Counter, card: Operand) -> Operand:
    trait, held = out.glossary.trait_held(counter), trait_held(out, counter)
    assert trait
    return out.compute(do.MULTIPLY, has_trait(out, trait.name, card, held), out.compute(do.ADD, held, 1))


def set_trait(out: Out, counter: Counter, who: Operand, value: Operand) -> Operand:
    trait = out.glossary.trait_held(counter)
    assert trait
    return out.do(numbers.set_trait, _holder(counter, who), out.glossary.number(counter.name), value, trait.first)


def is_marked(out: Out, name: str, card: Operand) -> Operand:
    return out.run(numbers.mark_of, card, out.glossary.marks.index(name))


def set_mark(out: Out, about: tuple[str, Operand], card: Operand) -> Operand:
    return out.do(numbers.set_mark, card, out.glossary.marks.index(about[0]), about[1])


def mark_differs(out: Out, about: tuple[str, int], card: Operand) -> Operand:
    return differs(out, None, is_marked(out, about[0], card), about[1])


def add_mark(out: Out, about: tuple[str, int], card: Operand, amount: Operand) -> Operand:
    name, sign = about
    change = amount if sign > 0 else _less(out, amount)
    return set_mark(out, (name, out.compute(do.ADD, is_marked(out, name, card), change)), card)


def carries_enough(out: Out, name: str, card: Operand, amount: Operand) -> Operand:
    return _equal(out, out.compute(do.LESSER, is_marked(out, name, card), amount), amount)


def shuffle(out: Out, _: None, zone: Operand) -> Operand:
    return out.do(moves.shuffle, zone)


def swap(out: Out, _: None, zone: Operand, other: Operand) -> Operand:
    return out.do(moves.swap_zones, zone, other, out.spare_zone)


def deal_damage(out: Out, pierces: int, who: Operand, whom: Operand, amount: Operand) -> Operand:
    return out.do(numbers.deal_damage, who, whom, amount, out.this, pierces)


def take_damage(out: Out, _: None, who: Operand, you: Operand, amount: Operand) -> Operand:
    return out.do(numbers.deal_damage, you, who, amount, NONE, 0)
