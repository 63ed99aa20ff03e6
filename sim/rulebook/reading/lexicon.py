"""The words that one game's own parts, phases and sheet bring."""

from collections.abc import Iterator
from typing import Any

from ...engine.language.english import ZERO
from ...engine.language.grammar import Rule, rule
from ...engine.language.quantities import phrases_for
from ...engine.language.tokens import COLUMN, DIE, NUMBER, cut, stem
from ...engine.language.tree import Node, Refusal
from ...engine.language.words import Amount, Event, Idiom, Kind, Named, Property, Quantity, Unit, Verb, Word
from .. import meanings as do
from ..glossary import KIND_COLUMNS, Glossary, Trait, spoken
from ..meanings import Meaning
from ..parts import CARD, PLAYER, TABLE, Counter, ZonePart, same
from ..playing import state as numbers
from ..playing.state import DID, HEARD_VERBS, VERBS, WOULD

Entry = Word | Rule

_SAID = {"trash": "(trash~|destroy|scrap)", "reveal": "(reveal~|show)", "buy": "(buy~|purchase)"}
_DONE = {"buy": "bought", "draw": "drawn", "trash": "(trashed|destroyed)"}
HAPPENS = {
    verb: Event(
        DID + number, f"{_SAID.get(verb, verb + '~')} {{card}}", details={"card": "card"}, cancellable=verb == "play"
    )
    for number, verb in enumerate(VERBS[:HEARD_VERBS])
}
WOULD_HAPPEN = {
    HAPPENS[verb]: Event(WOULD + number, f"would {verb} {{card}}", details={"card": "card"}, cancellable=True)
    for number, verb in enumerate(VERBS[:HEARD_VERBS])
}
IS_DAMAGED = Event(
    numbers.DAMAGED,
    ["(is~|be) dealt damage [by {by:player}] [with {card}]", "(take damage|(is|be) (damaged|hit)) [from {card}]"],
    details={"by": "player", "amount": "amount", "card": "card"},
    cancellable=True,
    cannot=["be dealt damage", "(take damage|be damaged)"],
)
GAME_ENDS = Event(numbers.GAME_ENDS, "reach~ the end of the game")
IS_IN = Property("player", Meaning(do.is_in_round), after="still in", does="is~ (still in|in) the round")
SHUFFLE = Verb("shuffle~ {zone}", Meaning(do.shuffle))
DROP_OUT = Verb(
    ["drop~ out of the round", "is out of the round|drop out|fold|leave the round"], Meaning(do.drop_out, 1)
)
KNOCK_OUT = Verb(
    ["is~ knocked out", "is (eliminated|out of the game)|lose [the game]", "(knock out|eliminate) {who}"],
    Meaning(do.put_out),
)
IS_PARTNER = Property("player", Meaning(do.is_partner), after="on {whose} team")


def phrase_of(name: str) -> str | None:
    """A name as a phrase, unless it has numbers or marks in it."""
    try:
        sentences = cut(f"a {name}", {}).sentences
    except Refusal:
        return None
    words = [token.word for token in sentences[0][1:]] if len(sentences) == 1 else []
    is_plain = all((word.isalnum() or word == "'s") and word not in (NUMBER, DIE, COLUMN, "one") for word in words)
    return name.replace("-", " ").replace("’", "'").replace("s' ", "s 's ") if words and is_plain else None


def unit_of(counter: str) -> str:
    """The name of its `Unit` and its `Quantity`, which no part of the grammar has."""
    return f"{counter.replace(' ', '_')}_count"


def singular(name: str) -> str:
    *first, last = name.split()
    return " ".join([*first, stem(last)[0] if stem(last)[1] else last])


def entries(glossary: Glossary) -> Iterator[Entry]:
    parts = glossary.parts
    yield from (Kind("card", "card", question="Which card?"), Kind("zone"))
    yield from _general(glossary)
    yield from _sheet(glossary)
    for zone in parts.zones:
        yield from _zone(zone, glossary)
    for counter in parts.counters:
        if trait := glossary.trait_held(counter):
            yield from _trait_holder(counter, trait)
        else:
            yield from _carried(counter.name) if counter.owner == CARD else _counter(counter, glossary)
    for name, owner in parts.statuses:
        yield from _status(name) if owner == PLAYER else _card_status(name)
    for title in parts.titles:
        yield from _title(title)
    for number, role in enumerate(parts.roles):
        yield Property("player", Meaning(do.has_role, number), noun=role)
    for name in glossary.phases:
        yield from _phase(name)
    if parts.damage:
        yield from _damage(glossary)


def _general(glossary: Glossary) -> Iterator[Entry]:
    for verb, event in HAPPENS.items():
        yield event
        done = _DONE.get(verb, f"{verb}ed")
        for phrase, word in ((f"{{card}} is {done}", event), (f"{{card}} would be {done}", WOULD_HAPPEN[event])):
            yield Rule("event", phrase, lambda at, slots, word=word: [_event(at, word, slots)])  # type: ignore[misc]
    yield from (GAME_ENDS, IS_IN, IS_PARTNER, Event(numbers.KNOCKED_OUT, "is~ (knocked out|eliminated)"))
    yield Property("player", Meaning(do.is_out_of_round), after="out of the round")
    yield Property("player", Meaning(do.is_out_of_round), does="have~ (passed|folded|dropped out)")
    yield Idiom("{whose} (partner|teammate)", "another player on {whose} team", type="player")
    yield Named("player", "the [next] player after {whom}", Meaning(do.next_player, True))
    yield Named("player", "the player before {whom}", Meaning(do.next_player, False))
    yield Idiom("the next player", "the player after you", type="player")
    yield Idiom("the previous player", "the player before you", type="player")
    yield Idiom("skip {whom}|{whom} is skipped", "{whom} misses a turn", type="clause")
    yield DROP_OUT
    yield Verb(["is~ back in the round", "rejoin the round"], Meaning(do.drop_out, 0))
    yield KNOCK_OUT
    yield Verb(["take~ an extra turn", "take another turn|(go|play) again"], Meaning(do.add_one, numbers.EXTRA_TURNS))
    yield Verb(
        ["miss~ a turn", "(miss|skip|lose) (a|(your|their) [next]) turn"], Meaning(do.add_one, numbers.LOST_TURNS)
    )
    yield Verb(["reverse~ the order of play", "reverse [the] (direction [of play]|turn order)"], Meaning(do.reverse))
    yield SHUFFLE
    yield Verb("(swap~|exchange|trade) {zone} (with|and|for) {other:zone}", Meaning(do.swap))
    yield Amount("the number of players at the start", Meaning(do.seats))
    if glossary.parts.roles:
        role = glossary.parts.role
        cards = f"(the cards of (your|their) {role}|(your|their) {role} 's card)"
        yield rule("action", f"(put|place|shuffle) {cards} {{to:place}}", "bring_in", by_role=True)


def _event(at: int, word: Event, slots: dict[str, Any]) -> Node:
    return Node("event", at, word=word, args=Node("args", **slots))


def _sheet(glossary: Glossary) -> Iterator[Entry]:
    parts = glossary.parts
    for column in glossary.columns:
        yield rule("field", spoken(column), "field", name="worth" if column == "points" else column)
    if "points" not in glossary.columns:
        yield rule("field", "point", "field", name="worth")
    for kind, rows in glossary.kinds.items():
        yield rule("card_before", kind, "rows", name=kind, rows=rows)
        # "2 points" are no cards, even in a game that has points cards.
        yield rule("card_noun", kind, "rows", name=kind, rows=rows, counter=bool(parts.counter(kind)) or None)
    for row, name in enumerate(glossary.sheet.names):
        named = {"name": name, "rows": frozenset([row]), "noun": True}
        yield rule("card_noun", f"({name_phrase(name, row)}) [card]", "rows", **named)
        yield Rule("zone", f"the ({name_phrase(name, row)}) pile", lambda at, slots, named=named: [_pile(at, named)])  # type: ignore[misc]
    for trait in glossary.traits.values():
        yield from _trait(trait, glossary)


def name_phrase(name: str, row: int) -> str:
    """A name that cannot be a phrase is found in a text before that is parsed, and stands as one word."""
    return phrase_of(name) or f"#name{row}"


def _pile(at: int, named: dict[str, Any]) -> Node:
    return Node("pile", at, kind="zone", filter=Node("rows", at, **named))


def _trait(trait: Trait, glossary: Glossary) -> Iterator[Entry]:
    name, noun, kind = trait.name, spoken(trait.name), trait_kind(trait.name)
    yield rule("alike", noun, "field", name=name)
    same_as = Meaning(do.is_alike, name)
    yield Property("card", same_as, after=f"(of|with|in) the same {noun} as {{other:card}}")
    if name in KIND_COLUMNS:
        return
    is_names = name == "name"
    names = [(name_phrase(value, row) if is_names else phrase_of(value)) for row, value in enumerate(trait.values)]
    values = [phrase or f"#{kind}{index}" for index, phrase in enumerate(names)]
    yield Kind(kind, "(card name|name)" if is_names else noun, names=values)
    yield Property(kind, Meaning(do.differs), after=f"(other than|except) {{other:{kind}}}")
    yield Named(kind, [f"the {noun} of {{card}}", f"{{card}} 's {noun}"], Meaning(do.cell, name))
    yield Idiom(f"its {noun}", f"the {noun} of it", type=kind)
    yield (has := Property("card", Meaning(do.has_trait, name), after=f"(of|with) {{value:{kind}}}"))
    yield Rule(
        "matched", f"{{value:{kind}}}", lambda at, slots: [Node("property", at, word=has, args=Node("args", **slots))]
    )
    yield Idiom(f"(of|with) the same {noun}", f"of the same {noun} as that card", type="card_after")
    if is_names:
        yield rule("action", "(name|announce) {thing:name}", "pick")
        yield Idiom("(named|guessed) card", "card with that name", type="card_set")
        yield Idiom("is the (named|guessed) card", "is of that name", type="card_does")
        return
    yield rule("action", f"(name|announce) {{thing:{kind}}}", "pick")
    for value, phrase in enumerate(names):
        if phrase and not any(same(phrase, other) for other in (*glossary.sheet.names, *glossary.kinds)):
            for category in ("card_before", "card_noun"):
                yield rule(category, phrase, "rows", name=trait.values[value], rows=trait.rows_with(value))


def trait_kind(column: str) -> str:
    """The name of its `Kind`, which no part of the grammar has."""
    return "name" if column == "name" else f"{'_'.join(spoken(column).split())}_trait"


def _trait_holder(counter: Counter, trait: Trait) -> Iterator[Entry]:
    name, kind = counter.name, trait_kind(trait.name)
    short = name.removesuffix(spoken(trait.name)).strip()
    whose = "the" if counter.owner == TABLE else "{whose}"
    yield Named(kind, f"{whose} {name}", Meaning(do.trait_held, counter))
    whose = "the" if counter.owner == TABLE else "{who:whose}"
    value = f"{{value:{kind}}}"
    yield Verb(
        [
            f"set~ {whose} {name} to {value}",
            f"{whose} {name} (become|is|is now) {value}",
            f"{value} become {whose} {name}",
        ],
        Meaning(do.set_trait, counter),
    )
    if counter.owner == TABLE and short:
        yield Property("card", Meaning(do.has_held_trait, counter), before=short, noun=short)


def _zone(zone: ZonePart, glossary: Glossary) -> Iterator[Entry]:
    parts, name = glossary.parts, zone.name
    noun = "(discard pile|discard)" if name in ("discard pile", "discards") else f"({name})"
    if zone is parts.sources.get("draw") and name in ("deck", "draw pile"):
        noun = "(deck|draw pile)"
    if zone.copies > 1:
        yield from _family(zone)
    elif zone.owner == TABLE:
        yield rule("zone", f"the [whole|entire] {noun}", "zone", kind="zone", part=zone)
    else:
        yield rule("zone", f"{{whose}} [whole|entire] {noun}", "zone", kind="zone", part=zone)
        yield rule("zone", f"the {noun} of {{whose:player}}", "zone", kind="zone", part=zone)
        yield Idiom(f"(swap|exchange|trade) {noun} with {{whom}}", f"swap your {name} with the {name} of {{whom}}")
        yield rule("card_after", f"in (any|any player 's|all) {noun}", "anyones", part=zone)
        passes = f"(each player|everyone|all players) pass (their|your) {noun} [on] "
        passes += "[to (the|their|your)] [player (on|to) their]"
        for way, step in (("(left|clockwise)", 1), ("right", -1)):
            yield rule("clause", f"{passes} {way}", "pass_zones", part=zone, step=step)
    if zone is parts.zone("hand", owner=PLAYER):
        yield rule("card_after", "(in|from) hand", "held")
        yield Idiom(
            "empty (their|your) hand|(get rid of|play) all [of] their cards", "holds no cards", type="player_does"
        )
    if zone is glossary.play_area:
        yield rule("card_after", "in play", "anyones", part=zone)
        yield rule(
            "card_after",
            "[that] {whose:player} (have in play|control)",
            "in",
            zone=Node("zone", kind="zone", part=zone),
        )
        yield rule("far_place", "into play", "place", zone=Node("zone", kind="zone", part=zone))


def family_kind(zone: ZonePart) -> str:
    return f"{zone.name.replace(' ', '_')}_zone"


def _family(zone: ZonePart) -> Iterator[Entry]:
    kind = family_kind(zone)
    yield Kind(kind, zone.name, zone.copies, question=f"Which {zone.name}?")
    yield rule("zone", f"{{member:{kind}}}", "zone", kind="zone", part=zone)
    for nth, ordinal in enumerate(("first", "second", "third", "fourth", "fifth", "sixth")[: zone.copies]):
        yield Named(kind, f"the {ordinal} {zone.name}", Meaning(do.constant, nth))
    empty = {"part": zone, "bound": Node("bound", exactly=ZERO)}
    yield rule(f"{kind}_before", "empty", "member_holds", **empty)
    yield rule(f"{kind}_does", "(have|hold) {bound:how_many} {things:card_set}", "member_holds", part=zone)
    yield rule(f"{kind}_after", "with {bound:how_many} {things:card_set}", "member_holds", part=zone)
    yield rule(f"{kind}_tail", f"{{first:{kind}_tail}} or {{rest:{kind}_tail}}", "either_filter")
    yield rule(f"{kind}_after", "whose top card {filter:card_does}", "member_top", part=zone)
    for extreme, lowest in (("<highest>", None), ("<lowest>", True)):
        phrase = f"the {{things:{kind}_set}} with the {extreme} top card"
        yield rule(kind, phrase, "best_member", kind=kind, part=zone, lowest=lowest)


def _counter(counter: Counter, glossary: Glossary) -> Iterator[Entry]:
    name, is_points = counter.name, counter is glossary.parts.points
    noun = "<points>" if is_points else "<currency>" if counter is glossary.parts.currency else f"({singular(name)})"
    unit = unit_of(name)
    quantity = Quantity(unit, noun, Meaning(do.value, counter), shared=counter.owner == TABLE)
    yield from (quantity, Unit(unit, noun))
    said, some = phrases_for(quantity), f"{{amount:{unit}}}"
    owned = f"the {noun}" if quantity.shared else f"{{who:whose}} {noun}"
    gains = [*said["gain"], f"(restore|heal|regain|recover) {some}", f"add {{amount}} to {owned}"]
    gains += [f"(add|put) {some} (to|on) the table"] if quantity.shared else []
    gain, pays = Verb(gains, Meaning(do.gain, counter)), Meaning(do.has_enough, counter)
    yield gain
    yield Verb(
        [*said["lose"], f"subtract {{amount}} from {owned}", f"subtract {some}"],
        Meaning(do.lose, counter),
        affords=pays,
    )
    yield Verb(said["pay"], Meaning(do.lose, counter), affords=pays)
    settings = [
        f"set~ {owned} to {{amount}}",
        f"{owned} (become|is now|go back to) {{amount}}",
        f"reset {owned} to {{amount}}",
    ]
    settle = Verb(settings, Meaning(do.set_to, counter))
    yield settle
    yield Rule("plus", f"+ {{amount:plain}} {noun}", lambda at, slots: [_verb(at, gain, slots)])
    if counter is glossary.parts.currency:
        yield Rule("plus", "+ $ {amount:plain}", lambda at, slots: [_verb(at, gain, slots)])
    yield Rule("holding", f"{{amount:plain}} {noun}", lambda at, slots: [_verb(at, settle, slots)])
    yield rule("action", "set it to {amount}", "set_it", word=settle, counter=counter)
    if quantity.shared:
        yield rule(
            "claim",
            f"(there is|the table have) {{bound:how_many}} {noun}",
            "compare",
            amount=Node("quantity", word=quantity),
        )
        yield from _pot(counter, glossary)
        return
    yield Verb(said["steal"], Meaning(do.steal, counter), gives="amount", takes=True)
    yield Verb(said["give"], Meaning(do.give, counter), affords=pays, gives="amount")
    yield rule("player_does", f"(reach|get to) {{low:plain}} [or more] {noun}", "has", word=quantity)
    yield rule("measure", noun, "quantity", word=quantity)
    yield rule(unit, f"{{whose}} {noun}", "quantity", word=quantity)
    yield Rule("action", "have {holdings}", lambda at, slots: [Node("has_now", at, **slots)])
    yield from (rule("holdings", "{holding}"), rule("holdings", "{first:holding} (,|[,] and) {rest:holdings}", "and"))
    which, detail = glossary.number(name), {"amount": "amount"}
    yield Event(numbers.GAINS_NUMBER, f"(gain~|get) [a|any] {noun}", details=detail, which=which)
    yield Event(numbers.LOSES_NUMBER, f"(lose~|pay|spend) [a|any] {noun}", details=detail, which=which)
    reaches = "(reach|drop to|fall to|hit|be reduced to|is reduced to)"
    runs_out = f"{{who:whose}} {noun} [would] {reaches} {{zero:plain}} [or less]"
    yield Event(numbers.RUNS_OUT, [f"run~ out of {noun}", runs_out], which=which)


def _pot(pot: Counter, glossary: Glossary) -> Iterator[Entry]:
    """Players pay into a counter of the table's, and take from it."""
    own = [one for one in glossary.counters if one.owner == PLAYER]
    besides_points = [one for one in own if one is not glossary.parts.points] or own
    stake = (
        glossary.parts.currency or glossary.parts.counter("chips") or (len(besides_points) == 1 and besides_points[0])
    )
    for counter in own:
        some, about = f"{{amount:{unit_of(counter.name)}}}", (counter, pot)
        pays = f"(pay~|put|add|bet|ante) {some} (into|to|in) the {pot.name}"
        yield Verb(pays, Meaning(do.pay_in, about), affords=Meaning(do.has_enough, counter))
        yield Verb(f"take~ {some} from the {pot.name}", Meaning(do.take_out, about))
        if counter is stake:
            yield Idiom(
                f"(take|win|collect) the {pot.name}", f"take {counter.name} equal to the {pot.name} from the {pot.name}"
            )


def _verb(at: int, word: Verb, slots: dict[str, Any]) -> Node:
    return Node("verb", at, word=word, args=Node("args", **slots))


def _carried(name: str) -> Iterator[Entry]:
    unit = unit_of(name)
    some = f"{{amount:{unit}}}"
    yield from (Unit(unit, f"({singular(name)})"), rule("carried", name, "field", name=name))
    yield Verb(f"(put~|place|add) {some} (on|to) {{card}}", Meaning(do.add_mark, (name, 1)))
    has = Meaning(do.carries_enough, name)
    yield Verb(f"(remove~|take) {some} (from|off) {{card}}", Meaning(do.add_mark, (name, -1)), affords=has)
    yield Verb(f"remove~ all [the] {name} from {{card}}", Meaning(do.set_mark, (name, 0)))


def _status(name: str) -> Iterator[Entry]:
    yield Property("player", Meaning(do.has_status, name), before=name)
    yield Verb([f"become~ {name}", f"is [now] {name}"], Meaning(do.set_status, (name, 1)))
    yield Verb([f"is~ no longer {name}", f"stop being {name}"], Meaning(do.set_status, (name, 0)))


def _card_status(name: str) -> Iterator[Entry]:
    yield Property("card", Meaning(do.is_marked, name), before=name)
    becomes = [f"make~ {{card}} {name}", f"{{card}} (become|is now) {name}"]
    yield Verb(becomes, Meaning(do.set_mark, (name, 1)), can=Meaning(do.mark_differs, (name, 1)))
    ends = [f"make~ {{card}} no longer {name}", f"{{card}} is no longer {name}"]
    yield Verb(ends, Meaning(do.set_mark, (name, 0)), can=Meaning(do.mark_differs, (name, 0)))


def _title(name: str) -> Iterator[Entry]:
    yield Named("player", f"the {name}", Meaning(do.holder, name))
    yield Verb([f"become~ the {name}", f"is [now] the [new] {name}"], Meaning(do.take_title, name))
    nobody = Verb(f"leave~ nobody as the {name}", Meaning(do.clear_title, name))
    yield nobody
    yield Rule(
        "clause", f"(nobody is the|there is no) {name} [any more|now]", lambda at, slots: [_verb(at, nobody, slots)]
    )
    for phrase, negated in (
        (f"(there is a|someone is the) {name}", None),
        (f"(there is no|nobody is the) {name}", True),
    ):
        yield rule("claim", phrase, "title_held", name=name, negated=negated)


def _phase(name: str) -> Iterator[Entry]:
    if name == "turn":
        yield rule("action", "(take|play) (a|one|your|their) turn", "phase", name=name)
    elif name != "round":
        verb, noun = "(play|do|hold|resolve|have|carry out)", f"({name}) [phase|step]"
        yield rule("action", f"{verb} [a|the|your|their|another] {noun}", "phase", name=name)
        yield Rule("action", f"{verb} {{times:plain}} {noun}", lambda at, slots: [_repeated(at, name, slots)])
    yield rule(
        "clause",
        f"(the|your|their|this) ({name}) [phase|step] (end|is over) [now|at once|immediately]",
        "leave",
        name=name,
    )
    yield rule("action", f"end (the|your|their|this) ({name}) [phase|step]", "leave", name=name)


def _repeated(at: int, name: str, slots: dict[str, Any]) -> Node:
    return Node("repeat", at, body=Node("phase", at, name=name), **slots)


def _damage(glossary: Glossary) -> Iterator[Entry]:
    yield from (IS_DAMAGED, Unit("damage", "damage", bare=True, up_to=False))
    yield Verb("deal~ {amount:damage} to {whom}", Meaning(do.deal_damage, 0))
    yield Idiom("deal {amount:damage}", "deal {amount} to an opponent")
    yield Verb(["take~ {amount:plain} damage", "take damage equal to {amount}"], Meaning(do.take_damage))
    if len(glossary.parts.damage) > 1:
        ignoring = f"[,] (ignoring|that ignore|through) {glossary.parts.damage[0].name}"
        yield Verb(f"deal~ {{amount:damage}} to {{whom}} {ignoring}", Meaning(do.deal_damage, 1))
        yield Idiom(
            f"deal {{amount:damage}} {ignoring}",
            f"deal {{amount}} to an opponent, ignoring {glossary.parts.damage[0].name}",
        )
    by_an_attack = " with an attack card" if "attack" in glossary.kinds else ""
    yield Idiom("(is|be) attacked", f"is dealt damage{by_an_attack}", type="happening")
    yield Idiom("attacked", f"you are dealt damage{by_an_attack}", type="event")
