"""Read the entries of bots from a list, such as "Fish at Seat 2 if you own no Net", for a game in Python."""

import re
import string
from collections.abc import Iterator, Sequence
from typing import Any

from .language.tokens import numbers_in
from .rules.actions import Action, pack, part_mask
from .rules.game import Game, Inputs
from .rules.lists import ANY_CARD, MAX_ENTRIES, MAX_TESTS
from .rules.zones import FIRST_ZONE
from .schema.errors import InputError, Problem, did_you_mean
from .schema.params import LARGEST, key_of, show

Test = tuple[int, int, int, int, int, int]  # a row of `_tests`

_MOST_CHARACTERS = 500
# Each way to compare with a number, and how far from it are the least and the most that pass.
_BOUNDS: dict[str, tuple[int | None, int | None]] = {
    r"at least (\S+)|(\S+) or (?:more|higher|greater)": (0, None),
    r"(?:at most|no more than) (\S+)|(\S+) or (?:fewer|less|lower)": (None, 0),
    r"(?:(?:more|higher|greater) than|over|above) (\S+)": (1, None),
    r"(?:(?:fewer|less|lower) than|under|below) (\S+)": (None, -1),
    r"exactly (\S+)": (0, 0),
}
_BOUND = "(?P<bound>" + "|".join(_BOUNDS) + "|no|an?|any)"
_FORMS = (
    "you own {bound} {card}",
    "{zone} (?:has|have) {bound} {card}",
    "(?:you have|there is|there are) {bound} {card} in {zone}",
    "{zone} (?:is|are) empty",
    "your score is {bound}",
)


def _plain(text: str) -> str:
    return key_of(text).replace("_", " ")


def _either(names: Sequence[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True)) or "(?!)"


def _verb(action: Action) -> str:
    return key_of(re.split(r"[\s{:,]", action.wording.strip())[0]) or "choose"


class _Reader:
    def __init__(self, game: Game, inputs: Inputs) -> None:
        self._game, self._players = game, inputs.values["players"]
        labels = {**game.labels_of(inputs), "seat": [f"seat {seat + 1}" for seat in range(game.players[1])]}
        self._names = {kind: [_plain(str(name)) for name in names] for kind, names in labels.items()}
        self._cards = self._names[game.store.sheet] if game.store else []
        self._places = game.store.places(self._players) if game.store else []
        self._zones = {f"{'your' if z.each_seat else 'the'} {_plain(name)}": name for name, z in game.zones.items()}
        cards = _either(self._cards)
        slots = {
            "bound": _BOUND,
            "card": f"(?:(?P<card>{cards})(?:e?s| cards?)?|cards?)",
            "zone": f"(?:(?P<zone>{_either(list(self._zones))})(?: pile)?|the (?P<pile>{cards}) pile)",
        }
        self._forms = [re.compile(form.format(**slots) + "(?:,? (?P<joint>and|or) (?=.)|$)") for form in _FORMS]

    def actions_of(self, verb: str) -> list[Action]:
        actions = [action for action in self._game.actions if _verb(action) == verb]
        if not actions:
            verbs = list(dict.fromkeys(map(_verb, self._game.actions)))
            hint = did_you_mean(verb, [*verbs, "without"])
            raise InputError(f'no action starts with "{verb}". The verbs are {", ".join(verbs)}.{hint}')
        return actions

    def entry(self, actions: Sequence[Action], text: str) -> tuple[tuple[int, int], list[Test], int]:
        """The mask and the action that it fits, its tests, and how many of those must pass."""
        if len(text) > _MOST_CHARACTERS:
            raise InputError(f"it is longer than {_MOST_CHARACTERS} characters.")
        ending = r"(?:(?:^|,? )if (?P<condition>.+?))?\.?"
        fits = {action: m for action in actions if (m := re.fullmatch(self._pattern(action) + ending, _plain(text)))}
        # "Fish" is "play {card}" in full before it is the start of "play {card} at {target}".
        fewest = min((len(action.parts) for action in fits), default=0)
        fits = {action: match for action, match in fits.items() if len(action.parts) == fewest}
        if len(fits) > 1:
            raise InputError(f"it fits {' and '.join(show(action.wording) for action in fits)}. Write it in full.")
        for action, match in fits.items():
            return self._packed(action, match), *self._condition(match["condition"] or "")
        kinds = {kind for action in actions for kind in action.parts.values() if kind}
        hint = did_you_mean(_plain(text).partition(" if ")[0], [name for kind in kinds for name in self._names[kind]])
        raise InputError(f"it fits no action: {' or '.join(show(action.wording) for action in actions)}.{hint}")

    def _pattern(self, action: Action) -> str:
        """Its wording, in which the words before the first part may be left out, and so may all after any part."""
        pieces = list(string.Formatter().parse(_plain(action.worded(dict.fromkeys(action.parts, "{}")))))
        opening = pieces[0][0]
        after_the_verb = opening.partition(" ")[2]
        if not action.parts:
            return f"(?:{_either([opening, after_the_verb or 'yes'])}|(?=if ))"
        pattern = f"(?:{re.escape(pieces[-1][0])})?" if pieces[-1][1] is None else ""
        for index, kind in reversed(list(enumerate(action.parts.values()))):
            names = _either(self._names[kind]) if kind else r"-?\d{1,9}"
            part = f"(?:(?P<part{index}>{names})|any){pattern}"
            pattern = f"(?:{re.escape(pieces[index][0])}{part})?" if index else part
        return f"(?:{_either([opening, after_the_verb])})?{pattern}"

    def _packed(self, action: Action, match: re.Match[str]) -> tuple[int, int]:
        mask, values = -1, []
        for index, kind in enumerate(action.parts.values()):
            if (written := match[f"part{index}"]) is None:
                mask &= ~part_mask(action, index)
            values.append(0 if written is None else self._names[kind].index(written) if kind else int(written))
        try:
            return mask, pack(action, *values) & mask
        except AssertionError:
            raise InputError("its number is too large for an action.") from None

    def _condition(self, text: str) -> tuple[list[Test], int]:
        tests, joints = [], set()
        while text:
            match = next(filter(None, (form.match(text) for form in self._forms)), None)
            if match is None:
                raise InputError(f"{show(text)} is not understood. {self._advice()}")
            tests.append(self._test(match[0], match.groupdict()))
            joints.add(match["joint"])
            text = text[match.end() :]
        if {"and", "or"} <= joints:
            raise InputError('it has both "and" and "or", which could mean two things. Make it several entries.')
        return tests, 1 if "or" in joints else len(tests)

    def _advice(self) -> str:
        own, table = ([_plain(n) for n, z in self._game.zones.items() if z.each_seat == its] for its in (True, False))
        examples = ['"your score is at least 20"']
        examples += [f'"you own fewer than 2 {self._cards[0]}"', f'"your {own[0]} has 4 or fewer cards"'] if own else []
        examples += [f'"the {table[0]} has no {self._cards[0]}"'] if table else []
        return f'For a game in Python, a condition is like {", ".join(examples)}, or several with "and" or "or".'

    def _test(self, text: str, said: dict[str, Any]) -> Test:
        low, high = _range(said.get("bound") or "no")
        if text.startswith("your score is") and "zone" not in said:
            return 0, 0, 0, ANY_CARD, low, high
        if said.get("pile") and said.get("card") not in (None, said["pile"]):
            raise InputError(f"the {said['pile']} pile holds no other card.")
        named = said.get("pile") or said.get("card")
        card = self._cards.index(named) if named else ANY_CARD
        own = [index for index, (_, owner) in enumerate(self._places) if owner == 0]
        if "zone" not in said:
            if not own:
                raise InputError("no zone of this game is a seat's, so nobody owns cards.")
            return FIRST_ZONE + own[0], len(own), len(own), card, low, high
        name = self._supply() if said["pile"] else self._zones[said["zone"]]
        zone = self._game.zones[name]
        if named and zone.seen_by not in ("all", "owner"):
            raise InputError(f"a bot cannot see the cards in {name}, but only how many there are.")
        index = [place for place, _ in self._places].index(name)
        return FIRST_ZONE + index, 1, len(own) * zone.each_seat, card, low, high

    def _supply(self) -> str:
        stocked = [name for name, zone in self._game.zones.items() if zone.start and not zone.each_seat]
        if len(stocked) != 1:
            raise InputError('it is not clear where that pile is. Name the zone, as in "the supply has no ...".')
        return stocked[0]


def _range(bound: str) -> tuple[int, int]:
    for wording, (least, most) in _BOUNDS.items():
        if match := re.fullmatch(wording, bound):
            word = next(filter(None, match.groups()))
            numbers = [token.value for token in numbers_in(word) if token.end - token.start == len(word)]
            if not numbers or not isinstance(number := numbers[0], int) or abs(number) > LARGEST:
                raise InputError(f"{show(word)} is not a whole number up to {LARGEST:,}.")
            return -(2**62) if least is None else number + least, 2**62 if most is None else number + most
    return (0, 0) if bound == "no" else (1, 2**62)


def _entries(reader: _Reader, bot: str, verb: str, texts: Sequence[str], problems: list[Problem]) -> Iterator[Any]:
    key = f"bot.{bot}.{verb}"
    try:
        actions = reader.actions_of(verb)
    except InputError as error:
        problems.append(Problem(f"{key}: {error}", key))
        return
    for text in texts:
        try:
            yield reader.entry(actions, text)
        except InputError as error:
            problems.append(Problem(f"{key} has {show(text)}, but {error}", key))


def fill_lists(game: Game, design: Any, inputs: Inputs) -> None:
    reader, problems = _Reader(game, inputs), list[Problem]()
    entries: list[tuple[int, ...]] = []
    tests: list[Test] = []
    for number, bot in enumerate(inputs.bots.values()):
        for verb, texts in bot.lists.items():
            for fitted, its_tests, needed in _entries(reader, bot.rollout or bot.name, verb, texts, problems):
                entries.append((*fitted, len(tests), len(its_tests), needed))
                tests += its_tests
        design._first_entry[number + 1] = len(entries)
    if problems:
        raise InputError(*problems)
    if len(entries) > MAX_ENTRIES or len(tests) > MAX_TESTS:
        raise InputError(f"The bots at a table have at most {MAX_ENTRIES:,} entries, and {MAX_TESTS:,} comparisons.")
    for table, rows in ((design._entries, entries), (design._tests, tests)):
        if rows:
            table[: len(rows)] = rows
