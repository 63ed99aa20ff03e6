"""The words of one rules file and its sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...engine.language.definitions import idiom_rules
from ...engine.language.grammar import Grammar, Rule, rule
from ...engine.language.lexicon import rules_for
from ...engine.language.tokens import Passage, Token, cut
from ...engine.language.tree import Node, Refusal
from ...engine.language.vocabulary import Vocabulary
from ...engine.language.words import Idiom, Kind, Reminder, Word
from ..glossary import Glossary
from ..parts import PLAYER
from ..playing.rules import FUNCTIONS
from . import phrases
from .cards import Card, require_a_use_for_a_search
from .lexicon import entries, phrase_of, singular
from .wording import RuleWording

_EXAMPLES = (
    "Draw 2 cards.",
    "Discard a card from your hand.",
    "Each opponent discards down to 3 cards.",
    "Put the top card of the deck in your hand.",
    "You may trash a card. If you do, draw a card.",
    "Choose one: draw a card; gain 1 point.",
    "Gain 1 point for each card in your hand.",
    "If you hold at least 3 cards, gain 2 points.",
    "Look at your opponent's hand.",
    "Your opponent discards a random card.",
    "Put a card from your discard pile in your hand.",
    "Put a card from your hand on top of your deck.",
    "At the start of your next turn, draw a card.",
    "Whenever you play a card, draw a card.",
    "The next player misses a turn.",
    "Take an extra turn.",
    "Trash up to 2 cards from your hand.",
    "Worth 2 points.",
    "Worth 2 points at the end of the game.",
    "As often as you like, play a card.",
    "The game ends after a turn if the deck is empty.",
    "Most points wins.",
)
_ON_DAMAGE = (
    "Deal 2 damage.",
    "Take 1 damage.",
    "Deal 1 damage for each card in your hand.",
    "Your first attack each turn deals +1 damage.",
    "Play when attacked. Prevent up to 2 of the damage.",
)
_ON_A_COUNTER = (
    "Gain 2 {}.",
    "Each opponent loses 2 {}.",
    "Steal 2 {} from an opponent.",
    "At the start of your turn, gain 1 {}.",
    "If you have at least 3 {}, draw a card.",
)


def _examples(glossary: Glossary) -> list[str]:
    """Those in the game's own words come first."""
    parts = glossary.parts
    own = (counter.name for counter in glossary.counters if counter.owner == PLAYER and counter is not parts.points)
    said = [sentence.format(name) for name in own for sentence in _ON_A_COUNTER]
    return [*(_ON_DAMAGE if parts.damage else ()), *said, *_EXAMPLES]


def _is_said_anew(one: Rule) -> bool:
    """To choose a card is to move it, and in "all your cards" the "your" matters."""
    return "{thing:card}" in one.phrase if one.op == "pick" else (one.type, one.op) == ("card", "each")


class RuleWords(Vocabulary):
    def __init__(self, glossary: Glossary, keys: frozenset[str]) -> None:
        self.glossary, self.keys, parts = glossary, keys, glossary.parts
        found = list(entries(glossary))
        self._rules = [one for one in found if isinstance(one, Rule)]
        points = singular(parts.points.name) if parts.points else "point"
        currency = singular(parts.currency.name) if parts.currency else "coin"
        super().__init__(
            *(one for one in found if not isinstance(one, Rule)),
            fragments=phrases.FRAGMENTS
            | {"points": f"({points}|victory points|points|vp|score)", "currency": f"({currency})"},
            examples=_examples(glossary),
            two_players=parts.players == (2, 2),
        )
        # A title of the game's own, such as "the leader", wins over the language's.
        own = {id(one) for one in found}
        self.words = [word for word in self.words if id(word) in own or not self._is_taken(word)]
        self.functions = FUNCTIONS

    def _is_taken(self, word: Word) -> bool:
        titles = self.glossary.parts.titles
        return isinstance(word, Reminder) or any(title in phrase for phrase in self._phrases(word) for title in titles)

    @cached_property
    def grammar(self) -> Grammar:
        types = ["amount", "term", "plain", "whose", *self.units, *self.kinds]
        rules = [*phrases.structure(), *self._rules, *(rule(name, f"#{name}", "hole") for name in types)]
        for word in self.words:
            rules += [one for one in rules_for(word) if not (isinstance(word, Kind) and _is_said_anew(one))]
            rules += idiom_rules(word, self) if isinstance(word, Idiom) else ()
        return Grammar(rules, self.fragments)

    @cached_property
    def wording(self) -> RuleWording:
        return RuleWording(self, self.glossary)

    @cached_property
    def _odd_names(self) -> list[tuple[list[tuple[str, Any]], int]]:
        """The words of each name that has a number or a mark in it, longest first, with its row."""
        found = []
        for row, name in enumerate(self.glossary.sheet.names):
            try:
                sentences = [] if phrase_of(name) else cut(name, {}).sentences
            except Refusal:
                continue
            if len(sentences) == 1 and any(token.value is None for token in sentences[0]):
                found.append(([(token.word, token.value) for token in sentences[0]], row))
        return sorted(found, key=lambda one: -len(one[0]))

    def _with_names(self, tokens: list[Token]) -> Iterator[Token]:
        words, index = [(token.word, token.value) for token in tokens], 0
        while index < len(tokens):
            fitting = ((len(name), row) for name, row in self._odd_names if words[index : index + len(name)] == name)
            length, row = next(fitting, (1, None))
            token, index = tokens[index], index + length
            yield token if row is None else replace(token, word=f"#name{row}", end=tokens[index - 1].end, value=None)

    def cut(self, text: str, holes: Mapping[str, str] | None = None) -> Passage:
        passage = super().cut(text, holes)
        passage.sentences = [list(self._with_names(tokens)) for tokens in passage.sentences]
        return passage

    def program_of(self, sentences: Sequence[Node], held: bool, columns: Mapping[str, Any]) -> Node:
        return Card(self, columns).program(sentences)

    def finished(self, program: Node, last: Any) -> Node:
        # Until the text has ended, what an answer does may be in the next sentence.
        if any(node["is_empty"] for node in program.walk()):
            raise Refusal(last, "This says when the card is played, but not what it does.")
        require_a_use_for_a_search(program)
        return program

    def assemble(self, program: Node) -> None:
        """How a card is played depends on what the other cards wait for, so all are assembled together, later."""
