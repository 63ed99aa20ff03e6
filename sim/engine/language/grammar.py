"""Turn phrases into a Lark grammar, and find every way to parse a sentence with it."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lark.parsers.earley_forest import TokenNode

from .earley import Earley, TooHard
from .phrases import Group, Literal, Phrase, Slot, parse_phrase, with_persons
from .tokens import Token, spelt_out, stem
from .tree import Node, Refusal

MAX_READINGS = 200
_TOO_MANY = "This sentence can be read in too many ways. Split it into shorter ones."

# From the index of a phrase's first token and the values of its slots, all that it may mean.
Meaning = Callable[[int, dict[str, Any]], Iterable[Any]]


@dataclass(frozen=True)
class Rule:
    type: str
    phrase: str
    meaning: Meaning
    op: str = ""  # of the node that it makes, where that is known
    personal: bool = False  # its "your" and "their" are handed to its meaning, in the slot OWN


def rule(category: str, phrase: str, op: str = "", /, **fixed: Any) -> Rule:
    """A phrase that makes a node of its slots. With no `op`, it means what its one slot does."""
    if op:
        return Rule(category, phrase, lambda at, slots: [Node(op, at, **fixed | slots)], op)
    return Rule(category, phrase, lambda at, slots: slots.values())


@dataclass(frozen=True, eq=False)
class _Production:
    origin: str
    symbols: tuple[str, ...]  # the name of a type or group starts with @
    slots: tuple[str | None, ...]  # for each symbol: its slot's name, "" for a group, or None for a word
    meaning: Meaning | None  # a group has none, and hands its slots up


class Grammar:
    def __init__(self, rules: Iterable[Rule], fragments: Mapping[str, str]) -> None:
        self._productions: list[_Production] = []
        self._groups: dict[tuple[Phrase, ...], str] = {}
        self._fragments = fragments
        self._learn(rules)

    def extended(self, rules: Iterable[Rule]) -> "Grammar":
        other = copy(self)
        other._productions, other._groups = list(self._productions), dict(self._groups)
        other._learn(rules)
        return other

    def _learn(self, rules: Iterable[Rule]) -> None:
        for one in rules:
            phrase = parse_phrase(one.phrase, self._fragments)
            self._add(f"@{one.type}", with_persons(phrase) if one.personal else phrase, one.meaning)
        self._alike: dict[tuple[str, tuple[str, ...]], list[_Production]] = defaultdict(list)
        for production in self._productions:
            self._alike[production.origin, production.symbols].append(production)
        self._earley = Earley(self._alike)
        self.words = {symbol for _, symbols in self._alike for symbol in symbols if symbol[0] != "@"}
        self._parse = lru_cache(maxsize=20_000)(self._parse_afresh)

    def _add(self, origin: str, phrase: Phrase, meaning: Meaning | None) -> None:
        for choice in itertools.product(*map(self._spellings, phrase)):
            if pairs := [pair for spelling in choice for pair in spelling]:
                symbols, slots = zip(*pairs, strict=True)
                self._productions.append(_Production(origin, symbols, slots, meaning))

    def _spellings(self, item: Literal | Slot | Group) -> list[list[tuple[str, str | None]]]:
        if isinstance(item, Literal) and item.written.startswith("#"):
            return [[(item.written, None)]]
        if isinstance(item, Literal):
            return [[(word, None) for word in _stems(item.written)]]
        if isinstance(item, Slot):
            return [[(f"@{item.type}", item.name)]]
        name = self._groups.get(item.options)
        if name is None:
            self._groups[item.options] = name = f"@{len(self._groups)}"
            for option in item.options:
                self._add(name, option, None)
        present: list[tuple[str, str | None]] = [(name, "")]
        return [present, []] if _may_be_empty(item) else [present]

    def parse(self, tokens: Sequence[Token], start: str = "sentence") -> Sequence[Node]:
        """Every tree that the tokens can be read as. In each, `at` is the index of a token."""
        found = self._parse(tuple(token.word for token in tokens), f"@{start}")
        if isinstance(found, Refusal):
            raise Refusal(tokens[0], found.message)
        return found

    def first_misfit(self, tokens: Sequence[Token], start: str = "sentence") -> int:
        """The index of the first token that no sentence could go on with, or their number if it ends too soon."""
        return self._earley.first_misfit([token.word for token in tokens], f"@{start}")

    def _parse_afresh(self, words: tuple[str, ...], start: str) -> tuple[Node, ...] | Refusal:
        try:
            root = self._earley.forest(words, start) if self.words.issuperset(words) else None
            return tuple(_Forest(self._alike).values(root)) if root else ()
        except TooHard:
            return Refusal(None, _TOO_MANY)
        except Refusal as refusal:
            return refusal.with_traceback(None)


@lru_cache(maxsize=4096)
def _stems(written: str) -> tuple[str, ...]:
    return tuple(stem(word)[0] for word in spelt_out(written))


def _may_be_empty(item: Literal | Slot | Group) -> bool:
    if not isinstance(item, Group):
        return False
    return item.optional or any(all(map(_may_be_empty, option)) for option in item.options)


class _Forest:
    """Works out the distinct meanings of each part of a parse, once."""

    def __init__(self, productions: Mapping[tuple[str, tuple[str, ...]], list[_Production]]) -> None:
        self._productions = productions
        self._known: dict[int, list[Any]] = {}

    def values(self, node: Any) -> list[Any]:
        if isinstance(node, TokenNode):
            return [None]
        if id(node) not in self._known:
            found = [value for packed in node.children for value in self._derive(node, packed)]
            self._known[id(node)] = distinct = list(dict.fromkeys(found))
            if len(distinct) > MAX_READINGS:
                raise Refusal(None, _TOO_MANY)
        return self._known[id(node)]

    def _derive(self, node: Any, packed: Any) -> Iterator[Any]:
        before = self.values(packed.left) if packed.left else [()]
        rows = [(*row, last) for row in before for last in self.values(packed.right)]
        if node.is_intermediate:
            yield from rows
            return
        key = (packed.rule.origin.name, tuple(symbol.name for symbol in packed.rule.expansion))
        for production, row in itertools.product(self._productions[key], rows):
            slots: dict[str, Any] = {}
            for name, value in zip(production.slots, row, strict=True):
                if name is not None:
                    slots.update([(name, value)] if name else value)
            yield from production.meaning(node.start, slots) if production.meaning else [tuple(slots.items())]
