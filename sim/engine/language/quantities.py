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

    some, noun = f"{{amount:{quantity.name}}}", quantity.noun
    owned = f"the {noun}" if quantity.shared else f"{{who:whose}} {noun}"
    gains = [
        f"gain~ {some} [, to a total of at most {{most:plain}}]",
        f"(get|take|collect|earn|receive|score|add|+) {some} [from the (bank|supply)]",
        f"(increase|raise) {owned} by {{amount:term}}",
        f"{owned} (increase|rise|go up) by {{amount:term}}",
    ]
    losses = [
        f"lose~ {some}",
        f"(decrease|reduce|lower) {owned} by {{amount:term}}",
        f"{owned} (decrease|drop|fall|go down) by {{amount:term}}",
    ]
    settings = [f"set~ {owned} to {{amount}}", f"{owned} become {{amount}}"]
    verbs = [
        Verb(gains, gain, permanent=quantity.permanent),
        Verb(losses, lose, affords=has, permanent=quantity.permanent),
        Verb(f"(pay~|spend) {some} [to the (bank|supply)]", lose, affords=has),
        Verb(settings if quantity.shared else [f"now have~ exactly {some}", *settings], set_to),
    ]
    if not quantity.shared:
        steals = f"(steal~|take) {some} (from|off) {{whom}}"
        gives = [f"(give~|pay) {some} to {{whom}}", f"(give|pay) {{whom}} {some}"]
        verbs += [Verb(steals, steal, gives="amount"), Verb(gives, give, affords=has, gives="amount")]
    return verbs
