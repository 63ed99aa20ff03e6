"""Play the games that give cards their worth."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...sim.engine.schema.errors import GameError
from ..results.result import Result
from ..results.worth import Worth, worths_from
from ..stats.tally import Totals
from ..storage.ledger import Ledger
from ..study.probe import PROBE, card_names, with_probe
from ..study.study import Study
from .request import Request
from .runner import Runner

LABEL = "Measuring worth"
_BATCH = 16  # cards that are paired with one run of the usual game


def _batches(cards: Sequence[str]) -> Iterator[Sequence[str]]:
    return (cards[start : start + _BATCH] for start in range(0, len(cards), _BATCH))


def designs_for(cards: Sequence[str]) -> int:
    """How many times over each game is played."""
    return sum(len(batch) + 1 for batch in _batches(cards))


def _ledger_key(key: str, batch: Sequence[str]) -> str:
    """It follows from the design's own, so that any later release finds these games too."""
    return key and f"worth {hashlib.sha256(repr([key, list(batch)]).encode()).hexdigest()[:32]}"


def requests_for(study: Study, cards: Sequence[str], games: int, key: str = "") -> list[Request]:
    """`key` is the design's own in a result folder."""
    if not cards:
        return []
    usual, names = with_probe(study), card_names(study)
    return [
        Request(
            [usual, *(usual.set({f"bot.{PROBE}.without": names[card]}) for card in batch)],
            games,
            name=_ledger_key(key, batch),
            if_endless="play on",  # the design's own games have shown that it can be played
        )
        for batch in _batches(cards)
    ]


def totals_of(requests: Sequence[Request]) -> list[Totals]:
    return [request.totals for request in requests if request.totals]


def worths_in(study: Study, cards: Sequence[str], totals: Sequence[Totals]) -> dict[str, Worth]:
    """From the totals of `requests_for`."""
    if not totals:
        return {}
    usual = with_probe(study)  # a study only lends a result its names, so it can stand in for those with a bar
    played = (Request([usual] * len(one.tallies), one.games, totals=one) for one in totals)
    return worths_from(dict(zip(cards, (one for request in played for one in request.differences()), strict=True)))


def stored_totals(ledger: Ledger, cards: Sequence[str], games: int, key: str) -> list[Totals]:
    """None of them, unless all are there."""
    found = [totals for batch in _batches(cards) if (totals := ledger.best(_ledger_key(key, batch), games))]
    return found if len(found) == len(list(_batches(cards))) else []


def weigh(runner: Runner, result: Result, cards: Sequence[str], key: str = "", games: int | None = None) -> None:
    """Give a result the worths of some cards, by default on as many games as it had itself."""
    if requests := requests_for(result.study, cards, games or result.games, key):
        result.worths |= worths_in(result.study, cards, totals_of(runner.all(requests, LABEL)))


@contextmanager
def unless_bars_break_the_rules(runner: Runner, needed: bool = False) -> Iterator[None]:
    """A bar may leave a player with no move. That stops a command only if the worths were `needed`."""
    try:
        yield
    except GameError as error:
        said = f"No worth is measured, since the rules fail when a player is barred from a card: {error.problems[0]}"
        if needed:
            raise GameError(said) from error
        runner.progress.say(f"Note: {said}")


def restore_worths(ledger: Ledger, result: Result, cards: Sequence[str], key: str) -> None:
    result.worths = worths_in(result.study, cards, stored_totals(ledger, cards, result.games, key))
