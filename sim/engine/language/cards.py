"""What a text says of its card as a whole: what it answers, when it may be played, and where it is kept."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .checker import Checker
from .discourse import join
from .references import negated
from .tree import Misparse, Node, Refusal

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

MAX_LEVELS = 8
LASTING = ("trigger", "modifier", "forbid")
_NESTING = (
    *("if", "may", "choice", "for_each", "repeat", "trigger", "things", "both", "either", "not"),
    *("half", "plus", "minus", "times", "divided", "lesser", "greater", "named", "amount"),
)
_NOT_HELD = "This card is played as soon as it is drawn, so it is never in a hand"


def program_of(sentences: Sequence[Node], vocabulary: "Vocabulary", held: bool, columns: Mapping[str, Any]) -> Node:
    """The program of a text, or of its first few sentences."""
    sentences = [_as_suits_the_card(sentence, held) for sentence in sentences]
    for node in (node for sentence in sentences for node in sentence.walk()):
        if node.op == "turn_trigger" and not node["whose"] and not node["once"]:
            raise Refusal(
                node.at,
                'These could be your turns or everyone\'s. Write "each of your turns" or "each player\'s turn".',
            )
    checker = Checker(vocabulary, columns)
    steps: list[Node] = []
    remarks: dict[str, Node] = {}
    guards: list[Node] = []
    answers: tuple[Node, ...] = ()
    for sentence in join(sentences):
        may_answer = held and not steps and not answers and "keep in play" not in remarks
        if may_answer and _is_an_answer(sentence):
            sentence = Node("answer", sentence.at, events=sentence["trigger"]["events"], body=sentence["body"])
        if sentence.op in ("answer", "guard") and not held:
            raise Refusal(sentence.at, f"{_NOT_HELD} to be played from.")
        if sentence.op == "answer":
            if not may_answer:
                raise Refusal(sentence.at, "When a card is played must come before what it does, and only once.")
            answers = checker.causes = checker.occasions(sentence)
            checker.witness(answers)
            checker.last_step = "given"
            with checker.aside():
                guards += [checker.condition(sentence["guard"])] if sentence["guard"] else []
        elif sentence.op == "guard":
            with checker.where(known={}, chosen=set(), last_step=""):
                test = checker.condition(sentence["test"])
            guards.append(negated(test) if sentence["negated"] else test)
        elif sentence.op == "remarked":
            remark = sentence["remark"]
            remarks[remark["word"].name if remark["word"] else f"keep in {remark['where']}"] = remark
        else:
            steps.append(sentence)
        if sentence.op in ("answer", "remarked") and sentence["body"]:
            steps.append(sentence["body"])
    if "keep in hand" in remarks and not held:
        raise Refusal(remarks["keep in hand"].at, f"{_NOT_HELD}.")
    body = checker.sentences(steps)
    _limit_nesting(body, 0)
    return Node("card", body=body, answers=answers, guards=tuple(guards), remarks=tuple(sorted(remarks)))


def _as_suits_the_card(sentence: Node, held: bool) -> Node:
    """Some idioms mean one thing on a card in a hand, and another on a card that is played at once."""
    marked = [node for node in sentence.walk() if node["held"] is not None]
    for node in marked:
        if node["held"] != held:
            where = "waits in a hand" if held else "is played as soon as it is drawn"
            raise Misparse(node.at, f"On a card that {where}, it is not clear what this means.")
    return sentence.rebuilt(lambda node: node.but(held=None)) if marked else sentence


def _is_an_answer(sentence: Node) -> bool:
    """On a card in a hand, a text that opens with "When" says when to play it."""
    if sentence.op != "triggered" or sentence["trigger"]["how"] != "when":
        return False
    if any(node.op == "discard_this" for node in sentence.walk()):
        raise Refusal(sentence.at, 'Write "Play when ...", or start with "Keep this face up".')
    return True


def _limit_nesting(node: Node, level: int) -> None:
    level += node.op in _NESTING
    if level > MAX_LEVELS:
        raise Refusal(node.at, f"This is nested more than {MAX_LEVELS} levels deep.")
    for child in node.children():
        # A row of alternatives is one level, however long.
        chained = (
            child.op == node.op and child is (node["otherwise"] or node["rest"]) and node.op in ("if", "both", "either")
        )
        _limit_nesting(child, level - chained)


def finished(program: Node, last: Any) -> Node:
    """Checks that need the whole text. `last` is its last token."""
    lasts = any(node.op in LASTING for node in program.walk())
    permanent = any(node.op == "verb" and node["word"].permanent for node in program.walk())
    if not lasts and (
        "keep in play" in program["remarks"] or ("keep in force" in program["remarks"] and not permanent)
    ):
        raise Refusal(last, "The card is kept in play, but the text gives it nothing to do there.")
    return program.but(remarks=tuple(name for name in program["remarks"] if not name.startswith("keep in ")))
