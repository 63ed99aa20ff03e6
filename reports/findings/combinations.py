"""Verdicts on how cards depend on one another, and on the ways to win."""

from collections.abc import Iterator

from ...analysis.experiments.combinations import dependents, overshadowed, pairs
from ...analysis.experiments.items import too_strong
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.ways import DOMINANT, Way, Ways
from ...analysis.results.card_list import CardList
from ..words import listing, percent, points, sentence
from .basics import FAIR_GAP
from .finding import Finding

_IN_THE_MIX = 0.05


def together(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    items, strong = {item.name: item for item in survey.items}, too_strong(survey.items)
    found = pairs(survey.items, survey.absences)
    for pair in found:
        said = [
            f"A player who may not use {name} loses {points(items[name].worth)} of win chance, "
            f"but in a game without {other}, only {points(survey.absences[other].worth(name))}."
            for name, other in (pair, pair[::-1])
        ]
        subject, both = "+".join(map(card_list.key, pair)), listing(pair)
        size = max(worth.value for name in pair if (worth := items[name].worth)) / FAIR_GAP
        if any(name in strong for name in pair):
            yield Finding.of("problem", subject, f"{both} are too strong together.", " ".join(said), "pairs", 3 * size)
        else:
            lead = f"{both} are worth far more together than apart."
            yield Finding.of("watch", subject, lead, " ".join(said), "pairs", 1)
    for name, other in dependents(survey.items, survey.absences):
        if not any({name, other} == set(pair) for pair in found):
            then = points(survey.absences[other].worth(name))
            evidence = f"It is worth {points(items[name].worth)} of win chance, and {then} in a game without {other}."
            lead = f"{name} owes most of its worth to {other}."
            yield Finding.of("fine", card_list.key(name), lead, evidence, "pairs", -0.4)


def in_the_shade(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    for name, absence in overshadowed(survey.items, survey.absences).items():
        evidence = (
            f"The learner loses next to nothing if it may not use it. In a game without {absence.name}, "
            f"it loses {points(absence.worth(name))} of win chance."
        )
        lead = f"{name} is overshadowed by {absence.name}."
        yield Finding.of("watch", card_list.key(name), lead, evidence, "pairs", 1.01)


def name_of(way: Way) -> str:
    return " with ".join(way) or "none of these"


def against_the_next(ways: Ways, way: Way) -> str:
    closest = ways.closest_to(way)
    other = f"the next best way, {name_of(closest) if closest else 'doing without'}"
    said = f"a player who builds on {name_of(way)} wins {percent(ways.share(way, closest))} of games against"
    return f"{said} {other if len(ways.bots) > 2 else 'one who does without'}"


def ways_to_win(survey: Survey) -> Iterator[Finding]:
    if (ways := survey.ways) is None:
        return
    held = {way: part for way, part in ways.mix.items() if part >= _IN_THE_MIX}
    best = ways.best
    rivals, closest = [way for way in ways.bots if way != best], ways.closest_to(best)
    evidence = f"{sentence(against_the_next(ways, best))}."
    if len(held) > 1:
        mix = listing(f"{name_of(way)} about {round(part * 20) * 5}% of the time" for way, part in held.items())
        evidence = f"No one way clearly beats a player who builds on {mix}."
        yield Finding.of("fine", "strategies", f"{len(held)} ways to win hold their own.", evidence, "ways", -0.3)
    elif len(rivals) > 1 and ways.margin(best, closest) > DOMINANT and all(ways.beats(best, way) for way in rivals):
        yield Finding.of("watch", "strategies", f"One way to win dominates: {name_of(best)}.", evidence, "ways", 1.2)
    else:
        yield Finding.of("fine", "strategies", f"The best way to win is {name_of(best)}.", evidence, "ways", -0.3)
