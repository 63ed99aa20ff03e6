"""Parse the lines of a rules file. A line's list stands in its last sentence as one word."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...engine.language.reading import MAX_CHARACTERS, parsed, problem_of
from ...engine.language.suggestions import nearest
from ...engine.language.tokens import Token
from ...engine.language.tree import Misparse, Node, Refusal
from ...engine.schema.errors import InputError, Problem
from ..document import Document, Line
from .flow import Block, Sentence
from .phrases import BLOCK
from .vocabulary import RuleWords

_MAX_PROBLEMS = 20


class Passages:
    def __init__(self, document: Document, vocabulary: RuleWords) -> None:
        self.document, self.vocabulary = document, vocabulary
        self.problems: list[Problem] = []

    def refuse(self, refusal: Refusal, position: int) -> None:
        at = refusal.at if isinstance(refusal.at, Token) else Token("", position, position)
        problem = problem_of(refusal, self.document.text)
        place = f'at "{problem.word}": ' if problem.word else ""
        advice = " or ".join(f'"{one}"' for one in refusal.suggestions)
        message = f"{place}{refusal.message}{f' Nearest that can be read: {advice}' if advice else ''}"
        found = self.document.problem(at.start, message)
        self.problems.append(replace(found, text=f"{found.text}\n  {self.document.source(found.line or 1)[:300]}"))
        if len(self.problems) == _MAX_PROBLEMS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.problems:
            raise InputError(*sorted(self.problems, key=lambda problem: problem.line or 0))

    def block(self, lines: Sequence[Line], start: str = "sentence") -> Block:
        return Block([sentences for line in lines if (sentences := self.sentences(line, start))])

    def sentences(self, line: Line, start: str = "sentence") -> list[Sentence]:
        try:
            return [one for one in self._sentences(line, start) if one]
        except Refusal as refusal:
            if isinstance(refusal.at, Token):
                refusal.at = _shifted(refusal.at, line.start)
            self.refuse(refusal, line.start)
            return []

    def _sentences(self, line: Line, start: str) -> list[Sentence | None]:
        if len(line.text.strip()) > MAX_CHARACTERS:
            raise Refusal(None, f"A line can have at most {MAX_CHARACTERS:,} characters.")
        cut = self.vocabulary.cut(line.text.rstrip(" ;,")).sentences
        tokens = [[_shifted(token, line.start) for token in sentence] for sentence in cut]
        if line.block and tokens:
            tokens[-1].append(replace(tokens[-1][-1], word=BLOCK, value=BLOCK))
        elif tokens and tokens[-1][-1].word == ":":
            raise Refusal(cut[-1][-1], 'A list must follow this colon. Start each of its lines with "- ".')
        block = self.block(line.block)
        return [self._sentence(line, one, block, one is tokens[0], start) for one in tokens]

    def _sentence(self, line: Line, tokens: list[Token], block: Block, opens: bool, start: str) -> Sentence | None:
        def with_the_list(node: Node) -> Node:
            return Node("block", node.at, block=block) if node.op == "hole" and node["name"] == BLOCK else node

        try:
            trees = parsed(self.vocabulary, tokens, start)
        except Refusal as refusal:
            if refusal.at in tokens and not line.block and start == "sentence":
                text = " " * line.start + line.text
                found = nearest(self.vocabulary, text, tokens, refusal.at, self._is_parsed)
                refusal.suggestions = tuple(one for one in found if "*" not in one)  # in rules, it is seldom flavour
            self.refuse(refusal, line.start)
            return None
        return Sentence([tree.rebuilt(with_the_list) for tree in trees], tokens[0], opens)

    def _is_parsed(self, sentence: str) -> bool:
        try:
            (tokens,) = self.vocabulary.cut(sentence).sentences
            return bool(self.vocabulary.grammar.parse(tokens))
        except (Refusal, ValueError):
            return False


def _shifted(token: Token, by: int) -> Token:
    return replace(token, start=token.start + by, end=token.end + by)


def the_one(trees: Sequence[Node], check: Callable[[Node], Node], at: Token) -> Node:
    """What the parses of a test or a description mean, if that is just one thing."""
    meanings, refusals = set[Node](), []
    for tree in trees:
        try:
            meanings.add(check(tree))
        except Refusal as refusal:
            refusals.append(refusal)
    if len(meanings) > 1:
        raise Refusal(at, "This can be read in more than one way.")
    if not meanings:
        raise max(refusals, key=lambda one: not isinstance(one, Misparse))
    meaning = meanings.pop()
    return Node(meaning.op, at, **meaning.parts)
