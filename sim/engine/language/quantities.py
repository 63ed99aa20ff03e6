"""The verbs that come with a quantity: gain, lose, pay, set, steal and give."""

from typing import Any

from .words import Quantity, Verb

NO_LIMIT = 10**9


def verbs_for(quantity: Quantity) -> list[Verb]:
    value, change = quantity.value, quantity.change
    if change is None:
        return []

    def change_both(state: Any, design: Any, who: int, whom: int, amount: int) -> None:
        change(state, design, who, -amount)
        change(state, design, whom, amount)

    transfer = quantity.transfer or change_both

    def gain(state: Any, design: Any, who: int, amount: int, most: int = NO_LIMIT) -> None:
        change(state, design, who, max(0, min(amount, most - value(state, design, who))))

    def lose(state: Any, design: Any, who: int, amount: int) -> None:
        change(state, design, who, -min(amount, value(state, design, who)))

    def has(state: Any, design: Any, who: int, amount: int) -> bool:
        return bool(value(state, design, who) >= amount)

    def set_to(state: Any, design: Any, who: int, amount: int) -> None:
        change(state, design, who, amount - value(state, design, who))

    def give(state: Any, design: Any, who: int, whom: int, amount: int) -> int:
        moved: int = min(amount, value(state, design, who)) if who != whom else 0
        transfer(state, design, who, whom, moved)
        return moved

    def steal(state: Any, design: Any, who: int, whom: int, amount: int) -> int:
        return give(state, design, whom, who, amount)

    said, permanent = phrases_for(quantity), quantity.permanent
    verbs = [
        Verb(said["gain"], gain, permanent=permanent),
        Verb(said["lose"], lose, affords=has, permanent=permanent),
        Verb(said["pay"], lose, affords=has),
        Verb(said["set"], set_to),
    ]
    if not quantity.shared:
        verbs += [
            Verb(said["steal"], steal, gives="amount", takes=True),
            Verb(said["give"], give, affords=has, gives="amount"),
        ]
    return verbs


def phrases_for(quantity: Quantity) -> dict[str, list[str]]:
    some, noun = f"{{amount:{quantity.name}}}", quantity.noun
    owned = f"the {noun}" if quantity.shared else f"{{who:whose}} {noun}"
    for_good = "[permanently]" if quantity.permanent else ""
    settings = [f"set~ {owned} to {{amount}}", f"{owned} become {{amount}}"]
    return {
        "gain": [
            f"gain~ {some} [, to a total of at most {{most:plain}}]",
            f"(gain|get|take|collect|earn|receive|score|add|+) {some} [from the (bank|supply)]",
            f"(grab|pocket|find|win|claim|pick up|scoop up|help yourself to) {some} [from the (bank|supply)]",
            f"get {some} back",
            f"add {{amount:plain}} to {owned}",
            f"(get|grab|give) yourself {some}",
            f"the bank (give|pay|hand) {{who}} {some}",
            f"(increase|raise|boost|bump up) {owned} by {{amount:term}}",
            f"{owned} {for_good} (increase|rise|go up|grow|is increased) by {{amount:term}}",
        ],
        "lose": [
            f"lose~ {some}",
            f"(lose|forfeit|give up|return) {some} to the (bank|supply)",
            f"(forfeit|give up) {some}",
            f"(decrease|reduce|lower) {owned} by {{amount:term}}",
            f"{owned} {for_good} (decrease|drop|fall|go down|shrink|is reduced) by {{amount:term}}",
        ],
        "pay": [f"(pay~|spend|cough up|fork (out|over)) {some} [to the (bank|supply)]"],
        "set": settings if quantity.shared else [f"now have~ exactly {some}", *settings],
        "steal": [f"(steal~|take|grab|swipe|snatch|pinch|nab|nick|snag|pickpocket|collect) {some} (from|off) {{whom}}"],
        "give": [f"(give~|pay|hand|hand over) {some} to {{whom}}", f"(give|pay|hand) {{whom}} {some}"],
    }
