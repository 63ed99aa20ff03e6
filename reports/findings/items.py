"""Verdicts on cards and items: too strong, dead, or never worth their price."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...analysis.experiments.combinations import pairs
from ...analysis.experiments.items import MATTERS, MATTERS_TO_LENGTH, Item, negated, strengths, sure_worths, too_strong
from ...analysis.experiments.prices import DearItem
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.variations import LOOKS, PROBE_WINS
from ...analysis.results.card_list import CardList, card_list_of
from ...analysis.results.paired import Difference
from ...analysis.results.result import Result
from ...analysis.results.worth import RARE
from ...analysis.stats.estimates import Estimate, z_for
from ...sim.engine.schema.params import key_of
from ..words import counted, full, length_unit, listing, points, quote, roughly, the_bots
from .basics import FAIR_GAP
from .combinations import in_the_shade, together, ways_to_win
from .finding import Finding, Severity, claim, size_of, worst_first
from .skill import shows_bots_weak

# A dear item is priced out if it sells this many times better at the middling price, and seldom sells as it is.
_PRICED_OUT, _SELDOM = 10, 0.5
# And it clogs the shop if games are this much shorter without it.
_CLOGS = 0.1
# With intervals wider than this, a card could be far too strong and not show it.
_BLURRED = 5 * MATTERS
_MOST_OF_A_KIND = 4


def _as_a_cause(finding: Finding, headline: Result, mended: Difference | None, how: str) -> Finding:
    """If mending it takes a missed target over half the way back, it says so, and ranks above that symptom."""
    for verdict in sorted(headline.verdicts, key=size_of, reverse=True):
        metric = verdict.metric
        if mended is None or verdict.status != "missed" or verdict.players != headline.study.players:
            continue
        after = replace(verdict, estimate=mended.b[metric])
        clearly = mended.a[metric] is None or mended.is_real(metric, len(headline.verdicts))
        if clearly and after.estimate and (after.status == "met" or size_of(after) - 1 < (size_of(verdict) - 1) / 2):
            text = f"{finding.text} It also lies behind a missed target: {how}, {claim(metric, after.estimate)}."
            return replace(finding, text=text, size=max(finding.size, size_of(verdict) + 1))
    return finding


def _with_other_bots(item: Item) -> str:
    tests, said = len(item.for_other_bots), ""
    worths = {bot: worth for bot, its in item.for_other_bots.items() if (worth := its.worth_among(tests))}
    if doubtful := [bot for bot, worth in worths.items() if worth.low <= MATTERS]:
        said = f" For {the_bots(doubtful)}, it is not clearly worth a point."
    elif worths:
        least = item.for_other_bots[min(worths, key=lambda bot: worths[bot].value)].worth
        said = f" Other bots that use it gain too: the one that gains least gets {points(least)}."
    if silent := [bot for bot in item.for_other_bots if bot not in worths]:
        said += f" It goes unused by {the_bots(silent)}, which is no evidence either way."
    return said


def _too_strong(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    items = {item.name: item for item in survey.items}
    strong, worths = too_strong(survey.items), sure_worths(survey.items)
    # Among other problems, a worth ranks as a gap between seats does, and higher the further it is out of line.
    sizes = [worths[name].value / FAIR_GAP * math.sqrt(times / items[name].limit) for name, times in strong.items()]
    # Those places go to the strongest first, as they were judged: more copies of a card do not make it stronger.
    for (name, times), size in zip(strong.items(), sorted(sizes, reverse=True), strict=True):
        worth, fairly = items[name].worth, "Coin for coin" if card_list.spec.price else "Use for use"
        if card_list.spec.price and card_list.is_dealt:
            fairly = "For its cost"
        assert worth is not None
        evidence = f"A player who may not use it loses {points(worth)} of win chance."
        if times > items[name].limit:
            multiple = roughly(times, 1 if 3 < times < 10 else 2)
            evidence += f" {fairly}, that is about {multiple} times what a typical helpful one gives."
        else:
            evidence += " So hardly anyone wins without it."
        if twins := [twin for twin in items[name].twins if twin != name and twin in strong]:
            evidence += f" It is judged together with {listing(twins)}, whose effects are the same."
        evidence += _with_other_bots(items[name])
        lead = f"{name} is too strong{' for its price' if card_list.spec.price else ''}."
        finding = Finding.of("problem", card_list.key(name), lead, evidence, "items", size)
        yield _as_a_cause(finding, survey.headline, items[name].removed, "without it")


def stops_at(curve: Mapping[float, Result], card_list: CardList, name: str) -> float | None:
    """The lowest price tried from which on an item is bought in fewer than one game in RARE."""
    demand = {price: card_list.uses(result, name) for price, result in curve.items()}
    selling = [price for price, uses in demand.items() if uses and uses.value >= 1 / RARE]
    return min((price for price in curve if price > max(selling, default=-math.inf)), default=None)


def _how_often(used: Estimate, games: int, verb: str) -> str:
    if not used.value:
        return f"It was never {verb} in {counted(games, 'game')}"
    if used.value < _SELDOM:
        return f"It is {verb} about once in {roughly(1 / used.value, 2)} games"
    return f"It is {verb} {full(used, 'counters', short=True)} times a game"


def _clogging(item: DearItem, length: str) -> str:
    """In words, how much sooner or more surely games end without it, if that is by much."""
    without = item.removed
    stalls = without["unfinished"] if without else None
    if without and stalls and stalls.high < -MATTERS:
        now, then = (quote(side, "unfinished") for side in (without.a, without.b))
        return f" It holds the game up: {now} of games never finish, against {then} without it."
    change = without[length] if without else None
    if without is None or change is None or change.high > -_CLOGS * without.a.value(length):
        return ""
    return f" It holds the game up: without it, an average one is {full(negated(change), length, short=True)} shorter."


def _overpriced(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    headline = survey.headline
    for item in survey.dear_items:
        name = item.name
        now, cheaper = card_list.uses(headline, name), card_list.uses(item.repriced.b, name)
        assert now is not None and cheaper is not None
        clogging = _clogging(item, f"{length_unit(headline)}.mean")
        if not clogging and now.high >= min(_SELDOM, cheaper.low / _PRICED_OUT):
            continue
        evidence = (
            f"{_how_often(now, headline.games, card_list.spec.used)}, against {full(cheaper, 'counters', short=True)} "
            f"times a game at the middling price of {card_list.middling_price:g}.{clogging}"
        )
        lead = f"{name} is not worth its price of {card_list.price(name):g}."
        size = 2 * card_list.price(name) / card_list.middling_price
        finding = Finding.of("problem", card_list.key(name), lead, evidence, "counters", size)
        yield _as_a_cause(finding, headline, item.repriced, f"at {card_list.middling_price:g}")


def _unused(survey: Survey, card_list: CardList, name: str, unused: list[str]) -> Finding:
    """That bots pass one over is a fact about them. It is called dead only if trying it does no good either."""
    headline, tried = survey.headline, survey.at_random.get(name)
    used = card_list.uses(headline, name)
    assert used is not None
    evidence = f"{_how_often(used, headline.games, card_list.spec.used)}."
    worth = tried.worth_among(len(survey.at_random)) if tried else None
    at_its_price = f" at its price of {card_list.price(name):g}" if card_list.priced else ""
    passed_over = f"These bots pass over {name}{at_its_price}."

    def finding(severity: Severity, lead: str, more: str) -> Finding:
        return Finding.of(severity, card_list.key(name), lead, f"{evidence} {more}", "counters", 1)

    if twins := [twin for twin in card_list.twins[name] if twin not in unused]:
        return finding("fine", passed_over, f"They use {listing(twins)}, whose effects are the same.")
    if tried and worth and worth.low > 0:
        gain = f"A player who chooses at random loses {points(tried.worth)} of win chance if barred from it."
        return finding("unsettled", f"These bots pass over {name}, but it may be good.", gain)
    often = 5 * card_list.rare_below(headline)
    others = {bot: card_list.uses(table, name) for bot, table in survey.other_bots.items()}
    if keen := [bot for bot, its in others.items() if its and its.low > often]:
        return finding("watch", passed_over, f"That may be down to these bots: other bots ({listing(keen)}) do use it.")
    if shows_bots_weak(survey):
        return finding("unsettled", passed_over, "They play too badly for that to say anything of its worth.")
    if survey.study.learns:
        tried_without = f", nor is it clearly of use without {listing(survey.absences)}" if survey.absences else ""
        lead = f"The learner passes over {name}{at_its_price}."
        return finding("watch", lead, f"It tried it in training and found it no help{tried_without}.")
    dead = f"{name} is not worth its price of {card_list.price(name):g}." if card_list.priced else f"{name} is dead."
    if tried and tried.unused and worth is None:
        return finding("watch", f"{name} is untested.", "It does not come up for players who choose at random either.")
    if worth and worth.high < MATTERS:
        return finding("watch", dead, "Players who choose at random do use it, and gain nothing by it.")
    return finding("watch", passed_over, "That says nothing of what it is worth to a player who does use it.")


def _rarely_used(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    unused = card_list.unused(survey.headline, surely=True)
    counts_while_held = {item.name for item in survey.items if item.worth}
    # Games that were cut short say little of what would have been used.
    if len(unused) < len(card_list.rows) and survey.headline.value("unfinished") <= 0.5:
        unused = [name for name in unused if name not in card_list.basic]
        yield from (_unused(survey, card_list, name, unused) for name in unused if name not in counts_while_held)


def _changes_nothing(item: Item, card_list: CardList) -> bool:
    """Whether it is used often, and yet games in which a player may not use it come out just the same."""
    barred = item.barred
    used = card_list.uses(barred.a, item.name) if barred else None
    if barred is None or used is None or used.low * item.games < RARE * barred.a.study.players:
        return False
    # Where the outcome is never in doubt, nothing changes it.
    if barred.a.value(PROBE_WINS) in (0, 1):
        return False
    taken_instead = (f"counters.{card_list.spec.used}.{key_of(twin)}" for twin in item.twins if twin != item.name)
    if any(barred.is_real(metric, len(item.twins)) for metric in taken_instead):
        return False
    outcomes = [barred[metric] for metric in barred.metrics if not metric.startswith("counters.")]
    return not any(change.value for change in outcomes if change)


def _idle_or_harmful(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    worths = sure_worths(survey.items)
    for item in (item for item in survey.items if not item.basic):
        name, worth = item.name, item.worth
        if _changes_nothing(item, card_list):
            evidence = (
                f"It is {card_list.spec.used}, but barring a player from it changed neither the wins nor the length "
                f"in {counted(item.games, 'paired game')}."
            )
            yield Finding.of("watch", card_list.key(name), f"{name} is dead.", evidence, "items", 1)
        elif worth and card_list.spec.price and name in worths and worths[name].high < -MATTERS:
            lead = f"{name} is a poor buy at {card_list.price(name):g}."
            evidence = f"These bots buy it, but one that may not gains {points(negated(worth))} of win chance."
            if card_list.is_dealt:
                lead = f"{name} is weak for its cost of {card_list.price(name):g}."
                evidence = f"A player who gets another card in its place gains {points(negated(worth))} of win chance."
            yield Finding.of("watch", card_list.key(name), lead, evidence, "items", -worth.value / MATTERS)


def _maybe_too_strong(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    """Those that look too strong but are not surely so, whether or not others surely are."""
    times, sure = strengths(survey.items), too_strong(survey.items)
    unsure = [item for item in survey.items if item.name in times and item.name not in sure]
    if doubtful := [item for item in unsure if times[item.name].value > item.limit]:
        item, *others = sorted(doubtful, key=lambda item: -times[item.name].value)
        lead = f"{item.name} may be too strong."
        evidence = f"A player who may not use it loses {points(item.worth)} of win chance. More games may settle it."
        if others:
            evidence += f" The same doubt hangs over {listing(other.name for other in others)}."
        yield Finding.of("unsettled", card_list.key(item.name), lead, evidence, "items", 1)


def _none_too_strong(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    worths, items = sure_worths(survey.items), {item.name: item for item in survey.items}
    looks_strong = any(times.value > items[name].limit for name, times in strengths(survey.items).items())
    if not worths or looks_strong or too_strong(survey.items):
        return
    blur = max(worth.half_width for worth in worths.values())
    # More games would not narrow what comes from the trainings.
    if survey.study.learns:
        blur = min(blur, z_for(LOOKS * len(items)) * math.sqrt(0.5 / min(item.games for item in survey.items)))
    if blur > _BLURRED:
        games = min(item.games for item in survey.items)
        lead = f"Too few games were played to judge the {card_list.sheet}."
        evidence = f"Each had {counted(games, 'paired game')}"
        evidence += f", and would need about {roughly(games * (blur / MATTERS) ** 2)}." if blur < math.inf else "."
        yield Finding.of("unsettled", card_list.sheet, lead, evidence, "items")
    else:
        best = max(
            (one for one in survey.items if one.name in worths), key=lambda one: (not one.basic, worths[one.name].value)
        )
        most = f"{best.name} is worth the most to a player: {points(best.worth)} of win chance."
        if any(item.basic for item in survey.items) and not best.basic:
            most = f"Basic ones aside, {most}"
        lead = f"None of the {card_list.sheet} stands out as too strong."
        evidence = most if worths[best.name].low > 0 else f"None of the {len(worths)} clearly helps its player."
        if untested := [item.name for item in survey.items if item.name not in worths]:
            lead = f"None of the {card_list.sheet} that these bots use stands out as too strong."
            evidence += f" There is no evidence either way on {listing(untested)}."
        yield Finding.of("unsettled" if shows_bots_weak(survey) else "fine", card_list.sheet, lead, evidence, "items")


def _removals(survey: Survey, metric: str, least: float) -> dict[str, Estimate]:
    """The three whose removal changes a metric most, among those that surely change it and by enough to matter."""
    real = {
        item.name: change
        for item in survey.items
        if item.removed and item.removed.is_real(metric, LOOKS * len(survey.items))
        if (change := item.removed[metric]) and abs(change.value) >= least
    }
    ranked = sorted(real, key=lambda name: -abs(real[name].value))
    return {name: real[name] for name in ranked[:3] if abs(real[name].value) >= abs(real[ranked[0]].value) / 4}


def _up_or_down(changes: Mapping[str, Estimate], metric: str, up: str, down: str) -> str:
    return listing(
        f"{full(change if change.value > 0 else negated(change), metric, short=True)} "
        f"{up if change.value > 0 else down} without {name}"
        for name, change in changes.items()
    )


def _levers(survey: Survey, card_list: CardList) -> Iterator[Finding]:
    length = f"{length_unit(survey.headline)}.mean"
    if found := _removals(survey, length, MATTERS_TO_LENGTH * survey.headline.value(length)):
        lead = f"{listing(found)} {'does' if len(found) == 1 else 'do'} the most to set the pace."
        evidence = f"An average game is {_up_or_down(found, length, 'longer', 'shorter')}."
        yield Finding.of("fine", card_list.sheet, lead, evidence, "items", -0.5)
    if found := _removals(survey, "first_player_advantage", MATTERS):
        lead = f"{listing(found)} {'tilts' if len(found) == 1 else 'tilt'} the balance of the seats."
        evidence = f"Seat 1's share of the wins is {_up_or_down(found, 'seat_gap', 'higher', 'lower')}."
        yield Finding.of("fine", card_list.sheet, lead, evidence, "items", -0.6)


def _few(findings: list[Finding], card_list: CardList) -> list[Finding]:
    """So that twenty dead cards do not bury all else, those beyond the first few share one finding."""
    ranked = worst_first(findings)
    if len(ranked) <= _MOST_OF_A_KIND + 1:
        return ranked
    first, rest = ranked[:_MOST_OF_A_KIND], ranked[_MOST_OF_A_KIND:]
    names = {card_list.key(name): name for name in card_list.rows}
    lead = f"{len(rest)} more of the {card_list.sheet} go unused by these bots, or do them no good."
    evidence = f"They are {listing((names[finding.subject] for finding in rest), 20)}."
    return [*first, Finding.of(rest[0].severity, card_list.sheet, lead, evidence, rest[0].section, 0.95)]


def with_caution(finding: Finding, card_list: CardList) -> Finding:
    """A finding that names a card whose text only stands in for the real one says so."""
    # The longest first, so that Big Hop is not taken for Hop.
    names = "|".join(map(re.escape, sorted(card_list.rows, key=len, reverse=True)))
    named = re.findall(rf"(?<!\w)(?:{names})(?!\w)", finding.text)
    if approximate := [name for name in card_list.approximate if name in named]:
        caution = f"The text of {listing(approximate, 20)} is approximate: this judges a stand-in, not the real thing."
        return replace(finding, text=f"{finding.text} {caution}")
    return finding


def item_findings(survey: Survey) -> list[Finding]:
    card_list = card_list_of(survey.study)
    if card_list is None:
        return []
    # A pair that is too strong has one verdict.
    paired = {card_list.key(name) for pair in pairs(survey.items, survey.absences) for name in pair}
    problems = [one for one in _too_strong(survey, card_list) if one.subject not in paired]
    problems += _overpriced(survey, card_list)
    weak = (*_idle_or_harmful(survey, card_list), *_rarely_used(survey, card_list), *in_the_shade(survey, card_list))
    lesser = {f.subject: f for f in weak}
    found = problems + _few([f for f in lesser.values() if all(f.subject != p.subject for p in problems)], card_list)
    found += [*_maybe_too_strong(survey, card_list), *_none_too_strong(survey, card_list), *_levers(survey, card_list)]
    found += [*together(survey, card_list), *ways_to_win(survey)]
    return [with_caution(finding, card_list) for finding in found]
