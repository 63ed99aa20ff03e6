"""A game's words, together with the engine's: what its texts are read and played with."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import Any

from ..schema.errors import GameError, did_you_mean
from . import assembler, binding, cards, english, prompts, voice
from .definitions import Definition, defined, definition_rules, idiom_rules
from .grammar import Grammar, Rule, rule
from .lexicon import rules_for
from .machine import FIRST_EVENT, MAX_EVENTS, OPERANDS, WHICH_PLAYER
from .phrases import Slot, parse_phrase, plainest, slots_of
from .quantities import verbs_for
from .reading import Reading, read
from .reminders import REMINDERS
from .seats import SEAT_WORDS
from .stories import Stories
from .tokens import Passage, cut, stem
from .tree import Node
from .wording import Wording
from .words import (
    PHRASE_FIELDS,
    Event,
    Function,
    Idiom,
    Kind,
    Modifier,
    Property,
    Quantity,
    Unit,
    Verb,
    Word,
    listed,
    parameters,
)

_FUNCTIONS = ("does", "can", "affords", "value", "holds", "which", "nth", "count", "exists", "only")
_AMOUNTS = ("amount", "term", "plain")
_ALWAYS_KNOWN = ("who", "you", "this")


class Vocabulary:
    def __init__(
        self,
        *words: Word,
        done: Function | None = None,
        next_held: Function | None = None,
        play_answer: Function | None = None,
        takes_effect: Function | None = None,
        fragments: Mapping[str, str] | None = None,
        examples: Sequence[str] = (),
        ask_always: bool = False,
        two_players: bool = False,
        emoji: Mapping[str, str] | None = None,
        scenery: Collection[str] | None = None,
    ) -> None:
        """With `two_players`, "an opponent" and "they" can only be one player, and nobody is asked which.

        With `ask_always`, a player is chosen even where there is only one to choose. `emoji` gives the word that each
        stands for, in a game whose rules have no other icons: faces and the like beside a sentence are then flavour.
        With `scenery`, a story needs no asterisks. It lists the game's words that one may use, as "red" in "a red bus".
        """
        quantities = [word for word in words if isinstance(word, Quantity)]
        implied = [Unit(one.name, one.noun) for one in quantities if one.change] + [
            verb for one in quantities for verb in verbs_for(one)
        ]
        self.words = [*SEAT_WORDS, *words, *implied, *REMINDERS]
        self.kinds = {word.name: word for word in self.words if isinstance(word, Kind)}
        self.units = {word.name: word for word in self.words if isinstance(word, Unit)}
        self.fragments = english.FRAGMENTS | voice.FRAGMENTS | dict(fragments or {})
        self.examples, self.two_players = examples, two_players
        self.emoji, self._scenery = emoji, scenery
        self.definitions: tuple[Definition, ...] = ()
        own = (getattr(word, name, None) for word in self.words for name in _FUNCTIONS)
        self.functions = {function: number for number, function in enumerate(dict.fromkeys(filter(callable, own)))}
        self._hooks = {
            "done": done,
            "next_held": next_held,
            "play_answer": play_answer,
            "takes_effect": takes_effect,
            "ASK_ALWAYS": ask_always,
        }
        self.slots = cache(self._slots)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._read = lru_cache(maxsize=4096)(lambda *arguments: read(self, *arguments))
        self._extended = lru_cache(maxsize=16)(self._extend)
        vars(self).pop("grammar", None)
        vars(self).pop("stories", None)

    def read(self, text: str, *, held: bool = False, columns: Mapping[str, Any] | None = None) -> Reading:
        """`held` says that the card waits in a hand until it is played. `columns` are those that `{name}` may mean."""
        return self._read(text, bool(held), tuple((columns or {}).items()) if "{" in text or self.definitions else ())

    def with_words(self, definitions: Iterable[str]) -> "Vocabulary":
        """With a designer's own words too, each as in "To zoom N: advance N spaces, then draw a card"."""
        definitions = tuple(definitions)
        return self._extended(definitions) if definitions else self

    def _extend(self, texts: tuple[str, ...]) -> "Vocabulary":
        return defined(self, texts)

    def knowing(self, definition: Definition) -> "Vocabulary":
        other = copy(self)
        other.definitions = (*self.definitions, definition)
        other._start_afresh()
        other.grammar = self.grammar.extended(definition_rules(definition))
        return other

    def interpreter(self) -> tuple[Callable[[Any, Any], None], Callable[[Any, Any, int, int], bool]]:
        """`run` and `is_usable`, for the game's rules to call."""
        verbs = [word for word in self.words if isinstance(word, Verb)]
        events = [word for word in self.words if isinstance(word, Event)]
        scope = binding.bound(
            call=binding.calling(self.functions, verbs), conclude=binding.concluding(events), **self._hooks
        )
        return scope["run"], scope["is_usable"]

    def question(self, kind: str | None) -> int:
        """What `state.script.question` is while one of this kind is being chosen."""
        return WHICH_PLAYER + list(self.kinds).index(kind or "player")

    def asking(self, state: Any, design: Any) -> tuple[int, str]:
        """In plain Python: the card that asks the pending question, or NONE for an event, and the question in words."""
        return prompts.asking(self, state, design)

    def option_in_words(self, state: Any, design: Any, option: int) -> str | None:
        """In plain Python: one of the pending question's options, or None for a card or a thing that has no name."""
        return prompts.option_in_words(self, state, design, option)

    def cut(self, text: str, holes: Mapping[str, str] | None = None) -> Passage:
        return cut(text, holes or {}, self._own_words(), self.emoji)

    def _own_words(self) -> set[str]:
        return {stem(one.phrase.partition("~")[0])[0] for one in self.definitions}

    @cached_property
    def stories(self) -> Stories | None:
        return None if self._scenery is None else Stories(self.grammar.words, self._scenery, self._own_words())

    # A rules file has its own way with each of these three.
    def program_of(self, sentences: Sequence[Node], held: bool, columns: Mapping[str, Any]) -> Node:
        return cards.program_of(sentences, self, held, columns)

    def finished(self, program: Node, last: Any) -> Node:
        return cards.finished(program, last)

    def assemble(self, program: Node) -> assembler.Code | None:
        return assembler.assemble(program, self)

    def is_amount(self, slot_type: str) -> bool:
        return slot_type in _AMOUNTS or slot_type in self.units

    def _phrases(self, word: Word) -> Iterator[str]:
        for name in PHRASE_FIELDS:
            if not callable(phrases := getattr(word, name, ())):
                yield from listed(phrases)

    def _slots(self, word: Word) -> dict[str, str]:
        """Each slot's type, from the first phrase that has it."""
        found: dict[str, str] = {}
        for phrase in self._phrases(word):
            for slot in slots_of(parse_phrase(phrase, self.fragments)):
                found.setdefault(slot.name, slot.type)
        return found

    def spoken(self, word: Word) -> set[str]:
        """The slots that a word's read-back always has."""
        first = parse_phrase(next(self._phrases(word), ""), self.fragments)
        return {item.name for item in plainest(first) if isinstance(item, Slot)}

    def parameters(self, word: Word) -> Mapping[str, Any]:
        if isinstance(word, Modifier):
            return dict.fromkeys(word.values)
        function = next((one for name in _FUNCTIONS if callable(one := getattr(word, name, None))), None)
        return parameters(function) if function else {}

    @cached_property
    def wording(self) -> Wording:
        return Wording(self)

    @cached_property
    def grammar(self) -> Grammar:
        """Made when the first text is read, so that a game without any pays nothing."""
        types = [*_AMOUNTS, "whose", *self.units]
        types += [form.format(kind) for kind in self.kinds for form in ("{}", "some_{}", "{}_name", "{}_one", "{}_set")]
        for word in self.words:
            self._check(word, types)
        if taken := {one.type for one in english.STRUCTURE} & {*self.kinds, *self.units} - {"player"}:
            raise GameError(f'"{min(taken)}" is a part of the language, and cannot name a kind, unit or quantity.')
        rules: list[Rule] = [*english.STRUCTURE, *voice.VOICE, *(one for word in self.words for one in rules_for(word))]
        rules += [rule(name, f"#{name}", "hole") for name in types]
        rules += [one for word in self.words if isinstance(word, Idiom) for one in idiom_rules(word, self)]
        return Grammar(rules, self.fragments)

    def _check(self, word: Word, types: Sequence[str]) -> None:
        """Mistakes in a declaration would otherwise show as sentences that are never understood, or are misplayed."""
        name = next(self._phrases(word), type(word).__name__)
        slots = self.slots(word)
        for slot, kind in slots.items():
            if kind not in types and not isinstance(word, Idiom):
                raise GameError(f'In "{name}", {{{slot}}} has no type that is declared.{did_you_mean(kind, types)}')
        is_its_own = isinstance(word, Event) and word not in SEAT_WORDS and not word.only
        if isinstance(word, Event) and is_its_own and not FIRST_EVENT <= word.number < MAX_EVENTS:
            raise GameError(f'The event "{name}" needs a number from FIRST_EVENT to {MAX_EVENTS - 1}.')
        for function in (one for field in _FUNCTIONS if callable(one := getattr(word, field, None))):
            taken = parameters(function)
            if len(taken) > OPERANDS:
                raise GameError(f"{function.__name__}() can take at most {OPERANDS} values after state and design.")
            for parameter in list(taken)[int(isinstance(word, Property | Kind | Quantity)) :]:
                unspoken = isinstance(word, Verb) and parameter in self.kinds
                unspoken |= isinstance(word, Event) and parameter in word.details
                if taken[parameter] is None and parameter not in (*slots, *_ALWAYS_KNOWN, "step") and not unspoken:
                    raise GameError(f'{function.__name__}() takes {parameter}, which is no slot of "{name}".')
