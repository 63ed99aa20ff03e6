"""Read a text: understand each sentence whole and in one way, or say where that fails."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

from ..schema.errors import InputError
from .assembler import BLANK, Code
from .cards import LASTING
from .clauses import in_order
from .machine import MAX_INSTRUCTIONS
from .suggestions import nearest
from .tokens import COLUMN, DIE, NUMBER, Token, numbers_in, stem
from .tree import Misparse, Node, Refusal
from .words import Event, Quantity, Verb

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

MAX_CHARACTERS = 2000
MAX_WORDS = 200  # in a sentence
_MAX_PROBLEMS, _MAX_TELLINGS = 5, 12
_NAMES_A_PLAYER = ("opponent", "player", "rival", "leader", "everyone", "anyone", "someone", "whoever")
_EFFECTS = ("verb", "modifier", "forbid", "cancel", "nothing")
_STOPS = re.compile("[.!…]*")


@dataclass(frozen=True)
class Problem:
    position: int  # of the word's first character, from 0
    word: str  # empty if no one word is at fault
    message: str
    suggestions: tuple[str, ...] = ()
    sentence: tuple[int, int] = (0, 0)  # the characters that one of those would take the place of

    def __str__(self) -> str:
        place = f'at "{self.word}" (character {self.position + 1}): ' if self.word else ""
        advice = (
            " Nearest that can be read: " + " or ".join(f'"{one}"' for one in self.suggestions)
            if self.suggestions
            else ""
        )
        return place + self.message + advice


@dataclass(frozen=True)
class Number:
    value: int
    start: int
    end: int


@dataclass(frozen=True)
class Reading:
    text: str
    numbers: tuple[Number, ...]
    problems: tuple[Problem, ...] = ()
    program: Node | None = None
    read_back: str | None = None
    code: Code | None = field(default=None, repr=False)
    unheard: Code | None = field(default=None, repr=False)  # for a deck in which no card waits for its words

    def with_number(self, index: int, value: int) -> str:
        """The text with one of its numbers, counted from 0, changed."""
        number = self.numbers[index]
        return f"{self.text[: number.start]}{value}{self.text[number.end :]}"

    @property
    def spelt_out(self) -> Node | None:
        """The program with a designer's own words replaced by their steps."""

        def plain(node: Node) -> Node:
            return node["body"] if node.op == "word" else in_order(node["steps"]) if node.op == "steps" else node

        return self.program and self.program.rebuilt(plain)

    @property
    def uses(self) -> list[Event]:
        """The designer's own words that it uses, which another card may have among its `events`."""
        return self._words("word")

    def _words(self, *ops: str) -> list[Any]:
        nodes = self.program.walk() if self.program else ()
        return list(dict.fromkeys(node["word"] for node in nodes if node.op in ops))

    @property
    def verbs(self) -> list[Verb]:
        return self._words("verb")

    @property
    def events(self) -> list[Event]:
        """Those that it answers, waits for or forbids."""
        return self._words("event", "forbid")

    @property
    def answers(self) -> list[Event]:
        return [event["word"] for event in self.program["answers"]] if self.program else []

    def goes_on_after(self, verb: Verb) -> bool:
        """Whether a "then" puts another verb after this one, which matters if this one takes turns to play out."""
        nodes = list(self.program.walk()) if self.program else []
        if any(node.op == "trigger" for node in nodes):
            return False
        steps = [node for node in nodes if node.op == "verb" and node.at]
        between = (self.text[one.at.end : later.at.start] for one, later in pairwise(steps) if one["word"] == verb)
        return any(re.search(r"\b(then|after)", words, re.IGNORECASE) for words in between)

    @property
    def lasts(self) -> bool:
        return bool(self._words(*LASTING))

    @property
    def remarks(self) -> frozenset[str]:
        return frozenset(self.program["remarks"] if self.program else ())


def problem_of(refusal: Refusal, text: str) -> Problem:
    at = refusal.at if isinstance(refusal.at, Token) else Token("", 0, 0)
    return Problem(at.start, text[at.start : at.end], refusal.message, refusal.suggestions)


def parsed(vocabulary: "Vocabulary", tokens: Sequence[Token], start: str = "sentence") -> list[Node]:
    """Every way to parse a sentence, with its own tokens and numbers in place."""

    def placed(node: Node) -> Node:
        if isinstance(node.at, Token):  # inside a designer's word
            return node
        if node.op not in ("written", "hole"):
            return Node(node.op, tokens[node.at] if isinstance(node.at, int) else tokens[0], **node.parts)
        token = tokens[node.at]
        if node.op == "hole" or token.word == COLUMN:
            return Node("hole" if node.op == "hole" else "column", token, name=token.value)
        return (
            Node("die", token, sides=token.value)
            if token.word == DIE or node["sided"]
            else Node("number", replace(token, word=_OWN), value=token.value)
        )

    if len(tokens) > MAX_WORDS:
        raise Refusal(tokens[MAX_WORDS], f"A sentence can have at most {MAX_WORDS} words and marks.")
    tokens = _with_names(vocabulary, tokens)
    trees = vocabulary.grammar.parse(tokens, start)
    if not trees:
        index = vocabulary.grammar.first_misfit(tokens, start)
        if index == len(tokens):
            raise _NotParsed(tokens[-1], "The sentence ends before it is complete.")
        known = tokens[index].word in vocabulary.grammar.words
        raise _NotParsed(tokens[index], "This word is not understood here." if known else "This word is not known.")
    # A designer's own word wins over one of the game's.
    own = [sum(map(_is_a_designers, tree.walk())) if vocabulary.definitions else 0 for tree in trees]
    return [tree.rebuilt(placed) for tree, words in zip(trees, own, strict=True) if words == max(own)]


def _is_a_designers(node: Node) -> bool:
    return isinstance(node["word"], Event) and node["word"].which is not None


def _with_names(vocabulary: "Vocabulary", tokens: Sequence[Token]) -> list[Token]:
    """Where a board has a space called D4, that is a die only in "a d4" and "roll d4"."""
    words = ["", *(token.word for token in tokens)]
    return [
        replace(token, word=f"d{token.value}")
        if token.word == DIE
        and f"d{token.value}" in vocabulary.grammar.words
        and before not in ("a", "one", "roll", "throw")
        else token
        for before, token in zip(words, tokens, strict=False)
    ]


_OWN = "#written"  # marks the token of a number that is the text's own, and no idiom's


class _NotParsed(Refusal):
    pass


class _Reader:
    def __init__(self, vocabulary: "Vocabulary", text: str, held: bool, columns: Mapping[str, Any]) -> None:
        self.vocabulary, self.text, self.held, self.columns = vocabulary, text, held, columns
        self.sentences: list[Node] = []
        self.stories: list[Sequence[Token]] = []

    def program(self, *more: Node) -> Node:
        return self.vocabulary.program_of([*self.sentences, *more], self.held, self.columns)

    def understand(self, tokens: Sequence[Token], following: Sequence[Token] = ()) -> Node:
        """The one parse of a sentence that makes sense after those before it, and with "Lasts 2 turns" after it."""
        says_how_long = any(token.word == "last" for token in following[:3]) and len(following) <= MAX_WORDS
        after = parsed(self.vocabulary, following) if says_how_long and self._parses(following) else []
        lasts = [tree for tree in after if tree.op == "lasts"][:1]
        meanings: dict[Node, Node] = {}
        refusals = []
        trees = parsed(self.vocabulary, tokens)
        reminders = {tree: sum(node.op == "reminder" for node in tree.walk()) for tree in trees}
        for tree in sorted(trees, key=reminders.__getitem__):
            # Words that make sense as a rule are one, and no reminder.
            if meanings and reminders[tree] > reminders[next(iter(meanings.values()))]:
                break
            try:
                meanings.setdefault(self.program(tree, *lasts), tree)
            except Refusal as refusal:
                refusal.at = refusal.at or tokens[0]
                refusals.append(refusal)
        if len(meanings) > 1:
            ways = sorted(self.vocabulary.wording.card(self.vocabulary.finished(one, tokens[0])) for one in meanings)
            raise Refusal(tokens[0], "This sentence can be read in more than one way.", *ways[:3])
        if not meanings:
            raise max(refusals, key=lambda one: (not isinstance(one, Misparse), one.at.start, one.message))
        return next(iter(meanings.values()))

    def rule_in(self, tokens: Sequence[Token], opening: bool) -> Sequence[Token]:
        """A sentence without its story, if it has one and cannot be parsed with it."""
        stories = self.vocabulary.stories
        if stories is None or len(tokens) > MAX_WORDS or self._parses(tokens):
            return tokens
        for whole in islice(chain(self._with_a_noun(tokens), self._with_the(tokens)), _MAX_TELLINGS):
            if self._parses(whole):
                return whole
        end = "?" if tokens[-1].word == "?" else self.text[tokens[-1].end :].lstrip(" ")[:1].strip() or "."
        for telling in islice(stories.tellings(tokens, end, opening), _MAX_TELLINGS):
            if not telling.rule or self._parses(telling.rule):
                self.stories += telling.stories
                return telling.rule
        return tokens

    def _with_a_noun(self, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
        """After "gain 2 coins", a bare "gain 5" is of coins too. Cards differ, so "discard 1" may be one of those."""
        stocks = {word.name for word in self.vocabulary.words if isinstance(word, Quantity) and word.change}
        nouns = {stem(name)[0] for name in stocks}
        before = [token for one in self.vocabulary.cut(self.text).sentences for token in one]
        for place, token in enumerate(tokens):
            named = {one.word for one in before if one.start < token.start} & nouns
            if token.word == NUMBER and len(named) == 1:
                after = place + 1 + any(one.word == "more" for one in tokens[place + 1 : place + 2])
                yield [*tokens[:after], replace(tokens[after - 1], word=min(named), value=None), *tokens[after:]]

    def _with_the(self, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
        """Cards save space, as in "Set color die to red"."""
        grammar = self.vocabulary.grammar
        if grammar.words.issuperset(token.word for token in tokens):
            misfit = min(grammar.first_misfit(tokens), len(tokens) - 1)
            for place in range(misfit, max(misfit - 3, -1), -1):
                yield [
                    *tokens[:place],
                    replace(tokens[place], word="the", inflected=False, value=None),
                    *tokens[place:],
                ]

    def _parses(self, tokens: Sequence[Token]) -> bool:
        return bool(self.vocabulary.grammar.parse(_with_names(self.vocabulary, tokens)))

    def check_stories(self, program: Node, rules: Sequence[Token]) -> None:
        """Leaving them out must not leave a blank card, or a pronoun that meant somebody in them."""
        if not self.stories:
            return
        if not any(node.op in _EFFECTS for tree in (program["body"], *self.sentences) for node in tree.walk()):
            raise Refusal(self.stories[0][0], 'This is no rule that is known. For a blank, add "Nothing happens."')
        told = [token for story in self.stories for token in story]
        for token in sorted([*told, *rules], key=lambda one: one.start):
            if token.word in _NAMES_A_PLAYER:
                return
            if token.word in ("they", "them", "their") and token not in told and token.start > told[0].start:
                raise Refusal(token, "This could mean somebody in the story before it. Say which player.")

    def flavour(self) -> list[str]:
        """Each story as it was written."""
        ends = (_STOPS.match(self.text, story[-1].end) for story in self.stories)
        return [self.text[story[0].start : end.end()] for story, end in zip(self.stories, ends, strict=True) if end]

    def is_understood(self, sentence: str) -> bool:
        try:
            (tokens,) = self.vocabulary.cut(sentence).sentences
            return bool(self._parses(tokens) and self.understand(tokens))
        except (Refusal, ValueError):
            return False

    def problem(self, refusal: Refusal, tokens: Sequence[Token]) -> Problem:
        problem = problem_of(refusal, self.text)
        if not isinstance(refusal, _NotParsed):
            return problem
        suggestions = nearest(self.vocabulary, self.text, tokens, refusal.at, self.is_understood)
        stop = _STOPS.match(self.text, tokens[-1].end)
        message = f"{problem.message} Put what is only flavour between *asterisks*."
        sentence = tokens[0].start, stop.end() if stop else tokens[-1].end
        return replace(problem, message=message, suggestions=suggestions, sentence=sentence)


def read(vocabulary: "Vocabulary", text: str, held: bool, columns: Sequence[tuple[str, Any]]) -> Reading:
    if len(text) > MAX_CHARACTERS:
        message = f"The text has {len(text):,} characters, but the most is {MAX_CHARACTERS:,}."
        return Reading(text, (), (Problem(MAX_CHARACTERS, "", message),))
    try:
        return _read(_Reader(vocabulary, text, held, dict(columns)))
    except Refusal as refusal:
        problem = problem_of(refusal, text)
    except RecursionError:
        problem = Problem(0, "", "This is nested more than 8 levels deep.")
    return _unread(text, [problem])


def _unread(text: str, problems: Sequence[Problem]) -> Reading:
    numbers = (Number(int(token.value or 0), token.start, token.end) for token in numbers_in(text))
    return Reading(text, tuple(numbers), tuple(problems))


def _read(reader: _Reader) -> Reading:
    text, vocabulary = reader.text, reader.vocabulary
    passage, problems = vocabulary.cut(text), list[Problem]()
    if passage.flavour and not passage.sentences and "*" not in text:
        raise Refusal(None, 'This is only a cry. If it does nothing, add "Nothing happens."')
    rules: list[Token] = []
    for sentence, following in pairwise([*passage.sentences, []]):
        tokens: Sequence[Token] = sentence
        try:
            if not (tokens := reader.rule_in(tokens, opening=not rules)):
                continue
            rules += tokens
            # After a sentence that is not understood, what the next refers to cannot be known.
            if problems:
                parsed(vocabulary, tokens)
            else:
                reader.sentences.append(reader.understand(tokens, following))
        except Refusal as refusal:
            problems.append(reader.problem(refusal, tokens))
        if len(problems) == _MAX_PROBLEMS:
            break
    if problems:
        return _unread(text, problems)
    program = vocabulary.finished(reader.program(), passage.sentences[-1][-1] if passage.sentences else None)
    reader.check_stories(program, rules)
    if (
        program["answers"]
        and program["body"]["steps"] == ()
        and len(reader.sentences) == 1
        and not reader.sentences[0]["body"]
    ):
        raise Refusal(passage.sentences[-1][-1], "This says when the card is played, but not what it does.")
    written = {
        node.at for tree in reader.sentences for node in tree.walk() if node.op == "number" and node.at.word == _OWN
    }
    numbers = tuple(Number(token.value, token.start, token.end) for token in sorted(written, key=lambda one: one.start))
    flavour = " ".join(sorted([*passage.flavour, *reader.flavour()], key=text.find))
    read_back = vocabulary.wording.card(program) + (f" *Not played: {flavour}*" if flavour else "")
    reading = Reading(text, numbers, (), program, read_back, vocabulary.assemble(program))
    plain = reading.spelt_out if vocabulary.definitions and reading.uses else None
    return replace(reading, unheard=vocabulary.assemble(plain)) if plain else reading


def _codes(readings: Sequence[Reading | None]) -> list[Code]:
    """A designer's word that no card waits for is not announced."""
    worded = any(reading and reading.unheard for reading in readings)
    heard = {event for reading in readings if reading and worded for event in reading.events}
    return [
        reading.unheard
        if reading and reading.unheard and heard.isdisjoint(reading.uses)
        else (reading and reading.code) or BLANK
        for reading in readings
    ]


def load(programs: Any, readings: Sequence[Reading | None], keys: Sequence[int]) -> None:
    """In `prepare`: write each row's program into a design. A row with no reading, or an unread one, does nothing."""
    placed: dict[Code, int] = {}
    end = 0
    codes = _codes(readings)
    prompts = b"\0".join(code.prompts.encode() for code in codes)[: programs.prompts.nbytes]
    programs.prompts.view("B")[: len(prompts)] = list(prompts)
    for row, code in enumerate(codes):
        if code not in placed:
            placed[code], end = end, end + len(code.table)
            if end > MAX_INSTRUCTIONS:
                raise InputError(
                    "The cards' texts are too long, taken together. Shorten them, or use fewer kinds of card."
                )
            programs.code[placed[code] : end] = code.table
        start = placed[code]
        programs.entry[row], programs.usable[row], programs.answer[row] = (
            start,
            start + code.usable,
            start + code.answer,
        )
        programs.frame[row], programs.answers[row], programs.key[row] = code.frame, code.answers, keys[row]
