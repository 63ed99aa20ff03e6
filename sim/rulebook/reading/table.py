"""Steps that are no one player's, as those of the setup and of a round are. They have no "you"."""

from collections.abc import Collection

from ...engine.language.references import IS_OTHER, OPPONENT
from ...engine.language.tree import YOU, Node, Refusal
from ...engine.language.words import Verb, parameters
from ..parts import TABLE
from .moves import ITS_OWNER

THE_TABLE = Node("table")
_ADVICE = 'It is nobody\'s turn here, so there is no "you". Say who, as in "Each player ..." or "The first player ...".'


def _needs_a_player(word: Verb) -> bool:
    return "who" in parameters(word.does) and getattr(getattr(word.does, "about", None), "owner", "") != TABLE


def _is_the_tables(step: Node, personal: Collection[str]) -> bool:
    match step.op:
        case "verb":
            return not _needs_a_player(step["word"])
        case "phase":
            return step["name"] not in personal
        case "move":
            things = step["cards"]["things"]
            is_a_players = things and things["where"]["whose"]
            return step["verb"] not in ("play", "buy", "look") and (is_a_players or ITS_OWNER not in step.walk())
    return step.op == "bring_in" and not step["by_role"]


def for_the_table(node: Node, personal: Collection[str], at: object = None, has_a_subject: bool = False) -> Node:
    """With its orders given to the table. `personal` has the phases that are a player's."""
    at = node.at or at
    if node in (YOU, OPPONENT) or (node == IS_OTHER and not has_a_subject):
        raise Refusal(at, _ADVICE)
    if node.op in ("ability", "bonus"):
        return node
    if node["who"] == YOU and _is_the_tables(node, personal):
        node = node.but(who=THE_TABLE)
        cards = node["cards"]
        if cards and cards["how"] == "chosen" and any(one["noun"] for one in cards["things"]["filters"]):
            node = node.but(cards=cards.but(how="random", chooser=None))  # copies of one card are all alike
    has_a_subject |= node["who"] not in (None, THE_TABLE)

    def changed(name: str, part: object) -> object:
        if isinstance(part, tuple):
            return tuple(changed(name, one) for one in part)
        if not isinstance(part, Node) or (name == "body" and node.op in ("act", "take_turns")):
            return part
        return for_the_table(part, personal, at, has_a_subject and name != "who")

    return node.but(**{name: changed(name, part) for name, part in node.parts.items()})
