"""Events in words. A template names the fields of an event, and a phrase words it where a template cannot."""

from collections.abc import Callable, Mapping
from typing import Any

EVENTS = {
    "hide": "{seat:seat} hides the other's keys on {first:spaces}, {second:spaces} and {third:spaces}",
    "stock": "Place {place} is stocked with {item:items} at {price}",
    "stock_piece": "Place {place} is stocked with {item:items} {exits:exits} at {price}",
    "bonus": "{seat:seat} starts with {coins} coins ({lost} lost to the limit) and holds {purse}",
    "income": "{seat:seat} collects {coins} ({lost} lost to the limit) and holds {purse}",
    "think": "{seat:seat} takes {seconds} seconds and {nets} safety net(s)",
    "timeout": "{seat:seat} runs out of time, and loses the turn",
    "buy": "{seat:seat} buys {item:items} from place {place} for {price}",
    "store": "{seat:seat} stores {item:items} in slot {slot}",
    "use": "{seat:seat} uses {item:items} from slot {slot}",
    "discard": "{seat:seat} discards {item:items} from slot {slot}",
    "build": "{seat:seat} builds a level-{level} {exits:exits} on {space:spaces}",
    "move": "{seat:seat} walks from {start:spaces} to {to:spaces}",
    "jump": "{seat:seat} jumps from {start:spaces} to {to:spaces}",
    "rotate": "{seat:seat} turns {space:spaces} to {exits:exits}",
    "devolve": "{seat:seat} makes {space:spaces} level 1",
    "slot": "{seat:seat} now has {slots} slots",
    "inheritance": "{seat:seat} is due an inheritance",
    "reserve": "{seat:seat} reserves {item:items} in place {place}, now at {price}",
    "coins": "{seat:seat} gains {coins} ({lost} lost to the limit) and holds {purse}",
    "steal_coins": "{seat:seat} steals {coins} ({lost} lost to the limit) and holds {purse}",
    "reveal": "{seat:seat} finds a key on {space:spaces}",
    "pick_up": "{seat:seat} picks up the key on {space:spaces}",
    "deliver": "{seat:seat} delivers key {keys}, and income is now {income}",
    "waive": "{seat:seat} can buy nothing, so the duty to buy is waived",
    "release": "{item:items} in place {place} is no longer reserved",
    "decay": "{item:items} in place {place} drops to {price}",
    # Only items in words lead to these.
    "cancelled": "{seat:seat}'s {item:items} is cancelled",
    "lose_coins": "{seat:seat} loses {coins} and holds {purse}",
    "new_income": "{seat:seat}'s income is now {income}",
    "purchases": "{seat:seat} may make {purchases} more purchase(s)",
    "level": "{seat:seat} makes {space:spaces} level {level}",
    "remove": "{seat:seat} removes the top piece of {space:spaces}, which leaves level {level}",
    "swap_pieces": "{seat:seat} swaps the pieces on {space:spaces} and {other:spaces}",
    "mark": "{seat:seat} secretly marks {space:spaces}",
    "stop": "{seat:seat} is stopped on {space:spaces}",
    "drop": "{seat:seat} drops a key on {space:spaces}",
    "put_back": "{seat:seat}'s key goes back to {space:spaces}",
    "search": "{seat:seat} searches {space:spaces}",
    "search_line": "{seat:seat} searches {line:lines}",
    "search_around": "{seat:seat} searches within {steps} of {space:spaces}",
    "key_in_line": "{seat:seat} learns that {line:lines} holds a hidden key",
    "no_key_in_line": "{seat:seat} learns that {line:lines} holds no hidden key",
    "key_distance": "{seat:seat} learns that the nearest hidden key is {steps} away",
    "move_piece": "{seat:seat} moves the piece on {start:spaces} to {to:spaces}",
    "reshape": "{seat:seat} gives {space:spaces} the exits {exits:exits}",
    "steal_item": "{seat:seat} steals {item:items}",
    "take": "{seat:seat} takes {item:items} from place {place} for free",
    "clear": "{seat:seat} discards {item:items} from place {place}",
    "extra_turn": "{seat:seat} is due an extra turn",
    "to_skip": "{seat:seat} is due to skip {turns} turn(s)",
    "skip": "{seat:seat} skips the turn",
}

Fields = Mapping[str, Any]

_SIDES = {"N": "north", "E": "east", "S": "south", "W": "west"}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _open_to(event: Fields) -> str:
    *others, last = (_SIDES[side] for side in event["exits"])
    return f"open {', '.join(others)} and {last}"


def _seat(event: Fields) -> str:
    return f"Seat {event['seat']}"


def _price(event: Fields) -> str:
    return counted(event["price"], "coin")


def _payment(verb: str) -> Callable[[Fields], str]:
    def phrase(event: Fields) -> str:
        lost = f", loses {event['lost']} to the purse limit," if event["lost"] else ""
        return f"{_seat(event)} {verb} {counted(event['coins'], 'coin')}{lost} and holds {event['purse']}"

    return phrase


def _thought(event: Fields) -> str:
    nets = f" and uses {counted(event['nets'], 'safety net')}" if event["nets"] else ""
    return f"{_seat(event)} takes {counted(round(event['seconds']), 'second')}{nets}"


PHRASES: dict[str, Callable[[Fields], str]] = {
    "stock": lambda e: f"Place {e['place']} is stocked with {e['item']} at {_price(e)}",
    "stock_piece": lambda e: f"Place {e['place']} is stocked with {e['item']}, {_open_to(e)}, at {_price(e)}",
    "bonus": _payment("starts with"),
    "income": _payment("collects"),
    "coins": _payment("gains"),
    "steal_coins": _payment("steals"),
    "lose_coins": lambda e: f"{_seat(e)} loses {counted(e['coins'], 'coin')} and holds {e['purse']}",
    "think": _thought,
    "buy": lambda e: f"{_seat(e)} buys {e['item']} from place {e['place']} for {_price(e)}",
    "build": lambda e: f"{_seat(e)} builds a level-{e['level']} piece on {e['space']}, {_open_to(e)}",
    "rotate": lambda e: f"{_seat(e)} turns the piece on {e['space']}, which is now {_open_to(e)}",
    "slot": lambda e: f"{_seat(e)} now has {counted(e['slots'], 'slot')}",
    "reserve": lambda e: f"{_seat(e)} reserves {e['item']} in place {e['place']}, now at {_price(e)}",
    "decay": lambda e: f"{e['item']} in place {e['place']} drops to {_price(e)}",
}
