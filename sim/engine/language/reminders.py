"""Reminders: words that only restate how the step before them is played, as "(you too)" does after "everyone".

They are understood like any others. One that is not true of its step is a rule, and is refused.
"""

from collections.abc import Callable

from .references import IS_OTHER, OPPONENT
from .seats import LAST, LEADER
from .tree import YOU, Node
from .words import Reminder, Verb, Word

Truth = Callable[[Node], bool]
_ACTIONS = ("verb", "modifier", "forbid")


def last_action(step: Node) -> Node:
    actions = [node for node in step.walk() if node.op in _ACTIONS]
    return actions[-1] if actions else Node("nothing", args=Node("args"))


def ends_with(*words: Word) -> Truth:
    """True of a step whose last action is one of these."""
    return lambda step: last_action(step)["word"] in words


def mentions(*words: Word) -> Truth:
    """For what the rules always do, and so is true wherever it is to the point."""
    return lambda step: any(node["word"] in words for node in step.walk())


def _has(*ops: str) -> Truth:
    return lambda step: any(node.op in ops for node in step.walk())


def _players(step: Node) -> list[Node]:
    """Each player or group that a step picks out, but for you."""
    return [
        node
        for node in step.walk()
        if (node["kind"] == "player" and node.op in ("each", "chosen", "random", "named"))
        or (node.op == "for_each" and node["things"]["kind"] == "player")
    ]


def may_be_you(player: Node) -> bool:
    if player.op == "named":
        return player["word"] in (LEADER, LAST)
    return not any(node in (YOU, IS_OTHER) for node in player["things"].walk())


def _all_players(holds: Truth) -> Truth:
    return lambda step: bool(_players(step)) and all(map(holds, _players(step)))


def _is_a_group(player: Node) -> bool:
    return player.op in ("each", "for_each")


def _is_another(player: Node) -> bool:
    return player == OPPONENT or bool(player["things"] and IS_OTHER in player["things"]["filters"])


def _deciders(step: Node) -> set[Node]:
    deciding = (node["who"] if node.op in ("choice", "may") else node["chooser"] for node in step.walk())
    return set(filter(None, deciding))


def _can_fail(step: Node) -> bool:
    word = last_action(step)["word"]
    return isinstance(word, Verb) and bool(word.can or word.affords)


def _is_all_or_nothing(step: Node) -> bool:
    """ "Lose 5 coins if you can" may mean all or none, where "Lose 5 coins" takes what there is."""
    amounts = [part for part in last_action(step)["args"].children() if not part["kind"]]
    return _has("verb")(step) and all(part.op == "up_to" or part["value"] == 1 for part in amounts)


def _is_for_good(step: Node) -> bool:
    action = last_action(step)
    return action["word"].permanent if action.op == "verb" else _has("for_good")(step)


def _rounds_down(step: Node) -> bool:
    return _has("half", "divided")(step) and not any(node["up"] for node in step.walk())


REMINDERS: list[Word] = [
    Reminder(
        "<you_too>|(this|that) include you|you as well|you are included|no exceptions",
        _all_players(lambda player: _is_a_group(player) and may_be_you(player)),
    ),
    Reminder(
        [
            "even if (that|it|this) is you|even you|even yourself",
            "if (that|it|this) is you [,] [then] (too bad|tough|tough luck|sorry|bad luck|lucky you)",
            "[that|it|which|this|who] (could|can|may|might) [well|even] be you",
        ],
        _all_players(may_be_you),
    ),
    Reminder("not (you|yourself)|(except|excluding|other than) you|you stay put", _all_players(_is_another)),
    Reminder(
        "(starting|beginning) with you|you [go] first",
        _all_players(lambda player: _is_a_group(player) and may_be_you(player)),
    ),
    Reminder("in turn [order]|one (at a time|by one)", _all_players(_is_a_group)),
    Reminder(
        "(just|only) you|you only",
        lambda step: _has(*_ACTIONS)(step) and not _players(step) and last_action(step)["who"] == YOU,
    ),
    Reminder(
        [
            "(your (choice|pick|call)|you (choose|pick|decide)|you get to (choose|pick|decide)) [who|which [one]]",
            "[it is] up to you|it is your (choice|call)|the choice is yours|as you (like|wish|prefer)",
            "whichever [one] you <like> [better|best]",
        ],
        lambda step: _deciders(step) == {YOU},
    ),
    Reminder(
        "(pick|choose) [just|only] one|not both|one or the other|you (must|have to) (choose|pick) [one]",
        lambda step: any(node.op == "choice" and not node["picks"] for node in step.walk()) and not _has("may")(step),
    ),
    Reminder(
        "they (do not get|get no|have no) [a] (say|choice)|they <cannot> (refuse|say no)|like it or not|no arguing",
        lambda step: _has(*_ACTIONS)(step) and _deciders(step) <= {YOU},
    ),
    Reminder(
        "[this is] (not optional|mandatory|compulsory)|you (must|have to)|whether you (like it|want to) or not",
        lambda step: _has(*_ACTIONS)(step) and not _has("may", "up_to")(step),
    ),
    Reminder("you do not have to|[this is] optional", _has("may")),
    Reminder("[chosen|picked] at random|random|randomly", _has("random")),
    Reminder("if (you|they) (can|are able [to])|if (possible|able)", _is_all_or_nothing),
    Reminder(
        [
            "(if|assuming) (you|they) (have|have got|hold) (any|one)",
            "if (any|there is (one|any))",
        ],
        _can_fail,
    ),
    Reminder("[this is] permanent|for keeps", _is_for_good),
    Reminder("(round|rounded|rounding) down", _rounds_down),
    Reminder("in that order", lambda step: True),
    Reminder(
        [
            "(one|single) use [only]",
            "discard [<it_or_this>] (after (use|using it|playing it)|afterwards|when used)",
            "then discard it",
        ],
        lambda step: not _has("trigger")(step),
    ),
]
