"""What a sweep recommends, or why nothing in it will do."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...analysis.commands.points import Sweep
from ...analysis.commands.recommending import CardStanding, Choice, Recommendation
from ...sim.engine.schema.params import as_typed
from ..labels import card_name, named
from ..words import counted, full, listing, sentence
from .finding import BY_STATUS, Finding, against_target
from .harms import harm_finding

SECTION = "recommendation"
_MOST_UNMET, _MOST_VALUES = 3, 6
_CARD_WORDS: dict[CardStanding, str] = {
    "fine": "is used, and is not too strong",
    "unsettled": "may be too strong",
    "too strong": "is too strong",
    "poor buy": "is a poor buy for these bots",
    "unused": "is passed over by these bots",
}


def settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {as_typed(value)}" for key, value in values.items())


def _values(choices: Sequence[Choice], every: Sequence[Choice]) -> str:
    """Those of a sweep of one key, with each unbroken run of numbers as its two ends."""
    chosen, values = ([next(iter(choice.set.values())) for choice in its] for its in (choices, every))
    if not all(type(value) in (int, float) for value in values):
        return listing(map(as_typed, chosen), _MOST_VALUES)
    runs: list[list[Any]] = [[]]
    for value in sorted(values):
        if value in chosen:
            runs[-1].append(value)
        else:
            runs.append([])
    spans = ([f"{run[0]:g} to {run[-1]:g}"] if len(run) > 2 else [f"{one:g}" for one in run] for run in runs)
    return listing((text for span in spans for text in span), _MOST_VALUES)


def _cards(sweep: Sweep, advice: Recommendation) -> Iterator[str]:
    for card, standing in advice.best.cards.items():
        name, metric = card_name(sweep.study, card), f"worth.{card}"
        worths = [found for result in advice.best.results if (found := result[metric])]
        most = max(worths, key=lambda worth: worth.value, default=None)
        worth = (
            f". There it is worth {full(most, metric, short=True)} to a player" if most and standing != "unused" else ""
        )
        everywhere = standing != "fine" and all(choice.cards[card] == standing for choice in advice.choices)
        yield f"{name} {_CARD_WORDS[standing]}{' in every design' if everywhere else ''}{worth}."
        for other in ("too strong", "poor buy", "unused") if len(advice.set) == 1 and not everywhere else ():
            if those := [choice for choice in advice.choices if choice.cards[card] == other]:
                yield f"It {_CARD_WORDS[other]} at {_values(those, advice.choices)}."


def _unmet(sweep: Sweep, advice: Recommendation) -> Iterator[str]:
    ranked = sorted(advice.unmet, key=lambda pair: (pair[1].status != "missed", pair[1].metric in advice.unmoved))
    worst = list({verdict.metric: (point, verdict) for point, verdict in reversed(ranked)}.values())
    worst.sort(key=ranked.index)
    for point, verdict in worst[:_MOST_UNMET]:
        metric, others = verdict.metric, {key: value for key, value in point.set.items() if key not in advice.set}
        name = named(sweep.study, metric)
        name = f"With {settings(others)}, {name}" if others else sentence(name)
        if verdict.estimate is None:
            yield f"{name} cannot be measured."
            continue
        figure = full(verdict.estimate, metric, short=True)
        yield f"{name} is {figure}, {against_target(verdict, point.games)}."
        if metric in advice.unmoved and verdict.status == "missed":
            yield "Nothing in this sweep clearly moves that, so it needs another key."
        elif verdict.status == "missed":
            yield _elsewhere(advice, metric)
    if len(worst) > _MOST_UNMET:
        yield f"Nor is it on target for {listing(named(sweep.study, v.metric) for _, v in worst[_MOST_UNMET:])}."


def _elsewhere(advice: Recommendation, metric: str) -> str:
    if others := [choice for choice in advice.choices if metric not in choice.with_status("missed")]:
        return f"That is not missed at {settings(others[0].set)}, which falls short in another way."
    return "Every design misses that: try a wider range, or another key."


def _others(advice: Recommendation) -> Iterator[str]:
    def where(choices: Sequence[Choice], noun: str) -> str:
        return f"at {_values(choices, advice.choices)}" if len(advice.set) == 1 else f"in {counted(len(choices), noun)}"

    others = [choice for choice in advice.choices if choice.will_do and choice is not advice.best]
    if smaller := [choice for choice in others if choice.size < advice.best.size]:
        yield (
            f"The targets seem met {where(smaller, 'design')} too, with a smaller change, but with harm elsewhere or "
            "so little room that it could be luck."
        )
    if larger := [choice for choice in others if choice not in smaller]:
        yield f"The targets are also met {where(larger, 'other design')}."
    if not others and len(advice.choices) > 1:
        yield "No other design is shown to do."


def recommendation_findings(sweep: Sweep) -> list[Finding]:
    """The recommendation, and then any harm that it does."""
    advice = sweep.recommendation
    if advice is None:
        return []
    where, said = settings(advice.set), [*_cards(sweep, advice), *_unmet(sweep, advice)]
    if advice.met:
        lead = f"{'Keep' if advice.is_today else 'We recommend'} {where}."
        smallest = "It is the smallest change that surely meets every target."
        said = ["The design meets every target as it is." if advice.is_today else smallest, *said, *_others(advice)]
    else:
        nearest = f"The nearest is {where}{', as it is today' if advice.is_today else ''}."
        lead = f"No design here {'will do' if advice.status == 'missed' else 'is shown to do'}. {nearest}"
        if advice.best.will_do:
            said.insert(
                0, "It meets every target, but among so many designs that could be luck. More --games would tell."
            )
    evidence = sentence(" ".join(filter(None, said)))
    found = Finding.of(BY_STATUS[advice.status], SECTION, lead, evidence, SECTION)
    return [found, *(harm_finding(sweep.study, harm, SECTION) for harm in advice.harms)]


def recommendation_json(sweep: Sweep) -> dict[str, Any] | None:
    text = " ".join(finding.text for finding in recommendation_findings(sweep))
    return sweep.recommendation.to_json() | {"text": text} if sweep.recommendation else None
