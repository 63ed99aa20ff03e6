"""Turn phrases into a Lark grammar, and find every way to parse a sentence with it.

Earley's parser pays at each word for every rule that could begin there, and a vocabulary has thousands. So each
sentence is parsed with just the rules that its own words could fill.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import lark
from lark.common import LexerConf, ParserConf
from lark.grammar import NonTerminal, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import TokenNode

from .phrases import Group, Literal, Phrase, Slot, parse_phrase
from .tokens import Token, spelt_out, stem
from .tree import Node, Refusal

MAX_READINGS = 200
_NEVER = "#never"

# From the index of a phrase's first token and the values of its slots, all that it may mean.
Meaning = Callable[[int, dict[str, Any]], Iterable[Any]]


@dataclass(frozen=True)
class Rule:
    type: str
    phrase: str
    meaning: Meaning


def rule(category: str, phrase: str, op: str = "", /, **fixed: Any) -> Rule:
    """A phrase that makes a node of its slots. With no `op`, it means what its one slot does."""
    if op:
        return Rule(category, phrase, lambda at, slots: [Node(op, at, **fixed | slots)])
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
            self._add(f"@{one.type}", parse_phrase(one.phrase, self._fragments), one.meaning)
        self._by_first: dict[str, list[_Production]] = defaultdict(list)
        for production in self._productions:
            self._by_first[production.symbols[0]].append(production)
        symbols = {symbol for production in self._productions for symbol in production.symbols}
        self.words = {symbol for symbol in symbols if symbol[0] != "@"}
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
            return [[(stem(word)[0], None) for word in spelt_out(item.written)]]
        if isinstance(item, Slot):
            return [[(f"@{item.type}", item.name)]]
        if item.options not in self._groups:
            self._groups[item.options] = name = f"@{len(self._groups)}"
            for option in item.options:
                self._add(name, option, None)
        present: list[tuple[str, str | None]] = [(self._groups[item.options], "")]
        return [present, []] if _may_be_empty(item) else [present]

    def parse(self, tokens: Sequence[Token], start: str = "sentence") -> Sequence[Node]:
        """Every tree that the tokens can be read as. In each, `at` is the index of a token."""
        found = self._parse(tuple(token.word for token in tokens), f"@{start}")
        if isinstance(found, Refusal):
            raise Refusal(tokens[0], found.message)
        return found

    def first_misfit(self, tokens: Sequence[Token], start: str = "sentence") -> int:
        """The index of the first token that no sentence could go on with, or their number if it ends too soon."""
        words = tuple(token.word for token in tokens)
        begun = self._begun(words)
        known = {production.origin for production in begun} | set(words)
        if f"@{start}" not in known:
            return 0
        cut_short = {(production.origin, _up_to_unknown(production.symbols, known)) for production in begun}
        try:
            _earley(_reachable(cut_short, f"@{start}"), words, f"@{start}")
        except lark.UnexpectedToken as error:
            return int(error.token.start_pos)
        except lark.UnexpectedEOF:
            pass
        return len(tokens)

    def _begun(self, words: Iterable[str]) -> list[_Production]:
        """The productions that one of these words could begin."""
        seen, found = set(words), []
        waiting = list(seen)
        while waiting:
            for production in self._by_first.get(waiting.pop(), ()):
                found.append(production)
                if production.origin not in seen:
                    seen.add(production.origin)
                    waiting.append(production.origin)
        return found

    def _parse_afresh(self, words: tuple[str, ...], start: str) -> tuple[Node, ...] | Refusal:
        filled: dict[tuple[str, tuple[str, ...]], list[_Production]] = defaultdict(list)
        known, waiting = set(words), self._begun(words)
        while ready := [production for production in waiting if known.issuperset(production.symbols)]:
            for production in ready:
                filled[production.origin, production.symbols].append(production)
            known.update(production.origin for production in ready)
            waiting = [production for production in waiting if (production.origin, production.symbols) not in filled]
        if start not in known or not self.words.issuperset(words):
            return ()
        try:
            return tuple(_Forest(filled).values(_earley(_reachable(filled, start), words, start)))
        except lark.UnexpectedInput:
            return ()
        except Refusal as refusal:
            return refusal.with_traceback(None)


def _may_be_empty(item: Literal | Slot | Group) -> bool:
    if not isinstance(item, Group):
        return False
    return item.optional or any(all(map(_may_be_empty, option)) for option in item.options)


def _up_to_unknown(symbols: tuple[str, ...], known: set[str]) -> tuple[str, ...]:
    start = tuple(itertools.takewhile(known.__contains__, symbols))
    return start if start == symbols else (*start, _NEVER)


def _reachable(productions: Iterable[tuple[str, tuple[str, ...]]], start: str) -> Iterator[lark.grammar.Rule]:
    by_origin = defaultdict(list)
    for origin, symbols in sorted(productions):
        by_origin[origin].append(symbols)
    waiting = [start]
    while waiting:
        origin = waiting.pop()
        for symbols in by_origin.pop(origin, ()):
            waiting += symbols
            expansion = [NonTerminal(symbol) if symbol[0] == "@" else Terminal(symbol) for symbol in symbols]
            yield lark.grammar.Rule(NonTerminal(origin), expansion)


def _earley(rules: Iterable[lark.grammar.Rule], words: Sequence[str], start: str) -> Any:
    """The root of the forest of all parses."""
    parser = Parser(
        LexerConf([], None),  # type: ignore[arg-type]
        ParserConf(list(rules), {}, [start]),
        lambda terminal, token: terminal.name == token.type,
        tree_class=None,
    )
    tokens = [lark.Token(word, word, start_pos=index) for index, word in enumerate(words)]
    return parser.parse(SimpleNamespace(lex=lambda expected: tokens), start)  # type: ignore[no-untyped-call]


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
                raise Refusal(None, "This sentence can be read in too many ways. Split it into shorter ones.")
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
