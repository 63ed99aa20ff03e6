"""Words that stand for other words: a game's idioms, and a designer's own definitions."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from ..schema.errors import GameError, InputError
from .grammar import MAX_READINGS, Rule
from .lexicon import rules_for
from .machine import USES_WORD
from .phrases import OWN
from .reading import MAX_CHARACTERS, parsed, problem_of
from .tokens import NUMBER, cut
from .tree import Node, Refusal
from .words import Event, Idiom, listed

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

MAX_DEFINITIONS = 100
_MAX_PARTS = 2000
# An idiom for one action or event may stand for several.
_MEANT_AS = {
    "action": "predicate",
    "subject": "player",
    "event": "events",
    "happening": "happenings",
    "forbidden_thing": "forbidden",
}
_VARIABLES = ("N", "M", "X", "Y")
_HEAD = re.compile(r"\s*(?:to\s+)?([^\W\d][\w' ’-]*?)\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Definition:
    phrase: str
    bodies: tuple[Node, ...]  # each way to parse it
    event: Event  # its use, for triggers and answers to name


def _filled(template: Node, at: int, slots: Mapping[str, Any]) -> Node:
    """A copy that seems to have been written where its word was. A definition's own words keep their endings."""
    if template.op == "macro":
        filled = template.rebuilt(lambda node: slots[node["name"]] if node.op == "hole" else node)
        return Node("macro", at, **filled.parts)
    return template.rebuilt(lambda node: slots[node["name"]] if node.op == "hole" else Node(node.op, at, **node.parts))


def _meaning(bodies: Callable[[], Sequence[Node]]) -> Callable[[int, dict[str, Any]], list[Node]]:
    return lambda at, slots: [_owned(_filled(body, at, slots), slots.get(OWN)) for body in bodies()]


def _owned(node: Node, own: Node | None) -> Node:
    """An idiom's "your" or "their" goes with the thing or the verbs that it stands for."""
    if own is None or node.op == "ordered":
        return node.but(own=own)
    return node.rebuilt(lambda one: one.but(own=own) if one.op in ("verb", "modifier") else one)


def meanings_of(idiom: Idiom, vocabulary: "Vocabulary") -> list[Node]:
    holes = {f"{{{name}}}": kind for name, kind in vocabulary.slots(idiom).items()}
    try:
        (tokens,) = cut(idiom.means, holes).sentences
        trees = parsed(vocabulary, tokens, _MEANT_AS.get(idiom.type, idiom.type.removeprefix("some_")))
    except (Refusal, ValueError, RecursionError) as error:
        message = f'The idiom "{listed(idiom.phrases)[0]}" means "{idiom.means}", which is not understood without it.'
        raise GameError(message) from error
    return [tree.but(held=idiom.held, follows=tuple(idiom.follows) or None) for tree in trees]


def idiom_rules(idiom: Idiom, vocabulary: "Vocabulary") -> Iterator[Rule]:
    """What it means is parsed when it is first met."""
    meaning = _meaning(cache(lambda: meanings_of(idiom, vocabulary)))
    for phrase in listed(idiom.phrases):
        yield Rule({"test": "claim", "amount": "term"}.get(idiom.type, idiom.type), phrase, meaning, personal=True)


def definition_rules(definition: Definition) -> list[Rule]:
    def read_back(at: int, slots: dict[str, Any]) -> list[Node]:
        body = slots.pop("meaning")
        return [Node("word", at, word=definition.event, said=definition.phrase, args=Node("args", **slots), body=body)]

    return [
        Rule("action", definition.phrase, _meaning(lambda: definition.bodies)),
        Rule("action", f"{definition.phrase} , meaning : \\( {{meaning:sequence}} \\)", read_back),
        *rules_for(definition.event),
    ]


def defined(vocabulary: "Vocabulary", texts: Sequence[str]) -> "Vocabulary":
    """Each definition may use those before it, and so none can use itself."""
    if len(texts) > MAX_DEFINITIONS:
        raise InputError(f"words has {len(texts)} definitions, but the most is {MAX_DEFINITIONS}.")
    problems = []
    for text in texts:
        try:
            vocabulary = vocabulary.knowing(_definition(vocabulary, text))
        except Refusal as refusal:
            problems.append(f'words: "{text[:60].strip()}": {problem_of(refusal, text)}')
    if problems:
        raise InputError(*problems)
    return vocabulary


def _unnumbered(node: Node) -> Node:
    """A definition's numbers are not among those of a card that uses it."""
    return Node(node.op, replace(node.at, word=NUMBER), **node.parts) if node.op == "number" else node


def _definition(vocabulary: "Vocabulary", text: str) -> Definition:
    head = _HEAD.match(text[:200])
    if not head or len(text) > MAX_CHARACTERS:
        raise Refusal(
            None, f'Write a definition as in "To zoom N: advance N spaces", in at most {MAX_CHARACTERS:,} characters.'
        )
    words = head[1].replace("-", " ").split()
    variables = [word for word in words if word in _VARIABLES]
    has_numbers = any(token.word == NUMBER for tokens in cut(head[1], {}).sentences for token in tokens)
    if has_numbers or len(set(variables)) < len(variables) or words[0] in variables:
        raise Refusal(None, "Start the word with a word, and write N, M, X or Y, once each, where it takes a number.")
    passage = vocabulary.cut(" " * head.end() + text[head.end() :], dict.fromkeys(variables, "plain"))
    readings = [parsed(vocabulary, tokens, "sentence") for tokens in passage.sentences]
    readings = [[tree.rebuilt(_unnumbered) for tree in trees] for trees in readings]
    if not readings:
        raise Refusal(None, "Say after the colon what it does.")
    words[0] = f"{words[0].lower()}~"
    phrase = " ".join(f"{{{word}:plain}}" if word in variables else word for word in words)
    named = " ".join("[any|some]" if word in variables else word for word in words)
    details = {"amount": "amount"} if len(variables) == 1 else {}
    event = Event(
        USES_WORD,
        named,
        details=details,
        cancellable=True,
        cannot=named.replace("~", ""),
        which=len(vocabulary.definitions),
    )
    args = Node("args", **{name: Node("hole", name=name) for name in variables})
    bodies = [
        Node("macro", word=event, said=phrase, args=args, sentences=one)
        for one in itertools.islice(itertools.product(*readings), MAX_READINGS + 1)
    ]
    if len(bodies) > MAX_READINGS or sum(1 for body in bodies for _ in body.walk()) > _MAX_PARTS:
        raise Refusal(None, "With its own words spelt out, this is too long.")
    return Definition(phrase, tuple(bodies), event)
