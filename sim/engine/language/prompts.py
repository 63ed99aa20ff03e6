"""A pending question and its options in words, for a person who takes a seat. This is plain Python."""

from typing import TYPE_CHECKING, Any

from . import machine as m

if TYPE_CHECKING:
    from .vocabulary import Vocabulary


def _steps_offered(state: Any, design: Any) -> list[str]:
    """Empty if the deck's wording did not all fit in the design."""
    frame, stack = state.script.frame, state.script.stack
    number = design.programs.code[stack[frame + m.NEXT] - 1, m.FIRST_OPERAND + 2] >> m.WORD_BITS
    cards = design.programs.prompts.tobytes().rstrip(b"\0").decode(errors="ignore").split("\0")
    lines = "".join(cards[stack[frame + m.CARD] :][:1]).split("\n")
    return lines[number].split("\t") if number < len(lines) else []


def asking(vocabulary: "Vocabulary", state: Any, design: Any) -> tuple[int, str]:
    question, card = state.script.question, int(state.script.stack[state.script.frame + m.CARD])
    if question == m.WHETHER:
        return card, f"Yes or no: {''.join(_steps_offered(state, design))}?"
    if question >= m.WHICH_PLAYER:
        kind = list(vocabulary.kinds.values())[question - m.WHICH_PLAYER]
        return card, kind.question or f"Which {kind.name}?"
    return card, {m.WHICH_OPTION: "Choose one.", m.HOW_MANY: "How many?", m.WHICH_ANSWER: "Answer with a card?"}[
        question
    ]


def option_in_words(vocabulary: "Vocabulary", state: Any, design: Any, option: int) -> str | None:
    question = state.script.question
    if question == m.WHICH_OPTION:
        return "".join(_steps_offered(state, design)[option : option + 1]) or f"option {option + 1}"
    if question == m.WHICH_ANSWER:
        return "pass" if option == m.NONE else None
    if question > m.WHICH_PLAYER:
        names = list(vocabulary.kinds.values())[question - m.WHICH_PLAYER].names
        return vocabulary.wording.plain(names[option]) if names else None
    return {m.WHETHER: "yes" if option else "no", m.HOW_MANY: str(option), m.WHICH_PLAYER: f"Seat {option + 1}"}[
        question
    ]
