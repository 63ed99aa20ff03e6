"""How a designer sees that we play their game: its examples, what is never reached, and why a game was stopped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..engine.kernel import Mode
from ..engine.language.machine import NONE, looping_cards
from ..engine.language.tree import Node
from ..engine.loop.job import UNFINISHED
from ..engine.rules.game import Inputs, Labels, Player
from ..engine.schema.errors import Problem
from ..engine.schema.params import key_of
from ..engine.schema.sheets import Table
from ..engine.simulator import Simulator
from ..engine.stepper import Stepper
from .book import EXAMPLE, TRACES, Book
from .document import all_lines
from .playing.rules import consult
from .playing.state import THE_RULES
from .read_back import read_back

_MOST_LISTED = 12
_UNFINISHED_EXAMINED = 5


@dataclass(frozen=True)
class Examination:
    passed: list[str]
    problems: list[Problem]
    unreached: list[Problem]


def _with(simulator: Simulator, values: dict[str, Any], lineup: list[Player] | None = None) -> Simulator:
    inputs = replace(simulator.inputs, values={**simulator.inputs.values, **values})
    return Simulator(simulator.game, inputs, lineup or simulator.lineup)


def _words(move: str) -> list[str]:
    return re.findall(r"-?\w+", move.lower())


class Rulebook:
    def __init__(self, book: Book) -> None:
        self._book, self._document = book, book.document

    def read_back(self, inputs: Inputs) -> list[tuple[int, str]]:
        return read_back(self._book, inputs)

    def names(self, card: str) -> bool:
        sections = (one for one in self._document.sections if not one.name.lower().startswith("example"))
        text = " ".join(line.text for section in sections for line in all_lines(section.lines))
        # Only as it is written, or a card called Deck would be named by any rules.
        return bool(re.search(rf"(?<![\w{{]){re.escape(card)}(e?s)?(?![\w}}])", text))

    def require_readable(self, table: Table) -> None:
        self._book.require_readable(table)

    def _at_line(self, line: int, message: str) -> Problem:
        file = self._document.file
        return Problem(f"{file}, line {line}: {message}\n  {self._document.source(line)[:300]}", file=file, line=line)

    def _at(self, node: Node, message: str) -> Problem:
        return self._at_line(self._document.line_of(node.at.start), message)

    def why_unfinished(self, state: Any, design: Any, labels: Labels) -> Problem | None:
        if state.stuck:
            message = (
                'This can leave a player with no move. Add "if able", or say what happens then: "If you can\'t, ...".'
            )
            return self._at_line(int(state.stuck), message)
        if cards := [labels["cards"][row] for row in looping_cards(state) if row != THE_RULES]:
            return Problem(f"These cards set each other off without end: {', '.join(cards)}.")
        if state._round_number < state._max_rounds and state.loop:
            return self._at_line(int(state.loop), "This was repeated until the game was stopped, at max_turn_steps.")
        if design.ending_line:
            return self._at_line(int(design.ending_line), "The game was stopped at max_rounds, before this ended it.")
        return None

    def run_examples(self, simulator: Simulator) -> list[Problem]:
        examples = enumerate(self._book.rules(simulator.inputs)["examples"])
        return [problem for number, example in examples for problem in self._run(simulator, number, example)]

    def examine(self, simulator: Simulator, games: int, mode: Mode) -> Examination:
        examples = self._book.rules(simulator.inputs)["examples"]
        problems = self.run_examples(simulator)
        at_random = [Player("random", "random")] * simulator.players
        lineups = (
            [at_random] if any(player.search for player in simulator.lineup) else [list(simulator.lineup), at_random]
        )
        tables = [_with(simulator, {TRACES: True}, lineup) for lineup in lineups]
        traced = self._book.linked(tables[0].inputs).tables.traced or {}
        reached = np.zeros(len(traced), bool)
        for table in tables:
            for number in np.flatnonzero(table.play(0, games, mode).rows[:, UNFINISHED])[:_UNFINISHED_EXAMINED]:
                state = table.last_state(int(number), mode)
                if state.stuck and (why := self.why_unfinished(state, table.design, table.labels)):
                    problems.append(why)
            reached |= np.array(table.last_state(0, mode, games).reached[: len(traced)], bool)
        passed = [f"{len(examples)} example{'s' * (len(examples) != 1)} of the rules held."] * bool(examples)
        missed = {key: step for (key, step), was in zip(traced.items(), reached, strict=True) if not was}
        unreached = list(self._unreached(simulator.inputs, missed, games * len(tables)))
        passed += ["Every sentence of the rules and of the cards was reached."] * (not unreached)
        return Examination(passed, list(dict.fromkeys(problems)), unreached)

    def _unreached(self, inputs: Inputs, missed: dict[tuple[int, int], Node], games: int) -> Iterator[Problem]:
        linked, said = self._book.linked(inputs), set[object]()
        table, wording = linked.survey.table, linked.survey.vocabulary.wording
        brought = [linked.tables.copies(node["column"]) for node in linked.survey.rules.walk() if node.op == "bring_in"]
        for (row, start), step in missed.items():
            place = self._document.line_of(start) if row == THE_RULES else -1 - row
            if place in said or (row != THE_RULES and not any(copies[row] for copies in brought)):
                continue
            said.add(place)
            message = f'none of {games:,} test games came to "{wording.sentence(step)}".'
            if row == THE_RULES:
                yield self._at(step, message)
            else:
                name, line = table.rows[row]["name"], table.lines[row]
                card = linked.survey.cards[row]
                if not card["stays"] and any(one["where"] == "play" for one in card["standing"]):
                    message += ' If the rules clear it away too soon, start its text with "Stays in play."'
                text = f"{table.source}, row {line} ({name}): {message}"
                yield Problem(text, key_of(f"cards.{name}.text"), table.file, table.tab or None, line, "text")

    def _run(self, simulator: Simulator, number: int, example: Node) -> Iterator[Problem]:
        stepper = Stepper(_with(simulator, {EXAMPLE: number}), 0)
        events = stepper.start()
        for move in example["moves"]:
            options = {} if stepper.state.over else {stepper.label(action): action for action in stepper.legal()}
            action = next((action for label, action in options.items() if _words(label) == _words(move)), None)
            if action is None:
                offered = "; ".join(list(options)[:_MOST_LISTED])
                now = f"Seat {stepper.state.seat + 1} can: {offered}" if options else "The game is over"
                yield self._at(example, f'In this example, "{move}" is not a move that can be made. {now}.')
                return
            events = stepper.step(action)
        failed = stepper.bind(consult)(stepper.state, stepper.design, stepper.design.expected, 0)
        if failed != NONE:
            story = "; ".join(event.text for event in events[-_MOST_LISTED:])
            yield self._at(example["expect"][failed], f"This example does not hold. What happened last: {story}.")
