"""The vocabulary's part of the grammar: the rules that each declared word brings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from .english import ONE, ZERO
from .grammar import Rule, rule
from .phrases import OWN
from .tree import YOU, Node
from .words import (
    Amount,
    Event,
    Kind,
    Modifier,
    Named,
    Order,
    Phrases,
    Property,
    Quantity,
    Remark,
    Reminder,
    Test,
    Unit,
    Verb,
    Word,
    listed,
)

# How many "any number" may be.
ANY_NUMBER = Node("number", value=20)


def _uses(category: str, phrases: Phrases, op: str, word: Word, **fixed: Any) -> Iterator[Rule]:
    """A word's own slots are kept apart, so that their names can be any."""

    def meaning(at: int, slots: dict[str, Any]) -> list[Node]:
        own = slots.pop(OWN, None)
        return [Node(op, at, word=word, args=Node("args", **slots), own=own, **fixed)]

    for phrase in listed(phrases):
        yield Rule(category, phrase, meaning, personal=op == "verb")


def rules_for(word: Word) -> Iterator[Rule]:
    match word:
        case Kind() if word.noun or word.name == "player":
            yield from _kind_rules(word)
        case Unit():
            yield from _unit_rules(word)
        case Quantity():
            yield from _quantity_rules(word)
        case Verb():
            yield from _uses("action", word.phrases, "verb", word)
        case Amount():
            yield from _uses("term", word.phrases, "amount", word)
            yield from _uses("counted", word.each, "amount", word)
        case Test():
            yield from _uses("claim", word.phrases, "test", word)
        case Property():
            for place in ("before", "after", "noun"):
                yield from _uses(f"{word.kind}_{place}", getattr(word, place), "property", word)
            for phrase in listed(word.does):
                # What follows "is" can follow "is not" too.
                verb, _, rest = phrase.partition(" ")
                place, phrase = ("quality", rest) if verb in ("is", "is~") else ("does", phrase)
                yield from _uses(f"{word.kind}_{place}", phrase, "property", word)
        case Named():
            yield from _uses(word.kind, word.phrases, "named", word, kind=word.kind)
        case Order():
            for phrase in listed(word.phrases):
                yield rule(word.kind, f"({phrase}) {{things:{word.kind}_set}}", "ordered", word=word, kind=word.kind)
        case Event():
            for phrase in listed(word.phrases):
                yield from _uses(
                    "event" if "{who}" in phrase or "{who:" in phrase else "happening", phrase, "event", word
                )
            yield from _uses("forbidden_thing", word.cannot, "forbid", word)
        case Modifier():
            for phrase in listed(word.phrases):
                if phrase.startswith("cannot "):
                    yield from _uses("forbidden_thing", phrase.removeprefix("cannot "), "modifier", word)
                else:
                    yield from _uses("action", phrase, "modifier", word)
        case Reminder():
            yield from (rule("reminder", phrase, "reminder", word=word) for phrase in listed(word.phrases))
        case Remark():
            yield from (rule("remark", phrase, "remark", word=word) for phrase in listed(word.phrases))


def _kind_rules(kind: Kind) -> Iterator[Rule]:
    name = kind.name
    noun = kind.noun or "(player|opponent|person)"
    things, head, quality, does = f"{{things:{name}_set}}", f"{name}_head", f"{name}_quality", f"{name}_does"
    if name != "player":
        yield rule(head, noun, "things", kind=name)
        yield rule(name, "it|there", "pronoun", kind=name)
        yield rule(name, f"no {things}", "no", kind=name)
    yield rule(head, f"{{filter:{name}_noun}}", "things", kind=name)
    yield rule(head, f"{{filter:{name}_before}} {{things:{head}}}", "narrowed")
    yield rule(f"{name}_set", f"{{{head}}}")
    yield rule(f"{name}_set", f"{things} {{filter:{name}_tail}}", "narrowed")
    yield rule(f"{name}_tail", f"{{{name}_after}}")
    yield rule(f"{name}_tail", f"not {{filter:{name}_after}}", "lacking")
    yield rule(f"{name}_tail", f"[and] (that|who|which) {{{does}}}")
    yield rule(does, f"is [currently|already|still] {{{quality}}}")
    yield rule(does, f"happen to be {{{quality}}}")
    yield rule(does, f"(currently|already|still) {{{does}}}")
    yield rule(does, f"is not [currently|already|yet] {{filter:{quality}}}", "lacking")
    yield rule(does, f"do not {{filter:{does}}}", "lacking")
    yield rule(quality, f"{{{name}_before}}")
    yield rule(quality, f"{{{name}_after}}")
    yield rule(quality, f"a {{{name}_noun}}")

    some, choice = f"some_{name}", "(of {chooser:whose} <choice>|[that] {chooser:player} <like>)"
    yield rule(name, f"{{{some}}}")
    yield rule(name, f"\\( {{{name}}} \\)")
    yield rule(some, f"(a|one|some) {things}", "some", kind=name)
    yield rule(some, f"any [one] {things}", "any", kind=name)
    if name != "player":
        yield rule(some, f"a {things} , any {noun}", "some", kind=name)
    yield rule(name, f"(a|one|any) {things} {choice}", "chosen", kind=name)
    yield rule(name, f"(your favorite {things}|(whichever|whatever) {things} you <like>)", "chosen", kind=name)
    yield rule(name, f"[a|one] target {things}", "chosen", kind=name)
    yield rule(name, f"(a|one) (random {things}|{things} [chosen] at random)", "random", kind=name)
    yield rule(name, f"(each|every|all [the|of the|your|of your]) {things}", "each", kind=name)
    yield rule(name, f"(that|the same|that same) {noun}", "that", kind=name)
    yield rule(name, f"the (chosen|named) {noun}|the {noun} [that] you (chose|named|picked)", "the_chosen", kind=name)
    yield rule("action", f"<choose> {{thing:{name}}}", "pick")
    yield rule("action", f"consider {{thing:{name}}}", "pick", considered=True)
    yield rule("claim", f"{{thing:{name}}} {{filter:{does}}}", "fits")
    yield rule("claim", f"there is {{bound:how_many}} {things}", "there_are")
    yield rule("claim", f"(there is no such {noun}|no such {noun} exist)", "did", negated=True, unable=True)
    yield rule("counted", things, "count")
    yield rule("sentence", f"(it|that {noun}) (must|have to) be {{filter:{quality}}}", "proviso", kind=name)
    barred = f"{{filter:{quality}}} [[,] (or|nor) {{second:{quality}}}]"
    yield rule("sentence", f"((it|that {noun}) <cannot> be|not) {barred}", "proviso", kind=name, negated=True)
    if name == "player":
        yield rule(name, f"another {things} {choice}", "chosen", kind=name, other=True)
    if kind.names:
        yield from _name_rules(kind)


def _name_rules(kind: Kind) -> Iterator[Rule]:
    name, one, names = kind.name, f"{kind.name}_one", f"{kind.name}_name"
    for value, phrase in enumerate(kind.names):
        yield rule(one, phrase, "name", kind=name, value=value)
    yield rule(names, f"{{{one}}}")
    yield rule(names, f"{{{name}_names}}")
    yield rule(f"{name}_names", f"{{first:{one}}} ([,] or|/) [a] {{rest:{names}}}", "names", kind=name)
    yield rule(f"{name}_names", f"{{first:{one}}} , [a] {{rest:{name}_names}}", "names", kind=name)
    yield rule(name, f"{{{names}}}")
    yield rule(f"{name}_quality", f"[a] {{names:{names}}}", "among")
    it = Node("pronoun", kind=name)
    yield rule("open", f"[on|if|for] [a] {{names:{names}}} (:|-) {{then:sequence}}", "case", thing=it)

    yield rule(
        "sentence",
        f"[on|if] [a] {{names:{names}}} (,|:) {{then:part}} ; (on anything else|anything else|otherwise) <pause> "
        f"{{otherwise:part}}",
        "case",
        thing=it,
    )

    def both_cases(at: int, slots: dict[str, Any]) -> list[Node]:
        second = Node("case", slots["other"].at, thing=it, names=slots["other"], then=slots["otherwise"])
        return [Node("case", at, thing=it, names=slots["names"], then=slots["then"], otherwise=second)]

    # In "Red, orange or yellow: ...", the comma is the list's.
    yield Rule(
        "sentence",
        f"[on|if] [a] {{names:{names}}} (,|=|?|means) {{then:sequence}}",
        lambda at, slots: [] if slots["then"].op == "case" else [Node("case", at, thing=it, **slots)],
    )
    yield Rule(
        "sentence", f"{{names:{names}}} , {{then:part}} (;|,) {{other:{names}}} , {{otherwise:part}}", both_cases
    )
    came_up = "((you|they) (roll|rolled|get|got|flip)|it (come up|land|land on|show))"
    yield rule("claim", f"{came_up} [a] {{names:{names}}}", "came_up", thing=it)


def _unit_rules(unit: Unit) -> Iterator[Rule]:
    name, noun = unit.name, f"({unit.noun})"
    after = f"[[<extra>] {noun}]" if unit.bare else f"[<extra>] {noun}"
    yield rule(name, f"[+] {{plain}} {after}")
    yield rule(name, f"{{many}} {after}")
    if unit.bare:
        yield rule(name, "{plain} more")
    yield rule(name, f"(a|another) [<extra>|whole|whopping] {{plain}} {after}")
    yield rule(name, f"(just|only) {{plain}} {after}")
    yield rule(name, f"{{plain}} (whole|big|giant|little|tiny|measly|shiny) {noun}")
    yield Rule(name, f"(a [<extra>|single|whole|big|giant|little|tiny]|another) {noun}", lambda at, slots: [ONE])
    yield rule(name, f"([a number of] {noun} equal to|as many {noun} as) {{amount}}")
    yield rule(name, f"as many {noun} as (there are {{counted}})")
    yield rule("other_amount", f"{{amount:plain}} {noun}", "other_amount", unit=name)
    if unit.up_to:
        yield rule(name, f"up to {{most:plain}} {after} [of {{chooser:whose}} choice]", "up_to")
        yield rule(name, f"any number of {noun}|as many {noun} as you <like>", "up_to", most=ANY_NUMBER)


def _half(quantity: Quantity, up: bool | None, at: int, slots: dict[str, Any]) -> list[Node]:
    return [Node("half", at, first=Node("quantity", at, word=quantity, stock=True, **slots), up=up)]


def _quantity_rules(quantity: Quantity) -> Iterator[Rule]:
    noun, have = f"({quantity.noun})", "(have|hold|own|is holding|[have|'s] got)"
    held = "[in [your|their] hand]"
    if quantity.shared:
        yield rule("term", f"the {noun}", "quantity", word=quantity)
        yield rule("counted", noun, "quantity", word=quantity)
        return
    yield rule("term", f"{{whose}} {noun}", "quantity", word=quantity)
    yield rule("counted", f"{noun} [that] {{whose:player}} {have} {held}", "quantity", word=quantity)
    yield rule("counted", f"{noun} in {{whose}} (hand|purse|pocket)", "quantity", word=quantity)
    yield rule("counted", f"[one] of {{whose}} {noun}", "quantity", word=quantity)
    yield rule(quantity.name, f"all [of] [{{whose}}] {noun}", "quantity", word=quantity, stock=True)
    for rounding, up in (("", None), ("([,] <round_up>|\\( <round_up> \\))", True)):
        yield Rule(quantity.name, f"half [of] {{whose}} {noun} {rounding}", partial(_half, quantity, up))
    yield Rule(
        "question",
        f"{{bound:how_many}} {noun} [left]",
        lambda at, slots: [Node("fits", at, thing=YOU, filter=Node("has", at, word=quantity, **slots))],
    )
    for place, verb in (("does", have), ("after", "(with|holding)")):
        category = f"player_{place}"
        yield rule(category, f"{verb} {{bound:how_many}} {noun} [left] {held}", "has", word=quantity)
        yield rule(category, f"{verb} {{low:plain}} {noun} or more {held}", "has", word=quantity)
        yield rule(category, f"{verb} {{high:plain}} {noun} or (less|fewer) {held}", "has", word=quantity)
        yield rule(category, f"{verb} more {noun} than {{above:player}} [do|have]", "has_than", word=quantity)
        yield rule(category, f"{verb} (fewer|less) {noun} than {{below:player}} [do|have]", "has_than", word=quantity)
        yield rule(category, f"{verb} [the] most {noun}", "has_most", word=quantity)
        yield rule(category, f"{verb} [the] (fewest|least) {noun}", "has_most", word=quantity, fewest=True)
    yield rule("player_after", f"without (a|any) {noun}", "has", word=quantity, bound=Node("bound", exactly=ZERO))
    for phrase, fewest in (("most", None), ("(fewest|least)", True)):
        most = Node("has_most", word=quantity, fewest=fewest)
        yield rule("player", f"the player (with|who {have}) [the] {phrase} {noun}", "any", kind="player", filter=most)
