"""Words for standing changes of price."""

from collections.abc import Iterator
from itertools import product

from ....language import Idiom, Modifier
from ..modifiers import CHEAPER, DEARER, NEXT_CHEAPER

_ANY_PRICE = 99
_PRICED = ["category", "coins", "least"]


def _timed_prices() -> Iterator[Idiom]:
    """A change of price may say when it holds in its middle, as in "your next piece this turn costs 2 less"."""
    sorts = {"(item|purchase)": "item", "{category:category_name}": "{category}"}
    subjects = {f"your next {said}": f"your next {sort}" for said, sort in sorts.items()}
    subjects |= {f"the next {said} [that] you <buy>": f"your next {sort}" for said, sort in sorts.items()}
    subjects |= {
        f"[all|any|each|every] {said} [that] you <buy>": f"your {sort}s".replace("}s", "}")
        for said, sort in sorts.items()
    }
    subjects["(everything|anything) you <buy>"] = "your items"
    for (said, meant), turn in product(subjects.items(), ("", "this turn")):
        if "next" in said:
            yield Idiom(f"{said} {turn} (is free|cost nothing)", f"{meant} cost {_ANY_PRICE} less (min 0) {turn}")
    floors = {"": "", "<never_below>": "(min {least})"}
    for (said, meant), turn, (floor, least) in product(subjects.items(), ("this", "next"), floors.items()):
        yield Idiom(
            f"{said} {turn} turn (cost <by> less|is <by> cheaper) {floor}",
            f"{meant} cost {{coins}} less {least} {turn} turn",
        )


FRAGMENTS = {
    "never_below": "(\\( <least> \\)|[,] <least>)",
    "least": "((<min>|[but] (never|not) (less than|below)) {least:plain})",
    "less": "(less|fewer|cheaper)",
    "by": "({coins:plain} [<coin>])",
    "floor": "(, to a least price of {least:plain})",
}

WORDS = [
    Modifier(
        DEARER,
        [
            "pay~ {coins:plain} more for each <sort>",
            "pay <by> (more|extra) (for (each|every|all)|per|for) <sort>",
            "([all|each|every] <sort>|everything) [in <shop>] cost {who} <by> (more|extra)",
            "[all] {who:whose} (<sort>|purchase) cost (<by> (more|extra)|{coins:plain} (more|extra) <coin>)",
            "(everything|anything) {who} <buy> cost <by> (more|extra)",
        ],
        values=_PRICED[:2],
    ),
    Modifier(
        CHEAPER,
        [
            "pay~ {coins:plain} less for each <sort> [<floor>]",
            "pay <by> <less> (for (each|every|all)|per|for) <sort>",
            "([all|each|every] <sort>|everything) [in <shop>] cost {who} <by> <less>",
            "[all] {who:whose} (<sort>|purchase) cost <by> <less>",
            "(everything|anything) {who} <buy> cost <by> <less>",
        ],
        values=_PRICED,
    ),
    Modifier(
        NEXT_CHEAPER,
        [
            "pay~ {coins:plain} less for the next <sort> bought [<floor>]",
            "{who:whose} next (<sort>|purchase) cost <by> <less>",
            "the next (<sort>|thing) [that] {who} <buy> (cost <by> <less>|is <by> (cheaper|off))",
            "{who:whose} next (<sort>|purchase) is <by> (cheaper|off)",
            "(get|take|knock) <by> off your next (<sort>|purchase)",
        ],
        values=_PRICED,
        once=True,
    ),
    *_timed_prices(),
]
