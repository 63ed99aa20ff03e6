"""The notation in which phrases are written: see `words.py`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..schema.errors import GameError

_PIECE = re.compile(r"\{[^}]*\}|<\w+>|\\.|#\w+|'s|[\w']+~?|\S")
OWN = "#own"  # the slot of a word that stands for the verb's subject
_USUAL_TYPES = {"who": "player", "whom": "player"}


@dataclass(frozen=True)
class Literal:
    written: str
    agrees: bool = False


@dataclass(frozen=True)
class Slot:
    name: str
    type: str


@dataclass(frozen=True)
class Group:
    options: tuple["Phrase", ...]
    optional: bool


Phrase = tuple[Literal | Slot | Group, ...]


def parse_phrase(text: str, fragments: Mapping[str, str]) -> Phrase:
    """A backslash makes a bracket stand for itself."""
    return _parse(text, fragments) if "<" in text else _parse_alone(text)


@lru_cache(maxsize=8192)
def _parse_alone(text: str) -> Phrase:
    return _parse(text, {})


def _parse(text: str, fragments: Mapping[str, str]) -> Phrase:
    pieces = iter(_PIECE.findall(text))

    def options(closer: str) -> tuple[Phrase, ...]:
        found: list[Phrase] = [()]
        for piece in pieces:
            if piece == closer:
                return tuple(found)
            if piece == "|":
                found.append(())
            else:
                found[-1] += item(piece)
        if closer:
            raise GameError(f'The phrase "{text}" lacks a {closer}.')
        return tuple(found)

    def item(piece: str) -> Phrase:
        if piece in "([":
            return (Group(options(")" if piece == "(" else "]"), optional=piece == "["),)
        if piece in ")]":
            raise GameError(f'The phrase "{text}" has a stray {piece}.')
        if piece.startswith("<") and len(piece) > 1:
            if piece[1:-1] not in fragments:
                raise GameError(f'The phrase "{text}" uses {piece}, which is not among the fragments.')
            return parse_phrase(fragments[piece[1:-1]], fragments)
        if piece.startswith("{"):
            name, _, kind = piece[1:-1].partition(":")
            return (Slot(name, kind or _USUAL_TYPES.get(name, name)),)
        return (Literal(piece.removeprefix("\\").removesuffix("~"), piece.endswith("~")),)

    whole = options("")
    return whole[0] if len(whole) == 1 else (Group(whole, optional=False),)


def slots_of(phrase: Phrase) -> Iterator[Slot]:
    for item in phrase:
        if isinstance(item, Slot):
            yield item
        elif isinstance(item, Group):
            for option in item.options:
                yield from slots_of(option)


def plainest(phrase: Phrase, filled: frozenset[str] = frozenset()) -> Iterator[Literal | Slot]:
    """The phrase as it is read back: the first of each choice, and no option but those that hold a filled slot."""
    for item in phrase:
        if not isinstance(item, Group):
            yield item
            continue
        holding = [option for option in item.options if any(slot.name in filled for slot in slots_of(option))]
        if holding or not item.optional:
            yield from plainest((holding or item.options)[0], filled)


def _word_of(item: Literal | Slot | Group | None) -> str:
    return item.written if isinstance(item, Literal) else ""


def with_persons(phrase: Phrase, after: str = "") -> Phrase:
    """Each "your" or "their", and each half of a "(you|they)", as a slot: it must agree with the verb's subject."""

    def marked(item: Literal | Slot | Group, following: str) -> Literal | Slot | Group:
        if _word_of(item) in ("your", "their") and following != "opponent":
            return Slot(OWN, f"{OWN}_{_word_of(item)}")
        if not isinstance(item, Group):
            return item
        words = [_word_of(option[0]) if len(option) == 1 else "" for option in item.options]
        if words in (["you", "they"], ["you", "them"]):
            return Group(tuple((Slot(OWN, f"{OWN}_{word}"),) for word in words), item.optional)
        return Group(tuple(with_persons(option, following) for option in item.options), item.optional)

    return tuple(map(marked, phrase, [*map(_word_of, phrase[1:]), after]))
