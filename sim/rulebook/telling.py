"""A game in words as a replay tells it, and as a person at the table sees it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..engine.language.wording import agreeing
from ..engine.rules.game import Labels
from ..engine.rules.secrecy import Secret
from .playing.state import COUNTER, FIRST_DECLARED, FIRST_PLAYER, OUT_OF_ROUND, STATUS, THE_TABLE, TITLE

Fields = Mapping[str, Any]

_MOVED = "{who:seat} {verb:verbs} {card:cards} from {source:zones} to {target:zones}"
EVENTS = {
    "brought_in": "{cards} cards go into {zone:zones}",
    "moved": _MOVED,
    "moved_unseen": _MOVED + "{giver:seat}{taker:seat}",
    "moved_all": "{who:seat} {verb:verbs} {cards} from {source:zones} to {target:zones}",
    "gathered": "All the cards are gathered into {zone:zones}",
    "revealed": "{who:seat} reveals {card:cards} in {zone:zones}",
    "looked": "{who:seat} looks at {card:cards} in {zone:zones}",
    "shuffled": "{zone:zones} is shuffled",
    "swapped": "{zone:zones} and {other:zones} change places",
    "passed": "Everyone passes their cards to the {way:ways}",
    "number": "{who:seat} {number:numbers} {before} {after}",
    "title": "{who:seat} is the {title:numbers}",
    "status": "{who:seat} is {status:numbers}",
    "status_ends": "{who:seat} is no longer {status:numbers}",
    "trait": "{who:seat} {number:numbers} {value:things}",
    "chose_player": "{who:seat} chooses {whom:seat}",
    "chose_number": "{who:seat} {verb:moves} {number}",
    "chose": "{who:seat} chooses to {option:moves}",
    "named": "{who:seat} names {thing:things}",
    "damage": "{who:seat} takes {amount} damage",
    "takes_effect": "{who:seat}'s {card:cards} takes effect",
    "spared": "{who:seat} is not affected",
    "turn_lost": "{who:seat} misses a turn",
    "round": "Round {number} of the rules begins",
    "game_ends": "The game ends",
}
SECRETS = {
    "moved_unseen": Secret("A card goes from {source:zones} to {target:zones}", seen_by=["giver", "taker"]),
    "looked": Secret("{who:seat} looks at a card in {zone:zones}", seen_by=["who"]),
}


def _is_a_seat(fields: Fields) -> bool:
    return bool(fields["who"] != THE_TABLE + 1)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _moved(fields: Fields) -> str:
    cards = fields.get("card") or f"{fields['cards']} card{'s' * (fields['cards'] != 1)}"
    way = f"from {fields['source']} to {fields['target']}"
    if not _is_a_seat(fields):
        return f"{cards} {agreeing('go', fields.get('cards', 1) == 1)} {way}"
    seat = f"Seat {fields['who']}"
    way = way.replace(f"{seat}'s", "their")
    is_usual = fields["verb"] in ("play", "draw") and all(fields[end].startswith(seat) for end in ("source", "target"))
    return f"{seat} {agreeing(fields['verb'], True)} {cards}{'' if is_usual else f' {way}'}"


def _whose(fields: Fields) -> str:
    return f"Seat {fields['who']}'s {fields['number']}" if _is_a_seat(fields) else f"The {fields['number']}"


PHRASES: dict[str, Callable[[Fields], str]] = {
    **dict.fromkeys(("moved", "moved_unseen", "moved_all"), _moved),
    "revealed": lambda f: f"{f['card']} is revealed in {f['zone']}",
    "shuffled": lambda f: _capital(f"{f['zone']} is shuffled"),
    "swapped": lambda f: _capital(f"{f['zone']} and {f['other']} change places"),
    "number": lambda f: f"{_whose(f)}: {f['before']} to {f['after']}",
    "chose_number": lambda f: f"Seat {f['who']} {agreeing(f['verb'], True)} {f['number']}",
    "trait": lambda f: f"{_whose(f)}: {f['value']}",
    "title": lambda f: f"Seat {f['who']} is the {f['title']}" if _is_a_seat(f) else f"Nobody is the {f['title']}",
}


def _numbers(state: Any, design: Any, labels: Labels, holder: int) -> Iterator[str]:
    for number in (OUT_OF_ROUND, FIRST_PLAYER, *range(FIRST_DECLARED, design.numbers)):
        name, sort, value = labels["numbers"][number], design.sorts[number], state.numbers[number, holder]
        if sort == TITLE:
            yield from [f"the {name}"] * int(state.numbers[number, THE_TABLE] == holder + 1)
        elif sort == STATUS:
            yield from [name] * int(value)
        elif bool(design.is_tables[number]) == (holder == THE_TABLE) and (value or name != "points"):
            yield f"{name} {value if sort == COUNTER else labels['things'][sort + value - 1 if value else 0]}"


def _carried(state: Any, design: Any, labels: Labels) -> Iterator[str]:
    store = state._zones
    for copy in range(store.made if design.marks > 1 else 0):
        marks = zip(labels["marks"][1:], state.marks.values[copy * design.marks + 1 :], strict=False)
        if said := ", ".join(f"{name} {value}" for name, value in marks if value):
            card = labels["cards"][store.row[copy]] if store.seen[copy] == store.everyone else "A card"
            yield f"{card} in {labels['zones'][store.zone[copy]]}: {said}"


def show(state: Any, design: Any, labels: Labels) -> str:
    """All but the zones, which the engine draws."""
    holders = [*((f"Seat {seat + 1}", seat) for seat in range(state.players)), ("The table", THE_TABLE)]
    said = ((name, ", ".join(_numbers(state, design, labels, holder))) for name, holder in holders)
    return "\n".join([*(f"{name}: {numbers}" for name, numbers in said if numbers), *_carried(state, design, labels)])
