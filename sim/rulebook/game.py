"""A rules file as a `Game`. Every one is compiled as the same game, so no edit compiles anything."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..engine.rules.game import Bot, Game, OpenNumber
from ..engine.rules.zones import MAX_ZONES
from ..engine.schema.limits import MAX_SEATS
from ..engine.schema.sheets import sheet
from ..engine.schema.texts import TextColumn
from . import telling
from .assembling.survey import Survey
from .book import Book
from .examining import Rulebook
from .parts import CARD, TABLE
from .playing import questions, rules, turns
from .playing import state as limits
from .playing.state import VERBS, Cards, Design, Layout, State

_MOST_LABELS = {
    "moves": limits.MAX_MOVES,
    "things": 8000,
    "numbers": limits.MAX_NUMBERS,
    "marks": limits.MAX_MARKS,
    "zones": MAX_ZONES,
    "sentences": limits.MAX_SENTENCES,
    "copies": questions.MAX_COPIES,
    "nothing": 1,
}
_ABOUT_LISTS = "Takes the first entry of its lists that is legal and whose condition holds."


def _open_numbers(survey: Survey) -> Iterator[OpenNumber]:
    """Counters, statuses and titles are open to all. Scores are not among them, since those may count hidden cards."""
    yield from (OpenNumber("role", stride=1), OpenNumber("is_ending"), OpenNumber("last_round"))
    glossary = survey.glossary
    counters = {glossary.number(one.name): one for one in glossary.parts.counters if one.owner != CARD}
    of_the_table = {limits.ROUND, limits.REVERSED, *map(glossary.number, glossary.parts.titles)}
    of_the_table |= {number for number, counter in counters.items() if counter.owner == TABLE}
    for number in range(limits.OUT_OF_ROUND, len(glossary.numbers)):
        trait = glossary.trait_held(counters[number]) if number in counters else None
        names = [cell + 1 or -1 for cell in trait.cells] if trait else []  # as they are held
        seat, stride = (limits.THE_TABLE, 0) if number in of_the_table else (0, 1)
        is_points = number in counters and counters[number] == glossary.parts.points
        yield OpenNumber("numbers", number * (MAX_SEATS + 1) + seat, stride, names=names, is_points=is_points)
    for pair in survey.compared:
        first, second = (glossary.number(counter.name) * (MAX_SEATS + 1) for counter in pair)
        yield OpenNumber("numbers", first, stride=1, less=second)


@cache
def _compiled() -> Game:
    return Game(
        title="A game in words",
        state=State,
        design=Design,
        setup=rules.setup,
        legal=questions.legal,
        apply=rules.apply,
        progress=turns.progress,
        redeal=rules.redeal,
        actions=questions.ACTIONS,
        bots={"list": Bot(rules.follow_lists, about=_ABOUT_LISTS, follows_lists=True)},
        players=(1, MAX_SEATS),
        games=200_000,
        turn_pace=200_000,
        zones_of=lambda inputs: {},
        labels={name: [""] * most for name, most in _MOST_LABELS.items()} | {"verbs": VERBS, "ways": ("left", "right")},
        events=telling.EVENTS,
        phrases=telling.PHRASES,
        secrets=telling.SECRETS,
        show=telling.show,
    )


@lru_cache(maxsize=16)
def game_of(text: str, file: str) -> Game:
    book, base = Book(text, file), _compiled()
    parts = book.parts
    texts = TextColumn(
        vocabulary_for=book.words_for, mentions=book.mentions, blank_is_nothing=True, problems=book.problems_of_a_card
    )
    declared: dict[str, Any] = {"cards": sheet(Cards, "cards.csv", group="deck", text=texts, price="cost")}
    return replace(
        base,
        compiled_as=base,
        title=book.document.title or Path(file).stem,
        design=type("Design", (Layout,), declared | {"__annotations__": {"cards": Cards}}),
        players=parts.players,
        usual_players=parts.usual_players,
        roles=parts.roles,
        scored=book.is_scored,
        shared_win="team" if parts.teams else "tie",
        rulebook=Rulebook(book),
        prepare=book.prepare,
        more_keys=book.keys,
        more_labels=book.labels,
        zones_of=lambda inputs: book.linked(inputs).survey.zone_specs,
        use_of=lambda inputs: book.linked(inputs).survey.use,
        open_numbers=lambda inputs: _open_numbers(book.linked(inputs).survey),
        card_points=lambda inputs: book.linked(inputs).survey.worths,
        collected_cards=lambda inputs: book.linked(inputs).survey.changing_worths,
        unlearnt_parts=("copy",),
    )
