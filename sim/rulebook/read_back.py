"""The rules as they are played, with all that went without saying spelt out."""

from collections.abc import Iterator

from ..engine.language.tree import Node
from ..engine.language.wording import plural_of, with_article
from ..engine.rules.game import Inputs
from .assembling.survey import Survey
from .book import Book
from .head_starts import head_starts
from .parts import CARD, PLAYER, TABLE, ZonePart
from .reading.cards import steps_of

Lines = Iterator[tuple[int, str]]

_SEEN = {"all": "everyone sees", "owner": "only they see", "others": "only the others see", "nobody": "nobody sees"}
_PAST = {"play": "Played", "buy": "Bought", "draw": "Drawn", "take": "Taken", "give": "Given"}


def read_back(book: Book, inputs: Inputs) -> list[tuple[int, str]]:
    """Each line has its number in the file, or 0 if the file does not say it."""
    survey = book.linked(inputs).survey
    lines = [(0, "Parts"), *((0, f"  {text}") for text in _parts(survey, book.keys_in(inputs)))]
    for counter, amount in head_starts(survey.glossary, inputs.values).items():
        more = f"{abs(amount)} {'more' if amount > 0 else 'fewer'} {counter.name}"
        lines.append((0, f"  Each seat starts with {more} than the seat before it."))
    phases = sorted(
        survey.phases.values(), key=lambda section: section.at.start if section.at else len(book.document.text)
    )
    for section in (one for one in phases if one["name"] != "end"):
        lines += _section(book, survey, section)
    return [*lines, *_ending(book, survey)]


def _zone(zone: ZonePart) -> str:
    return f"{'your' if zone.owner == PLAYER else 'the'} {zone.name}"


def _parts(survey: Survey, keys: dict[str, int]) -> Iterator[str]:
    parts = survey.parts
    for owner, who in ((PLAYER, "Each player has"), (TABLE, "The table has"), (CARD, "Each card can carry")):
        for zone in (one for one in parts.zones if one.owner == owner and survey.index_of(one) >= 0):
            order = ", in order" if zone in survey.ordered else ""
            name = f"{zone.copies} {plural_of(zone.name)}" if zone.copies > 1 else with_article(zone.name)
            yield f"{who} {name} of cards that {_SEEN[zone.seen_by]}{order}."
        for counter in (one for one in parts.counters if one.owner == owner):
            start, most = (keys.get(str(amount), amount) for amount in (counter.start, counter.most))
            limits = ("" if counter.signed else ", never below 0") + ("" if most is None else f", at most {most}")
            trait = survey.glossary.trait_held(counter)
            yield f"{who} {counter.name}: {f'a {trait.name}, or none' if trait else f'{start} at first{limits}'}."
    used = {
        node["verb"]
        for program in (survey.rules, *survey.cards.values())
        for node in program.walk()
        if node.op == "move"
    }
    for verb, zone in parts.targets.items():
        if verb in used:
            yield f"{_PAST.get(verb, verb.capitalize().removesuffix('e') + 'ed')} cards go to {_zone(zone)}."
    deck = parts.sources.get("draw")
    if deck and (discards := parts.discards_of(deck)):
        yield f"When {_zone(deck)} is empty and a card is needed, {_zone(discards)} is shuffled to make a new one."
    yield "A zone that has too few cards gives those that it has."
    if parts.currency and ("buy" in used or parts.pays_to_play):
        when = "played" if parts.pays_to_play else "bought"
        yield f"A card's cost is paid in {parts.currency.name} when it is {when}."
    if parts.discount:
        counter, less = parts.discount
        yield f"A card costs {keys.get(str(less), less)} less for each of its {counter.name}."
    if parts.damage:
        yield f"Damage takes {', then '.join(counter.name for counter in parts.damage)}."
    if survey.cards_stay:
        yield "A card that stays in play, or whose effect outlasts the turn, is not discarded with its area."
    if any(survey.worths) or survey.changing_worths:
        yield (
            "Cards count only when they are scored."
            if survey.scores_by_hand
            else "Your points count all the cards that you own."
        )
    if parts.teams:
        yield (
            "All play as one team."
            if parts.teams == 1
            else f"Seats make {parts.teams} teams, sitting alternately, whose points are added."
        )


def _steps(book: Book, survey: Survey, step: Node) -> Lines:
    for one in steps_of(step):
        for node, text in survey.vocabulary.wording.outline(one, 1):
            at = node.at or next((inner.at for inner in node.walk() if inner.at), None)
            yield book.document.line_of(at.start) if at else 0, text


def _section(book: Book, survey: Survey, section: Node) -> Lines:
    is_turn, name = section["name"] == "turn", section["name"].capitalize()
    if is_turn and "round" not in survey.phases:
        name += ": players take turns to the left, from the first player. A round is a turn each."
    yield book.document.line_of(section.at.start) if section.at else 0, name
    yield from _steps(book, survey, section["opening"])
    if is_turn and (survey.has_lasting or survey.heard):
        yield 0, "  (Start of turn effects happen.)"
    yield from _steps(book, survey, section["body"])
    if is_turn and (survey.has_lasting or survey.heard):
        yield 0, "  (End of turn effects happen.)"
    if steps_of(section["closing"]):
        yield 0, f"  (The rest happens even if the {section['name']} is ended early.)"
    yield from _steps(book, survey, section["closing"])


def _ending(book: Book, survey: Survey) -> Lines:
    general = survey.rules["general"]
    standing = tuple(step for step in general if step.op in ("ability", "bonus"))
    if standing:
        yield 0, "Always"
        yield from _steps(book, survey, Node("steps", steps=standing))
    yield 0, "End"
    yield from _steps(book, survey, Node("steps", steps=tuple(survey.general("ending"))))
    for part in ("body", "closing"):
        yield from _steps(book, survey, survey.phases["end"][part])
    for op in ("last_standing", "ranking", "tie_break"):
        yield from _steps(book, survey, Node("steps", steps=tuple(survey.general(op))))
    if survey.general("ranking"):
        yield 0, "  Players who are still tied share the win."
