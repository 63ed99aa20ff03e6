"""What a game is played with: its seats, zones, counters and titles, and where cards go when nothing else is said."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..engine.language.tokens import numbers_in, stem
from ..engine.schema.errors import InputError, Problem, did_you_mean
from ..engine.schema.limits import MAX_ROLES, MAX_SEATS
from ..engine.schema.params import key_of
from .document import Document, Line, all_lines

PLAYER, TABLE, CARD = "player", "table", "card"
MAX_CARRIED, MAX_NAMED = 8, 40

_DECKS = "deck|draw pile|stock|library"
_ZONES = (
    "area|battlefield|bench|board|collection|column|deck|discard|display|field|graveyard|hand|library|line|lot|"
    "market|meld|offer|pile|reserve|row|shop|stack|stock|supply|tableau|trash|trick|zone"
)
_SEEN_BY = {
    "secret": "owner",
    "hidden": "owner",
    "private": "owner",
    "face down": "nobody",
    "face up": "all",
    "open": "all",
    "public": "all",
    "that nobody sees": "nobody",
    "that no one sees": "nobody",
    "that everyone sees": "all",
    "that only they see": "owner",
    "that only the others see": "others",
}
_NUMBER = r"\{\w+\}|\w+"
_ITEM = re.compile(
    rf"(?P<before>(?:(?:{'|'.join(_SEEN_BY)}) )?)(?P<name>[^\W\d][\w ]*?)(?P<cards> of cards)?"
    rf"(?: (?P<after>{'|'.join(_SEEN_BY)}))?(?: \((?:max|at most|up to) (?P<most>{_NUMBER})\))?"
    r"(?P<signed> that (?:can|may) go below (?:0|zero))?"
)
_MOVED = {
    "played": "play",
    "gained": "gain",
    "bought": "buy",
    "drawn": "draw",
    "discarded": "discard",
    "destroyed": "destroy",
    "trashed": "trash",
    "taken": "take",
}
_ADVICE = (
    'Parts are declared as in "Each player has a deck, a secret hand and 3 coins." or "The table has a supply." '
    "What happens goes under Setup or Turn."
)

Amount = int | str  # a number, or the name of one of the rules' keys


@dataclass(frozen=True)
class ZonePart:
    name: str
    owner: str  # PLAYER or TABLE
    seen_by: str
    is_deck: bool = False
    copies: int = 1  # more for a family, such as 4 rows
    implied: bool = False  # the rules do not declare it


@dataclass(frozen=True)
class Counter:
    name: str
    owner: str
    start: Amount = 0
    most: Amount | None = None
    signed: bool = False


@dataclass
class Parts:
    players: tuple[int, int] = (2, 2)
    usual_players: int = 0
    zones: list[ZonePart] = field(default_factory=list)
    counters: list[Counter] = field(default_factory=list)
    statuses: list[tuple[str, str]] = field(default_factory=list)  # each with PLAYER or CARD
    titles: list[str] = field(default_factory=lambda: ["first player"])
    columns: dict[str, int] = field(default_factory=dict)  # that cards are said to have, with where that is said
    role: str = "role"  # the word for one
    roles: tuple[str, ...] = ()
    teams: int = 0  # 1 if all play together
    sources: dict[str, ZonePart] = field(default_factory=dict)  # by verb
    targets: dict[str, ZonePart] = field(default_factory=dict)
    currency: Counter | None = None
    pays_to_play: bool = False
    damage: tuple[Counter, ...] = ()  # what it takes, in order
    discount: tuple[Counter, Amount] | None = None  # what a card carries, and how much less each makes it cost
    reshuffles: bool = True

    def zone(self, *names: str, owner: str = "") -> ZonePart | None:
        """The first of these that there is. A player's comes before the table's."""
        found = [zone for name in names for zone in self.zones if same(zone.name, name) and owner in ("", zone.owner)]
        return min(found, key=lambda zone: zone.owner != PLAYER, default=None)

    def counter(self, *names: str) -> Counter | None:
        return next((one for name in names for one in self.counters if same(one.name, name)), None)

    @property
    def points(self) -> Counter | None:
        found = self.counter("points", "victory points", "score")
        return found if found and found.owner == PLAYER else None

    def discards_of(self, deck: ZonePart) -> ZonePart | None:
        pile = self.targets.get("discard")
        is_drawn_from = self.reshuffles and deck is self.sources.get("draw")
        return pile if is_drawn_from and pile and (deck.owner == PLAYER or pile.owner == TABLE) else None


def same(first: str, second: str) -> bool:
    return [stem(word)[0] for word in first.lower().split()] == [stem(word)[0] for word in second.lower().split()]


def read_parts(document: Document) -> Parts:
    reader = _Reader(document)
    lines = [line for section in document.sections if is_parts(section.name) for line in section.lines]
    for start, sentence in _sentences(lines):
        reader.read(start, sentence)
    if not reader.has_players:
        reader.problems.append(document.problem(0, 'Say under the title who plays, as in "For 2 to 4 players."'))
    if reader.problems:
        raise InputError(*reader.problems)
    _add_defaults(reader.parts)
    return reader.parts


def is_parts(heading: str) -> bool:
    return key_of(heading) in ("", "parts", "components")


def _sentences(lines: list[Line]) -> Iterator[tuple[int, str]]:
    for line in lines:
        items = ", ".join(item.text.strip(" .,;") for item in all_lines(line.block))
        text = f"{line.text.rstrip(': ')} {items}" if items else line.text
        text = re.sub(r"\*[^*]*\*", lambda flavour: " " * len(flavour.group()), text)
        for found in re.finditer(r"[^.\s][^.]*", text):
            yield line.start + min(found.start(), len(line.text)), " ".join(found.group().split())


def _listed(text: str) -> list[str]:
    return [item for item in re.split(r",? (?:and|or) |, ", text) if item]


class _Unclear(Exception):
    pass


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.parts, self.has_players = document, Parts(), False
        self.problems: list[Problem] = []
        self._start = 0
        moved, the = "|".join(_MOVED), "(?:the |your |their (?:owner's )?)?"
        self._forms: list[tuple[str, Callable[..., None]]] = [
            (
                r"(?:a game )?(?:for )?(?:exactly )?(\w+)(?: ?(?:to|or|–|-) ?(\w+))? players?(?:, usually (\w+))?",
                self._players,
            ),
            (r"each player (?:has|is|plays|gets) an? (\w+): (.+)", self._roles),
            (r"(?:each player|every player|everyone) (?:also )?(?:has|starts with) (.+)", self._players_have),
            (r"(?:the table (?:also )?has|there is|there are) (.+)", self._table_has),
            (r"(?:each|a) card (?:can|may) (?:carry|hold|have) (.+)", self._cards_carry),
            (r"(?:each|every) card has (.+)", self._cards_have),
            (r"(?:a|each) (player|card) (?:can|may) be (.+)", self._statuses),
            (r"one player (?:at a time )?(?:is|can be|may be) (.+)", self._titles),
            (r"(?:the )?players play (?:in (\w+) teams(?:, sitting alternately)?|together|as one team)", self._teams),
            (r"(?:this is )?a co ?operative game()", self._teams),
            (rf"({moved}) cards go (?:to|in|into|on|onto) ({the})(.+)", self._target),
            (rf"cards are ({moved}) from ({the})(.+)", self._source),
            (r"costs are paid in (.+?)(,? when a card is played)?", self._currency),
            (rf"(?:a|each) card costs ({_NUMBER}) less for each (.+) on it", self._discount),
            (r"damage takes (.+)", self._damage),
            (r"(?:the )?discards are (?:never|not) reshuffled", self._no_reshuffle),
        ]

    def read(self, start: int, sentence: str) -> None:
        self._start = start
        sentence = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", sentence.replace("’", "'"))
        try:
            for form, read in self._forms:
                if found := re.fullmatch(form, sentence, re.IGNORECASE):
                    read(*(text if read == self._roles else text and text.lower() for text in found.groups()))
                    return
            raise _Unclear(f"This is not understood. {_ADVICE} Start a remark with >.")
        except _Unclear as error:
            self.problems.append(self.document.problem(start, f'"{sentence[:200]}": {error}'))

    def _amount(self, text: str) -> Amount | None:
        if text.startswith("{"):
            if text[1:-1] not in self.document.keys:
                raise _Unclear(f"{text} has no number. Give it one, as in {text[:-1]} = 3}}.")
            return text[1:-1]
        found = numbers_in(text)
        return int(found[0].value or 0) if found else None

    def _whole(self, text: str, least: int, most: int) -> int:
        number = self._amount(text)
        if not isinstance(number, int) or not least <= number <= most:
            raise _Unclear(f'"{text}" must be a number from {least} to {most}.')
        return number

    def _players(self, fewest: str, most: str | None, usual: str | None) -> None:
        low = self._whole(fewest, 1, MAX_SEATS)
        self.parts.players = (low, self._whole(most or fewest, low, MAX_SEATS))
        self.parts.usual_players = self._whole(usual or fewest, *self.parts.players)
        self.has_players = True

    def _roles(self, word: str, names: str) -> None:
        roles = tuple(re.sub(r"(?i)^(the|an?) ", "", name) for name in _listed(names))
        if len(set(map(key_of, roles))) < len(roles) or len(roles) > MAX_ROLES:
            raise _Unclear(f"Name up to {MAX_ROLES}, each once.")
        for role in roles:
            self._require_new(role)
        self.parts.role, self.parts.roles = word.lower(), roles

    def _require_new(self, name: str, owner: str = "") -> None:
        parts = self.parts
        if not re.fullmatch(r"[^\W\d_]+( [^\W\d_]+){0,3}", name) or numbers_in(name):
            raise _Unclear(f'"{name}" is no name. A name has up to 4 words, and no number. {_ADVICE}')
        if re.search(r"\b(that|which|who|with|each|per|for|is|are|cards)\b", name):
            raise _Unclear(f'"{name}" is not understood. {_ADVICE}')
        taken = [one.name for one in parts.zones if owner in ("", one.owner)]
        taken += [*(one.name for one in parts.counters), *(status for status, _ in parts.statuses), *parts.titles]
        if any(same(name, other) for other in taken):
            raise _Unclear(f'There is already a part called "{name}".')
        marks = sum(one.owner == CARD for one in parts.counters) + sum(of == CARD for _, of in parts.statuses)
        if len(taken) >= MAX_NAMED or marks >= MAX_CARRIED:
            raise _Unclear(f"A game has at most {MAX_NAMED} parts, and a card carries at most {MAX_CARRIED} things.")

    def _players_have(self, items: str) -> None:
        for item in _listed(items):
            self._item(item, PLAYER)

    def _table_has(self, items: str) -> None:
        for item in _listed(items):
            self._item(item, TABLE)

    def _cards_carry(self, items: str) -> None:
        for item in _listed(items):
            self._item(item, CARD)

    def _item(self, text: str, owner: str) -> None:
        first, _, rest = text.partition(" ")
        number = self._amount(first)
        found = _ITEM.fullmatch(rest if number is not None or first in ("a", "an", "some") else text)
        if not found:
            raise _Unclear(f'"{text}" is not understood. {_ADVICE}')
        name, seen_by = found["name"], _SEEN_BY.get(found["after"] or found["before"].strip())
        noun = stem(name.split()[-1])[0]
        is_counted = first not in ("a", "an") and (noun in ("trick", "hand", "lot", "line") or owner == PLAYER)
        if owner != CARD and (found["cards"] or (re.fullmatch(_ZONES, noun) and not is_counted)):
            self._add_zone(name, owner, seen_by, 1 if number is None else self._whole(first, 1, 12))
            return
        self._require_new(name)
        if seen_by not in (None, "all"):
            raise _Unclear(f'Only cards can be hidden. If "{name}" holds cards, write "a {name} of cards".')
        most = self._amount(found["most"]) if found["most"] else None
        signed = bool(found["signed"]) or (noun in ("point", "score") and owner == PLAYER)
        self.parts.counters.append(Counter(name, owner, number or 0, most, signed))

    def _add_zone(self, name: str, owner: str, seen_by: str | None, copies: int) -> None:
        self._require_new(name, owner)
        is_deck = bool(re.search(rf"\b({_DECKS})s?$", name))
        seen_by = seen_by or ("nobody" if is_deck else "owner" if name.endswith("hand") else "all")
        if owner == TABLE and seen_by in ("owner", "others"):
            seen_by = "nobody"
        if copies > 1 and owner == PLAYER:
            raise _Unclear("A player has one zone of each name. Give each its own name.")
        self.parts.zones.append(ZonePart(stem(name)[0] if copies > 1 else name, owner, seen_by, is_deck, copies))

    def _cards_have(self, items: str) -> None:
        for item in _listed(items):
            self.parts.columns[key_of(re.sub(r"^an? ", "", item))] = self._start

    def _statuses(self, owner: str, names: str) -> None:
        for name in _listed(names):
            self._require_new(name)
            self.parts.statuses.append((name, owner))

    def _titles(self, names: str) -> None:
        for name in (re.sub(r"^the ", "", name) for name in _listed(names)):
            if name != "first player":
                self._require_new(name)
                self.parts.titles.append(name)

    def _teams(self, count: str | None) -> None:
        self.parts.teams = self._whole(count, 2, 4) if count else 1

    def _zone(self, whose: str, name: str) -> ZonePart:
        zone = (whose == "the " and self.parts.zone(name, owner=TABLE)) or self.parts.zone(name)
        if zone is None or zone.copies > 1:
            hint = did_you_mean(name, [one.name for one in self.parts.zones])
            raise _Unclear(f'There is no one zone called "{name}" before this.{hint}')
        return zone

    def _target(self, moved: str, whose: str, name: str) -> None:
        self.parts.targets[_MOVED[moved]] = self._zone(whose, name)

    def _source(self, moved: str, whose: str, name: str) -> None:
        self.parts.sources[_MOVED[moved]] = self._zone(whose, name)

    def _counter(self, name: str) -> Counter:
        counter = self.parts.counter(name)
        if counter is None or counter.owner != PLAYER:
            hint = did_you_mean(name, [one.name for one in self.parts.counters])
            raise _Unclear(f'Players are not said to have "{name}" before this.{hint}')
        return counter

    def _currency(self, name: str, when_played: str | None) -> None:
        self.parts.currency, self.parts.pays_to_play = self._counter(name), bool(when_played)

    def _discount(self, amount: str, name: str) -> None:
        counter, less = self.parts.counter(name), self._amount(amount)
        if counter is None or counter.owner != CARD or less is None:
            raise _Unclear(f'Say before this "Each card can carry {name}s.", and give a number here.')
        self.parts.discount = (counter, less)

    def _damage(self, names: str) -> None:
        listed = re.split(r"(?: first)?,? (?:and )?then ", names)
        if len(listed) > 2:
            raise _Unclear('Damage takes one counter or two, as in "Damage takes armor first, then health."')
        self.parts.damage = tuple(map(self._counter, listed))

    def _no_reshuffle(self) -> None:
        self.parts.reshuffles = False


def _add_defaults(parts: Parts) -> None:
    """What goes without saying."""
    if not parts.zone("trash"):
        parts.zones.append(ZonePart("trash", TABLE, "all", implied=True))
    box = parts.zone("box", owner=TABLE) or ZonePart("box", TABLE, "nobody", implied=True)
    parts.zones += [box] if box.implied else []
    if not parts.points and not parts.counter("points", "victory points", "score"):
        parts.counters.append(Counter("points", PLAYER, signed=True))
    hand, discards = parts.zone("hand"), parts.zone("discard pile", "discards", "graveyard")
    deck = parts.zone(*_DECKS.split("|")) or next((zone for zone in parts.zones if zone.is_deck), None)
    supply = parts.sources.get("buy") or parts.zone("supply", "market", "shop", "market row", owner=TABLE)
    own_discards = discards if discards and discards.owner == PLAYER else None
    gained = parts.targets.get("gain") or parts.targets.get("buy") or own_discards or hand
    in_play = parts.zone("play area", "tableau", "battlefield", "field", "trick")
    sources = dict.fromkeys(("discard", "trash", "play", "put", "give", "reveal", "remove", "choose"), hand)
    sources |= {"draw": deck, "buy": supply, "gain": parts.zone("supply", owner=TABLE) or supply}
    targets = {"draw": hand, "take": hand, "give": hand, "discard": discards, "gain": gained, "buy": gained}
    targets |= {"play": in_play or discards, "trash": parts.zone("trash"), "remove": box}
    targets["destroy"] = parts.targets.get("trash") or targets["trash"]
    parts.sources = {verb: zone for verb, zone in sources.items() if zone} | parts.sources
    parts.targets = {verb: zone for verb, zone in targets.items() if zone} | parts.targets
    if (drawn_from := parts.sources.get("draw")) and not drawn_from.is_deck:
        parts.sources["draw"] = parts.zones[parts.zones.index(drawn_from)] = replace(drawn_from, is_deck=True)
    parts.currency = parts.currency or parts.counter("coins", "gold", "money")
    if not parts.damage and (health := parts.counter("health", "life", "lives", "hit points")):
        parts.damage = (health,)
