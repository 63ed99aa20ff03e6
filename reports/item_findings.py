"""Verdicts on cards and items: too strong, dead, or never worth their price."""

import math
from collections.abc import Iterator, Mapping
from statistics import median

from ..analysis.estimates import Estimate
from ..analysis.result import Result
from ..analysis.survey.conduct import Survey
from ..analysis.survey.items import MATTERS, MATTERS_TO_LENGTH, Item, item_sheet, rows_in_play
from ..sim.engine.params import key_of
from .findings import Finding
from .words import brief, full, listing

# A card is too strong when a use of it gains this many times more than a use of a typical helpful one.
STRONG = 4
# And dead when it is used in fewer than one game in this many.
RARE = 50


def uses_of(result: Result, name: str) -> Estimate | None:
    found = item_sheet(result.study)
    return result[f"counters.{found[1].used}.{key_of(name)}"] if found and found[1].used else None


def _outlay(survey: Survey, item: Item) -> float:
    """What a player typically puts into an item in a game: uses of it, or copies, times its price if it has one."""
    found, uses = item_sheet(survey.study), uses_of(survey.headline, item.name)
    assert found is not None
    price = max(item.row[found[1].price], 1) if found[1].price else 1
    return float(max(uses.value if uses else item.row.get(found[1].frequency, 1), 1e-9) * price)


def _too_strong(survey: Survey) -> Iterator[Finding]:
    worths = {item.key: worth for item in survey.items if (worth := item.worth)}
    rates = {item.key: worths[item.key].value / _outlay(survey, item) for item in survey.items if item.key in worths}
    found = item_sheet(survey.study)
    for item in (item for item in survey.items if item.key in worths):
        worth, outlay = worths[item.key].widened(2 * len(worths)), _outlay(survey, item)
        # Peers that may do nothing are left out: beside them, anything would look strong.
        peers = [rates[key] for key, other in worths.items() if key != item.key and other.low > 0]
        usual = median(peers) if peers else 0.0
        if worth.low > MATTERS and worth.low / outlay > STRONG * usual:
            per = "for what it costs" if found and found[1].price else "use for use"
            times = (
                f" That is {rates[item.key] / usual:.0f} times what a typical helpful one gives, {per}."
                if peers
                else ""
            )
            text = (
                f"{item.name} is too strong: a player who may not use it loses "
                f"{full(worths[item.key], 'win_share', change=True).replace('+', '')} of win chance.{times}"
            )
            yield Finding("problem", item.key, text, "items", worths[item.key].value / MATTERS)


def _dead(survey: Survey) -> Iterator[Finding]:
    found, rows = item_sheet(survey.study), rows_in_play(survey.study)
    if found is None or not found[1].used or not rows:
        return
    sheet, spec = found
    all_uses = [uses for row in rows if (uses := uses_of(survey.headline, row["name"]))]
    if not any(uses.value for uses in all_uses):
        return
    for row, uses in zip(rows, all_uses, strict=True):
        name = row["name"]
        # In a large deck every card is rare, and that is no fault of any one.
        if uses.widened(len(rows)).high >= min(1, median(other.value for other in all_uses) * 5) / RARE:
            continue
        keen = [
            bot
            for bot, r in survey.other_bots.items()
            if bot != "random" and (u := uses_of(r, name)) and u.low > 5 / RARE
        ]
        rate = (
            f"about once in {1 / uses.value:,.0f} games" if uses.value else f"never in {survey.headline.games:,} games"
        )
        others = f" Only a table of {listing(keen)} uses it." if keen else ""
        if not spec.price:
            yield Finding(
                "watch", f"{sheet}.{key_of(name)}", f"{name} is dead: it is {spec.used} {rate}.{others}", "items", 1
            )
            continue
        dearness = row[spec.price] / max(1, median(other[spec.price] for other in rows))
        text = f"{name} is not worth its price of {row[spec.price]:g} to these bots: it is {spec.used} {rate}.{others}"
        severe = dearness > 3 and not keen
        yield Finding(
            "problem" if severe else "watch", f"{sheet}.{key_of(name)}", text, "items", 2 * dearness if severe else 1
        )


def length_change(item: Item, metric: str) -> tuple[Estimate, float] | None:
    """What removing an item does to the length, and that as a share of the length."""
    change = item.removed[metric] if item.removed else None
    return (change, change.value / max(item.removed.a.value(metric), 1e-9)) if change and item.removed else None


def _summary(survey: Survey, metric: str) -> Iterator[Finding]:
    found = item_sheet(survey.study)
    if not survey.items or found is None:
        return
    worths = {item.name: worth for item in survey.items if (worth := item.worth)}
    if worths and not any(_too_strong(survey)):
        best = max(worths, key=lambda name: worths[name].value)
        blur = max(worth.widened(2 * len(worths)).half_width for worth in worths.values())
        if blur > 5 * MATTERS:
            more = survey.items[0].games * ((blur / MATTERS) ** 2 if math.isfinite(blur) else 1000)
            text = f"Too few games were played to tell whether any of the {found[0]} is too strong: that needs about {float(f'{more:.0e}'):,.0f} for each."
            yield Finding("unsettled", found[0], text, "items")
        else:
            text = f"None of the {len(worths)} {found[0]} stands out as too strong."
            if worths[best].widened(2 * len(worths)).low > 0:
                text += f" {best} is worth the most to a player: {full(worths[best], 'win_share', change=True)} of win chance."
            yield Finding("fine", found[0], text, "items")
    changes = {item.name: change for item in survey.items if (change := length_change(item, metric))}
    big = [
        f"{name} ({brief(change, metric, change=True)})"
        for name, (change, share) in sorted(changes.items(), key=lambda pair: -abs(pair[1][1]))
        if abs(share) >= MATTERS_TO_LENGTH and abs(change.value) > change.widened(len(changes)).half_width
    ]
    if big:
        yield Finding("fine", found[0], f"The length changes most if you remove {listing(big[:3])}.", "items", -1)


def stops_at(curve: Mapping[float, Result], name: str) -> float | None:
    """The lowest price tried from which on an item is bought in fewer than one game in RARE."""
    selling = [price for price, result in curve.items() if (uses := uses_of(result, name)) and uses.value >= 1 / RARE]
    return min((price for price in curve if price > max(selling, default=-math.inf)), default=None)


def item_findings(survey: Survey, length: str) -> Iterator[Finding]:
    yield from _too_strong(survey)
    yield from _dead(survey)
    yield from _summary(survey, length)
