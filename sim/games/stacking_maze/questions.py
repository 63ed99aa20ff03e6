"""For a person who takes a seat: the effects in force, what items have told them, and an item's question."""

from collections.abc import Iterator

from ... import Labels
from ...language import NONE, WHICH_ANSWER, is_heard, lasting_cards
from .grid import EXIT_NAMES, LINE_NAMES, SPACE_NAMES
from .parameters import Design
from .state import ENTERS_MARK, HINTS, State
from .words import VOCABULARY, WHICH_EXITS, WHICH_LINE, WHICH_PLACE, WHICH_SLOT


def news_for(state: State, design: Design, labels: Labels, seat: int) -> Iterator[str]:
    items = labels["items"]
    in_force = [f"{items[item]} of seat {owner + 1}" for owner, item in lasting_cards(state)]
    if in_force:
        yield f"In force: {', '.join(in_force)}."
    for hint in (int(state.hints[seat, number]) for number in range(HINTS)):
        if hint and not hint & state.revealed[seat]:
            names = [name for space, name in enumerate(SPACE_NAMES) if hint >> space & 1]
            yield f"A key is hidden on one of {' '.join(names)}."
    marked = [SPACE_NAMES[state.mark[mark]] for mark in range(state.marks) if state.secret_marks[seat] >> mark & 1]
    if marked and is_heard(state, ENTERS_MARK, seat):
        yield f"You have marked {' '.join(marked)}."
    if state.script.question and state.seat == seat:
        item, question = VOCABULARY.asking(state, design)
        yield question if item == NONE else f"{items[item]}: {question}"


def answer_in_words(state: State, design: Design, labels: Labels, option: int) -> str:
    question = state.script.question
    if words := VOCABULARY.option_in_words(state, design, option):
        return words
    if question == WHICH_ANSWER:
        return f"use {labels['items'][option]}"
    if question == WHICH_PLACE:
        return f"{labels['items'][state.ware[option]]} (place {option + 1})"
    if question == WHICH_SLOT:
        return f"slot {option + 1}"
    return {WHICH_EXITS: EXIT_NAMES, WHICH_LINE: LINE_NAMES}.get(question, SPACE_NAMES)[option]
