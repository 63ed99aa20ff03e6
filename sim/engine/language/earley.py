"""Lark's Earley parser, made to look ahead. Only this file touches the parser's insides.

Left alone it pays, at each word, for every rule that could begin there, and a vocabulary has thousands. Here it is
told of just those that could begin with the next word, and be finished with the words after it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import lark
from lark.common import LexerConf, ParserConf
from lark.grammar import NonTerminal, Rule, Symbol, Terminal
from lark.parsers.earley import Parser

# In the parser's items, of which a word in a plain sentence makes some tens. The time grows faster than they do.
_MOST_ITEMS = 30_000

Symbols = tuple[str, ...]


class TooHard(Exception):
    pass


# There is one of these for each name, so they can be compared as objects are, which is far quicker.
class _Word(Terminal):
    __hash__, __eq__ = object.__hash__, object.__eq__


class _Type(NonTerminal):
    __hash__, __eq__ = object.__hash__, object.__eq__


class Earley:
    def __init__(self, productions: Iterable[tuple[str, Symbols]]) -> None:
        """Each is a type and its symbols, of which there is at least one. The name of a type starts with @."""
        self._by_first: dict[str, list[tuple[str, Symbols]]] = defaultdict(list)
        for production in productions:
            self._by_first[production[1][0]].append(production)
        self._symbols: dict[str, Symbol] = {}
        self.words: set[Symbol] = set()
        self.types: set[Symbol] = set()
        self.rule = cache(self._make_rule)
        self._begun = cache(self._find_begun)

    def _symbol(self, name: str) -> Any:
        if name not in self._symbols:
            symbol = _Type(name) if name[0] == "@" else _Word(name)
            (self.words if symbol.is_term else self.types).add(symbol)
            return self._symbols.setdefault(name, symbol)  # another thread may have been first
        return self._symbols[name]

    def _make_rule(self, origin: str, symbols: Symbols) -> Rule:
        return Rule(self._symbol(origin), [self._symbol(name) for name in symbols])

    def begun_by(self, word: str) -> Mapping[str, Sequence[Symbols]]:
        """For each type, its rules that could begin with this word."""
        return self._begun(word) if word in self._by_first and word[0] != "@" else {}

    def _find_begun(self, word: str) -> dict[str, list[Symbols]]:
        found: dict[str, list[Symbols]] = {}
        waiting = [word]
        while waiting:
            for origin, symbols in self._by_first.get(waiting.pop(), ()):
                if origin not in found:
                    waiting.append(origin)
                found.setdefault(origin, []).append(symbols)
        return found

    def forest(self, words: Sequence[str], start: str) -> Any:
        """The root of the forest of all parses, or None."""
        ahead, later = [], frozenset[str]()
        for word in reversed(words):
            ahead.append(_Predictions(self, word, later))
            later = later.union([word], self.begun_by(word))
        try:
            return _Parser(self, words, ahead[::-1]).root(start)
        except lark.UnexpectedInput:
            return None

    def first_misfit(self, words: Sequence[str], start: str) -> int:
        try:
            _Parser(self, words, [_Predictions(self, word, None) for word in words]).root(start)
        except lark.UnexpectedToken as error:
            return int(error.token.start_pos)
        except (lark.UnexpectedEOF, TooHard):
            pass
        return len(words)


class _Predictions:
    """The rules to try at one word. `later` has the words after it and the types that they can begin, if it matters."""

    def __init__(self, grammar: Earley, word: str, later: frozenset[str] | None) -> None:
        self._grammar, self._waiting, self._later = grammar, dict(grammar.begun_by(word)), later

    def __getitem__(self, symbol: Symbol) -> list[Rule]:
        # A type's rules are started once at a word, however many others wait for it.
        rules, later = self._waiting.pop(symbol.name, ()), self._later
        return [self._grammar.rule(symbol.name, one) for one in rules if later is None or later.issuperset(one[1:])]


class _Parser(Parser):
    def __init__(self, grammar: Earley, words: Sequence[str], ahead: Sequence[_Predictions]) -> None:
        # Lark would analyse all the rules that it is given, so it is given one that is never used.
        unused = ParserConf([Rule(NonTerminal("@"), [Terminal("#")])], {}, ["@"])
        super().__init__(
            LexerConf([], None),  # type: ignore[arg-type]
            unused,
            lambda terminal, token: terminal.name == token.type,
            tree_class=None,
        )
        self.TERMINALS, self.NON_TERMINALS = grammar.words, grammar.types
        self._ahead = [*ahead, _Predictions(grammar, "", None)]
        self._words, self._items = words, 0

    def root(self, start: str) -> Any:
        def tokens(expected: object) -> Iterator[lark.Token]:
            return (lark.Token(word, word, start_pos=index) for index, word in enumerate(self._words))

        self.predictions = self._ahead[0]  # type: ignore[assignment]
        return self.parse(SimpleNamespace(lex=tokens), start)  # type: ignore[no-untyped-call]

    def predict_and_complete(self, i: int, to_scan: Any, columns: Any, *caches: Any) -> None:
        self.predictions = self._ahead[i]  # type: ignore[assignment]
        super().predict_and_complete(i, to_scan, columns, *caches)  # type: ignore[no-untyped-call]
        self._items += len(columns[i])
        if self._items > _MOST_ITEMS:
            raise TooHard
