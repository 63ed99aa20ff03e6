"""How a game declares the words that its cards may use.

A *phrase* is a pattern: `(a|b)` is either, `[a]` may be left out, `<name>` is one of the vocabulary's fragments, and
`{name:type}` is a slot, or `{name}` if the two are the same. A word's first phrase, with the first of each `(a|b)` and
without what is in `[]`, is its read-back. There `~` marks a verb or noun that agrees with the slot before it.

A word's function is written like any rule. After `state` and `design` it takes its slots, by name.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache
from typing import Any

Function = Callable[..., Any]
Phrases = str | Sequence[str]
PHRASE_FIELDS = ("phrases", "each", "before", "after", "does", "noun", "cannot")


def listed(phrases: Phrases) -> tuple[str, ...]:
    return (phrases,) if isinstance(phrases, str) else tuple(phrases)


@lru_cache(maxsize=2048)
def parameters(function: Function) -> Mapping[str, Any]:
    """What a word's function takes after `state` and `design`, each with its default or None."""
    taken = list(inspect.signature(function).parameters.values())[2:]
    return {one.name: None if one.default is one.empty else one.default for one in taken}


class Word:
    """Base of all that a vocabulary lists. Two words are equal if they are worded alike."""

    @cached_property
    def _key(self) -> str:
        wording = [getattr(self, name, "") for name in ("name", "kind", *PHRASE_FIELDS)]
        return repr([type(self).__name__, *(listed(part) for part in wording if part and not callable(part))])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getstate__(self) -> dict[str, Any]:
        """A program goes to other processes without the game's functions, which they have already."""
        return {name: None if callable(part) else part for name, part in vars(self).items()}


@dataclass(frozen=True, eq=False)
class Kind(Word):
    """Things that a text can name, choose and count: spaces, pieces, colors. Each is a number below `count`.

    A kind with no `noun` is never spoken of. A verb that takes a parameter of its name has its subject choose one.
    """

    name: str
    noun: str = ""
    count: int | Function = 0  # or (state, design) -> int
    _: KW_ONLY
    names: Sequence[str] = ()  # a phrase for each one, in place of `count`
    exists: Function | None = None  # (state, design, thing) -> bool, if not every number is one
    question: str = ""


@dataclass(frozen=True, eq=False)
class Unit(Word):
    """What an amount counts. A slot of this type takes "3 spaces", "that many spaces", "spaces equal to ..."."""

    name: str
    noun: str
    _: KW_ONLY
    bare: bool = False  # the noun may be left out
    signed: bool = False  # the amount may be negative
    up_to: bool = True  # "up to 3" asks for a number


@dataclass(frozen=True, eq=False)
class Verb(Word):
    """Something that a player does, or has done to them. Its subject is the parameter `who`."""

    phrases: Phrases
    does: Function
    _: KW_ONLY
    # Both take any of the verb's parameters. What it cannot do is not offered, and is skipped.
    can: Function | None = None
    affords: Function | None = None  # whether it can be done in full, as "may" and "or" require
    repeats: str = ""  # an amount: `does` is called so many times, and what each sets off is resolved in between
    gives: str = ""  # the kind of thing that `does` returns, or "amount", for "it" and "that many"
    permanent: bool = False  # what it changes stays changed, so "for the rest of the game" adds nothing
    on_another: bool = False  # its subject cannot be named as its {whom}
    takes: bool = False  # its amount comes from another player, so "all" must say whose
    excludes: Sequence[Word] = ()  # words that make no sense in its slots


@dataclass(frozen=True, eq=False)
class Quantity(Word):
    """A number that each player has, or the table. With `change` it can be gained, lost, set, paid and stolen."""

    name: str
    noun: str
    value: Function  # (state, design, who) -> int
    change: Function | None = None  # (state, design, who, by), where `by` never takes it below 0
    _: KW_ONLY
    shared: bool = False  # the table's, so that `who` makes no difference
    permanent: bool = False  # a level, such as income, rather than a stock: "permanently" adds nothing to a gain
    transfer: Function | None = None  # (state, design, who, whom, amount), if it is more than two changes


@dataclass(frozen=True, eq=False)
class Amount(Word):
    """A number that the game works out. `each` phrases follow "for each"."""

    phrases: Phrases
    value: Function
    _: KW_ONLY
    each: Phrases = ()


@dataclass(frozen=True, eq=False)
class Test(Word):
    """A whole statement, to follow "if". What is said of one player or thing is a Property."""

    __test__ = False  # not for pytest

    phrases: Phrases
    holds: Function


@dataclass(frozen=True, eq=False)
class Property(Word):
    """What may be true of a thing of some kind, or of a "player". `holds` takes the thing before its slots."""

    kind: str
    holds: Function
    _: KW_ONLY
    before: Phrases = ()  # "an EMPTY space"
    after: Phrases = ()  # "a space WITHIN 2 STEPS"
    does: Phrases = ()  # "a player who CARRIES A KEY"
    noun: Phrases = ()  # "a STAR", as well as one of those


@dataclass(frozen=True, eq=False)
class Named(Word):
    """One thing with a name of its own, such as "your starting space". `which` may return NONE."""

    kind: str
    phrases: Phrases
    which: Function
    _: KW_ONLY
    by_chance: bool = False  # as "the color you rolled": where the text has drawn one at random, it means that one


@dataclass(frozen=True, eq=False)
class Order(Word):
    """As in "THE NEXT red space": the first that fits. `nth` takes `step`, from 0, and returns a thing or NONE."""

    kind: str
    phrases: Phrases
    nth: Function
    _: KW_ONLY
    excludes: Sequence[Word] = ()  # properties that make no sense with it


@dataclass(frozen=True, eq=False)
class Event(Word):
    """What happens to a player, for "when" and "whenever". Its phrases follow that player, unless they hold {who}."""

    number: int
    phrases: Phrases
    _: KW_ONLY
    details: Mapping[str, str] = field(default_factory=dict)  # up to three, in order, each with its kind or "amount"
    # Both take `who` and the details. One is called when every card has had its say.
    then: Function | None = None
    cancelled: Function | None = None
    cancellable: bool = False
    cannot: Phrases = ()  # to follow "cannot", which cancels it each time
    only: Function | None = None  # takes the details, if its phrases mean just some of the times that it happens
    which: int | None = None  # its third detail, where several share a number, as a designer's words do


@dataclass(frozen=True, eq=False)
class Modifier(Word):
    """A standing change to the rules for a player, which the rules look up: cannot, at most, costs less, counts as."""

    number: int
    phrases: Phrases
    _: KW_ONLY
    values: Sequence[str] = ()  # up to three of its slots, in order
    once: bool = False  # it ends with `use_up`, and so needs no duration
    everyone: bool = False  # it is about the table, and has no subject


@dataclass(frozen=True, eq=False)
class Idiom(Word):
    """Another way to say what the language can already: `means` is a text, with the idiom's slots in braces."""

    phrases: Phrases
    means: str
    _: KW_ONLY
    type: str = "action"  # or "sentence", "test", "amount", "event", "player" or a kind
    held: bool | None = None  # it means this only on a card that waits in a hand, or only on one that does not
    follows: Sequence[Word] = ()  # it means this only in answer to these events, or as a test, after these verbs


@dataclass(frozen=True, eq=False)
class Reminder(Word):
    """Words that only restate how the step before them is played. They are refused where `true_of` that step is not."""

    phrases: Phrases
    true_of: Callable[[Any], bool]


@dataclass(frozen=True, eq=False)
class Remark(Word):
    """A sentence about the card as a whole, such as when it may be played. The game reads `Reading.remarks`."""

    name: str
    phrases: Phrases
