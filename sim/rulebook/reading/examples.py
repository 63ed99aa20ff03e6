"""Read the examples of a rules file: given this table, after these moves, expect that."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...engine.language.tokens import Token
from ...engine.language.tree import Node, Refusal
from ..document import Line, Section
from .abilities import Abilities
from .cards import require_all_on_top
from .passages import Passages, the_one

_OPENING = re.compile(r"\s*(?:(?P<given>given)|(?P<moves>moves?)|(?P<expect>expect))\b\s*[:,]?", re.IGNORECASE)


def read_examples(passages: Passages, section: Section) -> Iterator[Node]:
    examples: list[tuple[Token, dict[str, list[Any]]]] = []
    for line in section.lines:
        try:
            if not (found := _OPENING.match(line.text)) or not (part := found.lastgroup):
                message = 'Each line of an example starts with "Given", "Moves" or "Expect". Start a remark with >.'
                raise Refusal(None, message)
            if not examples or ("expect" in examples[-1][1] and part != "expect"):
                examples.append((Token("", line.start, line.start), {}))
            rest = replace(line, text=" " * found.end() + line.text[found.end() :])
            examples[-1][1].setdefault(part, []).extend(
                _read(passages, part, [rest] if rest.text.strip() else line.block)
            )
        except Refusal as refusal:
            passages.refuse(refusal, line.start)
    for at, parts in examples:
        if "expect" not in parts:
            passages.refuse(Refusal(at, 'This example needs a line that starts with "Expect".'), at.start)
        yield Node("example", at, **{name: tuple(parts.get(name, ())) for name in _OPENING.groupindex})


def _read(passages: Passages, part: str, lines: list[Line]) -> list[Any]:
    if part == "moves":
        return [move for line in lines for text in line.text.split(";") if (move := text.strip(" ."))]
    checker = Abilities(passages.vocabulary, {})
    sentences = [one for its in passages.block(lines, "sentence" if part == "given" else "test").lines for one in its]
    if part == "expect":
        return [the_one(sentence.parses, checker.condition, sentence.first) for sentence in sentences]
    steps = checker.passage(sentences)
    require_all_on_top([Node("steps", steps=tuple(steps))])
    return steps
