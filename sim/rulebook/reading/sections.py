"""Read a rules file section by section, and see that together they make a game."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...engine.language.clauses import NOTHING, in_order
from ...engine.language.tokens import Token
from ...engine.language.tree import YOU, Node, Refusal
from ...engine.schema.errors import InputError, did_you_mean
from ..document import Document, Section, all_lines
from ..parts import PLAYER, is_parts
from .abilities import Abilities, is_standing
from .cards import OF_THE_RULES, require_all_on_top, steps_of
from .examples import read_examples
from .flow import Sentence
from .lexicon import KNOCK_OUT, phrase_of
from .passages import Passages
from .table import for_the_table
from .things import cards_in
from .vocabulary import RuleWords

_HEADINGS = {
    "setup": "set ?up|setting up|preparation",
    "turn": "(a |your |on your |each |taking a |player )?turns?",
    "round": "(a |each )?rounds?",
    "end": "end(ing)?( of)?( the)?( game)?|game end|winning|how to win|final scoring",
    "always": "always|(other |special |general )?rules",
    "words": "words|keywords",
    "examples": "examples?",
}
_NOT_PLAYED = ("parts", "words", "examples")


def _name_of(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+", heading.lower())).removeprefix("the ")
    if is_parts(heading):
        return "parts"
    known = (name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, words))
    return next(known, re.sub(r" (phase|step)$", "", words))


def outline(document: Document) -> list[tuple[str, str, Section]]:
    """Each section's name, and that of the one that it stands under. Those under Examples are Examples too."""
    found, above = [], list[tuple[int, str]]()
    for section in document.sections:
        above = [one for one in above if one[0] < section.level and one[1] != "parts"]
        parent = above[-1][1] if above else ""
        name = parent if parent in _NOT_PLAYED else _name_of(section.name)
        found.append((name, parent, section))
        above.append((section.level, name))
    return found


def phases_of(document: Document) -> list[str]:
    names = (name for name, _, _ in outline(document) if name not in (*_NOT_PLAYED, "setup", "end", "always"))
    return [name for name in dict.fromkeys(names) if phrase_of(name)]


def with_words(document: Document, vocabulary: RuleWords) -> RuleWords:
    problems = []
    for line in (line for name, _, section in outline(document) if name == "words" for line in section.lines):
        text = " ".join([line.text, *(f"{one.text.rstrip(' .')}." for one in all_lines(line.block))])
        try:
            extended = vocabulary.with_words([text.strip()])
            assert isinstance(extended, RuleWords)
            vocabulary = extended
        except InputError as error:
            problems.append(document.problem(line.start, str(error).removeprefix("words: ")))
    if problems:
        raise InputError(*problems)
    return vocabulary


def read_rules(document: Document, vocabulary: RuleWords) -> Node:
    return _Reader(document, vocabulary).rules()


def _at(section: Section) -> Token:
    return Token("", section.start, section.start)


class _Reader(Passages):
    def __init__(self, document: Document, vocabulary: RuleWords) -> None:
        super().__init__(document, vocabulary)
        self.glossary = vocabulary.glossary
        self.steps: dict[str, list[Node]] = {}
        self.headings: dict[str, Section] = {}
        self.general: list[Node] = []  # what holds all through the game, wherever it is said
        self.personal = {"turn"}

    def rules(self) -> Node:
        self._require_columns()
        sections = outline(self.document)
        blocks = [(name, one, self.block(one.lines)) for name, _, one in sections if name not in _NOT_PLAYED]
        examples = [one for name, _, its in sections if name == "examples" for one in read_examples(self, its)]
        self.raise_any()
        for name, section, block in blocks:
            self._read(name, section, [sentence for line in block.lines for sentence in line])
        self.raise_any()
        self._play_subsections(sections)
        self._bring_in_the_cards()
        self.raise_any()
        try:
            rules = self._put_together(examples)
            self._require_a_game(rules)
        except Refusal as refusal:
            self.refuse(refusal, 0)
        self.raise_any()
        return rules

    def _require_columns(self) -> None:
        known = [*self.glossary.columns, *self.glossary.traits]
        for column, start in self.glossary.parts.columns.items():
            if column not in known:
                self.refuse(Refusal(None, f'The sheet has no column "{column}".{did_you_mean(column, known)}'), start)

    def _read(self, name: str, section: Section, sentences: Sequence[Sentence]) -> None:
        self.headings.setdefault(name, section)
        try:
            runs = Abilities(self.vocabulary, {}).passage(sentences)
            steps = [step for run in runs for step in steps_of(run)]
            require_all_on_top(steps)
        except Refusal as refusal:
            self.refuse(refusal, section.start)
            return
        for step in steps:
            if step["where"] or any(node.op == "this" for node in step.walk()):
                self.refuse(Refusal(step.at, 'There is no "this card" in the rules. Put this on the card.'), 0)
            elif is_standing(step) or (step.op in OF_THE_RULES and step.op not in ("finally", "turn_starts")):
                self.general.append(step)
            elif name == "always":
                self.refuse(Refusal(step.at, 'It is not clear when this happens. Start with "Whenever".'), 0)
            else:
                self.steps.setdefault(name, []).append(step)

    def _bring_in_the_cards(self) -> None:
        """In a setup that brings in none, "all the cards" are those of the sheet."""
        if any(node.op == "bring_in" for steps in self.steps.values() for step in steps for node in step.walk()):
            return
        setup = self.steps.get("setup", [])
        for index, step in enumerate(setup):
            if step.op == "gather":
                parts = {"to": step["zone"], "shuffled": step["shuffled"], "things": cards_in(None)}
                setup[index] = Node("bring_in", step.at, who=YOU, column="count", **parts)
                return
        message = 'No cards come into the game. Under Setup, write "Shuffle all the cards into the deck."'
        self.refuse(Refusal(None, message), self.headings["setup"].start if "setup" in self.headings else 0)

    def _calls(self, steps: Sequence[Node]) -> set[str]:
        nodes = [node for step in steps for node in step.walk()]
        turns = any(node.op == "take_turns" and not node["body"] for node in nodes)
        return {node["name"] for node in nodes if node.op == "phase"} | ({"turn"} if turns else set())

    def _play_subsections(self, sections: Sequence[tuple[str, str, Section]]) -> None:
        """Those that no sentence names are played in their order, after the section that they stand under."""
        called = self._calls([*self.general, *(step for steps in self.steps.values() for step in steps)])
        for name, parent, section in sections:
            if name in (*_HEADINGS, "parts", *called) or (name not in self.steps and not parent):
                continue
            if name == "scoring" and not parent:
                self.steps.setdefault("end", []).extend(self.steps.pop(name))
            elif parent and parent != "always" and name in self.glossary.phases:
                self.steps.setdefault(parent, []).append(Node("phase", _at(section), name=name, who=YOU))
            else:
                hint = did_you_mean(name, ("Parts", "Setup", "Turn", "Round", "End", "Words", "Examples"))
                message = (
                    f'Nothing plays this section.{hint} To play it, write "Play the {name} phase." where it comes.'
                )
                self.refuse(Refusal(None, f"{message} Start each line of a remark with >."), section.start)
            called.add(name)
        if "round" in self.headings and "turn" in self.headings and "turn" not in called:
            message = 'Nobody takes this turn. Under Round, write "Players take turns until ...".'
            self.refuse(Refusal(None, message), self.headings["turn"].start)

    def _put_together(self, examples: Sequence[Node]) -> Node:
        phases: dict[str, Node] = {}

        def settle(name: str, path: tuple[str, ...]) -> None:
            """After those that it plays, since it is a player's if one of them is."""
            if name in path:
                raise Refusal(_at(self.headings[name]), 'This section plays itself. Write "Repeat" with a list.')
            if name not in phases:
                for called in sorted(self._calls(self.steps.get(name, ()))):
                    settle(called, (*path, name))
                phases[name] = self._section(name, phases)

        for name in ("setup", "end", *self.glossary.phases):
            settle(name, ())
        general = [
            for_the_table(step, self.personal) if step.op == "ending" and step["moment"] != "turn" else step
            for step in self.general
        ]
        for step in general:
            if step.op == "ranking" and step is not next(one for one in general if one.op == "ranking"):
                raise Refusal(step.at, 'Who wins has been said already. For a tie, write "Ties go to ...".')
        return Node("rules", phases=tuple(phases.values()), general=tuple(general), examples=tuple(examples))

    def _section(self, name: str, phases: dict[str, Node]) -> Node:
        steps = self.steps.get(name, [])
        if name != "turn":
            try:
                steps = [for_the_table(step, self.personal) for step in steps]
            except Refusal:
                if name in _HEADINGS:
                    raise
                self.personal.add(name)
        marked = [index for index, step in enumerate(steps) if step.op == "turn_starts"]
        if marked and (name != "turn" or len(marked) > 1):
            raise Refusal(steps[marked[-1]].at, "This can be said once, under Turn.")
        opening = marked[0] if marked else next((i for i, step in enumerate(steps) if not step["opens"]), len(steps))
        opening = opening if name == "turn" else 0
        closes = (
            index
            for index, step in enumerate(steps)
            if step.op == "finally" or (name == "turn" and index >= opening and self._cleans_up(step, phases))
        )
        closing = next(closes, len(steps))
        steps = [
            step["body"] if step.op == "finally" else NOTHING if step.op == "turn_starts" else step for step in steps
        ]
        parts = {"opening": steps[:opening], "body": steps[opening:closing], "closing": steps[closing:]}
        at = _at(self.headings[name]) if name in self.headings else None
        return Node("section", at, name=name, **{part: in_order(its) for part, its in parts.items()})

    def _cleans_up(self, step: Node, phases: dict[str, Node]) -> bool:
        """Discarding what was played is a turn's clean-up, and so is discarding the hand together with that."""
        if step.op == "phase":
            return any(self._cleans_up(one, phases) for one in steps_of(phases[step["name"]]["body"])[:2])
        if step.op != "move" or step["verb"] != "discard" or step["cards"]["how"] != "all":
            return False
        where, area = step["cards"]["things"]["where"], self.glossary.play_area
        turn = [*self.steps.get("turn", ()), *(one for its in phases.values() for one in steps_of(its["body"]))]
        following = next((later for one, later in pairwise(turn) if one is step), None)
        if where["part"] is self.glossary.parts.zone("hand", owner=PLAYER) and following:
            return self._cleans_up(following, phases)
        return area is not None and where["part"] is area and where["whose"] == YOU

    def _require_a_game(self, rules: Node) -> None:
        if not {"turn", "round"} & self.headings.keys():
            raise Refusal(None, 'The rules need a section "## Turn" or "## Round" that says what players do.')
        nodes = list(rules.but(examples=None).walk())
        ops = {node.op for node in nodes}
        last = len(self.document.text.rstrip())
        at = _at(self.headings["end"]) if "end" in self.headings else Token("", last, last)
        is_fought_out = "last_standing" in ops or any(node["word"] == KNOCK_OUT for node in nodes)
        if not (ops & {"end_game", "last_round", "win", "all_lose"} or is_fought_out):
            raise Refusal(at, 'Nothing ends the game. Under End, write "The game ends after a turn if ...".')
        is_judged = "ranking" in ops or any(
            node.op in ("win", "all_lose") for step in self.steps.get("end", ()) for node in step.walk()
        )
        if ops & {"end_game", "last_round"} and not is_judged:
            raise Refusal(at, 'The game ends, but nobody wins. Under End, write who does, as in "Most points wins."')
        if "tie_break" in ops and "ranking" not in ops:
            raise Refusal(at, 'Say first who wins, as in "Most points wins."')
