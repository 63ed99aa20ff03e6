"""One table of a design's cards or items: text, cost, use, worth and fair price. And the same for JSON."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...analysis.experiments.items import too_strong
from ...analysis.experiments.survey import Survey
from ...analysis.fixing.fair_prices import FairPrice, priced_cards
from ...analysis.results.card_list import CardList, card_list_of
from ...analysis.results.result import as_json
from ...analysis.stats.estimates import Estimate
from ...sim.engine.schema.params import key_of
from ..render.document import Block, Cell, Note, Table
from ..words import sentence, the_bots
from .sheets import what_it_does


@dataclass(frozen=True)
class _Card:
    name: str
    text: str
    copies: int | None
    price: float | None
    use: Estimate | None
    worth: Estimate | None
    fair: FairPrice | None


def _cards(survey: Survey, card_list: CardList, prices: Mapping[str, FairPrice]) -> Iterator[_Card]:
    spec, table = card_list.spec, survey.study.tables[card_list.sheet][0]
    worths = {item.name: item.worth for item in survey.items}
    for name, row in card_list.rows.items():
        # The designer knows a card best by their own words, if those are what was played.
        text = row["text"] or "" if spec.is_in_words(row) else what_it_does(spec, table, table.index[key_of(name)])
        copies, price = row["count"] if spec.counted else None, row[spec.price] if spec.price else None
        use = card_list.uses(survey.headline, name)
        use = use and replace(use, low=max(use.low, 0))
        yield _Card(name, text, copies, price, use, worths.get(name), prices.get(name))


def cards_json(survey: Survey, prices: Mapping[str, FairPrice]) -> list[dict[str, Any]]:
    card_list = card_list_of(survey.study)
    if card_list is None:
        return []
    return [
        {"name": card.name, "subject": card_list.key(card.name), "text": card.text, "copies": card.copies}
        | {"price": card.price, "use": as_json(card.use), "worth": as_json(card.worth)}
        | {"fair_price": card.fair.to_json() if card.fair else None}
        for card in _cards(survey, card_list, prices)
    ]


def _why_none(fair: FairPrice) -> str:
    strong = [price for price, trial in fair.tried.items() if trial.standing == "must-buy"]
    dear = [price for price in fair.tried if price > max(strong, default=-math.inf)]
    if strong and dear:
        return f"a must-buy at {max(strong):g}, {fair.tried[dear[0]].standing} at {dear[0]:g}"
    if strong:
        return f"a must-buy even at {max(strong):g}"
    return f"{fair.tried[dear[0]].standing} even at {dear[0]:g}"


def _fair_cell(card: _Card, card_list: CardList) -> Cell:
    if (fair := card.fair) is None:
        why = "basic" if card.name in card_list.basic else "not tried"
        return Cell("" if card.price is None else why, -math.inf)
    if not fair.is_searched and fair.standing == "ignored":
        return Cell(f"under {fair.today:g}, if any", 0, "ignored today", marked=True)
    if fair.low is None or fair.high is None:
        return Cell("none", -1, _why_none(fair), marked=True)
    text = f"{fair.low:g}" if fair.low == fair.high else f"{fair.low:g} to {fair.high:g}"
    text = ("" if fair.sure else "about ") + text + (" or more" if fair.is_open else "")
    today = {"fair": "", "must-buy": "a must-buy today"}.get(fair.standing, f"{fair.standing} today")
    today = f"perhaps {today}" if today and not fair.tried[fair.today].sure else today
    return Cell(text, fair.low + fair.high / (1 + fair.high), today, marked=bool(today))


def _worth_cell(card: _Card, is_strong: bool) -> Cell:
    if card.worth is None:
        return Cell("no evidence", -math.inf)
    return replace(Cell.of(card.worth, "win_share", change=True), marked=is_strong)


def _notes(
    survey: Survey, card_list: CardList, columns: Mapping[str, object], prices: Mapping[str, FairPrice]
) -> Iterator[str]:
    if "Worth" in columns:
        yield "Worth is the win chance that a player loses by being barred from it, with all its copies."
    if "Fair price" in columns:
        yield (
            "At a fair price it is not a must-buy (too strong, as the verdicts judge that), not ignored (taken under a "
            "fifth as often as is usual), and not a poor buy (a player does better without it). Each price was changed "
            "alone, and “about” means that the ends are not certain."
        )
        if any(not fair.is_searched for fair in prices.values()):
            yield (
                "To know whether the learner would take up one that it ignores, it must train afresh at each lower "
                "price. --effort deep has time for more of that."
            )
        if card_list.basic:
            yield "A basic one, such as plain money or a penalty, is not meant to be as attractive as the rest."
        if len(prices) < len(priced_cards(survey)):
            yield "The games ran out before all were tried, and a higher --effort has more."
    elif card_list.priced and survey.effort == "quick":
        yield "With --effort standard, the table also has each one's fair price."
    elif card_list.priced and survey.effort and not priced_cards(survey):
        yield "Fair prices need each one's worth, which could not be measured."
    if len(columns) > 3:
        yield f"The figures are for {the_bots(list(dict.fromkeys(survey.study.values['bots'])))}."


def card_table(survey: Survey, card_list: CardList, prices: Mapping[str, FairPrice]) -> Iterator[Block]:
    """The most valuable first. A column that would be empty is left out."""
    cards, strong = list(_cards(survey, card_list, prices)), too_strong(survey.items)
    cards.sort(key=lambda card: -card.worth.value if card.worth else math.inf)
    columns: dict[str, list[Cell | str | float]] = {"Name": [card.name for card in cards]}
    if any(card.text for card in cards):
        columns["Text"] = [Cell(card.text, is_prose=True) for card in cards]
    if card_list.spec.counted:
        columns["Copies"] = [card.copies or 0 for card in cards]
    if card_list.spec.price:
        heading = sentence(card_list.spec.price.replace("_", " "))
        columns[heading] = [Cell("", -math.inf) if card.price is None else card.price for card in cards]
    if prices:
        columns["Fair price"] = [_fair_cell(card, card_list) for card in cards]
    if card_list.spec.used:
        heading = f"{sentence(card_list.spec.used.replace('_', ' '))} a game"
        columns[heading] = [Cell.of(card.use, "counters", unit="times") for card in cards]
    if any(card.worth for card in cards):
        columns["Worth"] = [_worth_cell(card, card.name in strong) for card in cards]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    yield Table(f"All {len(rows)} {card_list.sheet}", list(columns), rows)
    if note := " ".join(_notes(survey, card_list, columns, prices)):
        yield Note(note)
