"""A fix in sentences: what to change, what fresh games showed and what else moved; or else what was tried."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.card_faults import OutOfLine
from ...analysis.fixing.confirming import Check
from ...analysis.fixing.levers import Changes
from ...analysis.fixing.off_putting import OffPutting
from ...analysis.fixing.one_way import OneWay
from ...analysis.fixing.search import Search
from ...analysis.fixing.target_faults import OffTarget, UnevenRoles
from ...analysis.results.card_list import card_list_of
from ...analysis.results.result import Result
from ...analysis.stats.experience import ASPECTS
from ...analysis.study.keys import CellKeys
from ...analysis.study.knobs import is_number
from ...analysis.study.study import Study
from ...sim.engine.schema.params import as_typed
from ..labels import named
from ..words import brief, counted, full, listing, points, quote, sentence, the_bots
from .combinations import against_the_next
from .experience import metric_for
from .finding import MEDIAN_LENGTHS, Finding, Fix, claim, worst_first
from .side_effects import moved

_MOST_KEYS_NAMED = 6
_MOST_WORSENED = 3  # beside the fix itself, unless more are problems
_HEAD_START = "head_start."
_NOT_SURE = "Too few games were played to be sure: report again with it, and with more games."
_NOT_SURE_OF_LEARNERS = "That is too near the limit to be sure of: report again with it."
_NOT_TRIED = "No fix was tried."
NEEDS_TRAININGS = Fix(
    {},
    f"{_NOT_TRIED} To take up a card that it passes over, the learner must train afresh for each change. "
    "A report with more effort has time for that.",
    _NOT_TRIED,
)
FOR_OTHER_COUNTS = Fix(
    {},
    f"{_NOT_TRIED} Fixes are sought for targets, at the numbers of players that the study names. "
    "List these numbers in targets.for_players, and report again.",
    _NOT_TRIED,
)


def _label(study: Study, key: str) -> str:
    """A key as its designer knows it."""
    cells = CellKeys(study.game, study.sheets)
    if key.startswith(_HEAD_START):
        return f"a head start in {key.removeprefix(_HEAD_START).replace('_', ' ')} for later seats"
    if key not in cells:
        return key
    sheet, index, header = cells[key]
    table = study.tables[sheet][0]
    name = table.rows[index]["name"]
    if header in study.game.sheets[sheet].of(table).columns:
        return f"{name}'s {header.replace('_', ' ')}"
    return f"the {study.param(key).default} in {name}'s text"


def _value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else as_typed(value)


def _change(study: Study, changed: Study, key: str, value: object) -> str:
    param, cells = study.param(key), CellKeys(study.game, study.sheets)
    plain = f"change {_label(study, key)} from {_value(param.default)} to {_value(value)}"
    if key.startswith(_HEAD_START) and isinstance(value, int) and value:
        more = f"{'more' if value > 0 else 'fewer'} {key.removeprefix(_HEAD_START).replace('_', ' ')}"
        return f"start each seat with {abs(value)} {more} than the seat before it"
    if key not in cells:
        return plain
    sheet, index, header = cells[key]
    before, after = (one.tables[sheet][0].rows[index] for one in (study, changed))
    if header in before or not after.get("text"):
        return plain
    return f"change {before['name']}'s text to “{' '.join(after['text'].split())}”"


def _what_to_do(study: Study, changed: Study, changes: Changes) -> str:
    said = listing(dict.fromkeys(_change(study, changed, key, value) for key, value in changes.items()))
    return sentence(said) + ("" if said.endswith(".”") else ".")


def _meanings(study: Study, changes: Changes) -> Iterator[str]:
    """A key's name alone may say little."""
    cells = CellKeys(study.game, study.sheets)
    for key in changes:
        is_clear = key in cells or key.startswith(_HEAD_START)
        if not is_clear and (meaning := study.param(key).meaning.partition(";")[0].partition(". ")[0]):
            yield f"{key} – {meaning.rstrip('.')}"


def _figure(result: Result, fault: OffTarget) -> str:
    if isinstance(fault, UnevenRoles):
        best, *_, worst = sorted(fault.metrics, key=lambda metric: -result.value(metric))
        return f"the best role wins {quote(result, best)} of games and the worst {quote(result, worst)}"
    if isinstance(fault, OneWay) and (ways := fault.ways_in(result)):
        return against_the_next(ways, ways.best)
    metric, *tail = fault.metrics
    if isinstance(fault, OffPutting):
        figure = full(fault.figure(result, metric), metric_for(metric), short=True)
        return f"the figure for “{ASPECTS[metric].label}” is {figure}"
    longest = [f", and 1 in 20 takes {brief(result[one], one, short=True)} or more" for one in tail if result[one]]
    return claim(metric, result[metric]) + "".join(longest)


def _evidence(fault: OffTarget | OutOfLine, check: Check) -> str:
    result, weight = check.reading.result, check.weight
    games = counted(result.games, "fresh game")
    if isinstance(fault, OneWay):
        return f"In fresh games, {_figure(result, fault)}."
    if isinstance(fault, OffTarget):
        is_reversed = check.reading.past and fault.metrics == ["seat_gap"]
        return f"In {games}, {_figure(result, fault)}{', now the other way round' if is_reversed else ''}."
    assert weight is not None
    said = f"In {games}, {weight.name} is worth {points(weight.worth)}"
    if uses := weight.uses:
        how = f"{'still ' if fault.is_strong else ''}{weight.card_list.spec.used}"
        said += f", and is {how} {full(uses, 'counters', short=True)} times a game"
    return f"{said}."


def _move(before: Result, after: Result, metric: str) -> str:
    what = {"seat_gap": "the gap between seats", "comeback": "comebacks", "unfinished": "unfinished games"}.get(metric)
    what = "a typical game" if metric in MEDIAN_LENGTHS else what or named(before.study, metric)
    was, now = (brief(result[metric], metric, short=True) for result in (before, after))
    return f"{what} from {was} to {now}"


def mended(
    survey: Survey,
    fault: OffTarget | OutOfLine,
    check: Check,
    confirmed: bool,
    worsens: Sequence[Finding],
    also: Sequence[Finding],
) -> Fix:
    assert check.fresh is not None
    study, changes, fresh = survey.study, check.changes, check.fresh
    before, after, lead = survey.headline, fresh.headline, _what_to_do(study, check.design, changes)
    said = [lead, _evidence(fault, check)]
    if also:
        said.append(f"It also mends: {' '.join(finding.lead for finding in also)}")
    if metrics := moved(before, after, fault.metrics):
        said.append(f"It moves {listing(_move(before, after, metric) for metric in metrics)}.")
    cautions = [] if confirmed else [_NOT_SURE_OF_LEARNERS if study.learns else _NOT_SURE]
    if any(player.learner and not player.learner["adapts_from"] for player in check.design.lineup):
        said.append("The learner was trained afresh for this, once.")
    if worsens:
        ranked = worst_first(worsens)
        shown = max(_MOST_WORSENED, sum(finding.severity == "problem" for finding in worsens))
        cautions += ["But then:", *(finding.lead for finding in ranked[:shown])]
        said += ["Lesser verdicts change too:", *(finding.lead for finding in ranked[shown:])] if ranked[shown:] else []
    else:
        card_list = card_list_of(study)
        checked = f"targets or the {card_list.sheet}" if card_list and fresh.items else "targets"
        said.append(f"No verdict on the {checked} got worse.")
    worse = tuple(replace(one, text=one.text.strip()) for one in worsens)
    return Fix(
        changes,
        " ".join([*said, *cautions]),
        lead,
        " ".join(cautions),
        confirmed,
        worse,
        tuple(_meanings(study, changes)),
    )


def _values(values: Sequence[object]) -> str:
    numbers = sorted(value for value in values if isinstance(value, int | float) and is_number(value))
    words = [as_typed(value) for value in values if not is_number(value)]
    spread = [f"{as_typed(numbers[0])} to {as_typed(numbers[-1])}"] if len(numbers) > 2 else map(as_typed, numbers)
    return ", ".join([*spread, *words])


def _what_was_tried(study: Study, search: Search) -> str:
    keys = (f"{_label(study, key)} ({_values(values)})" for key, values in search.tried.items())
    return f"With {the_bots(list(dict.fromkeys(study.values['bots'])))}, we tried {listing(keys, _MOST_KEYS_NAMED)}."


def partly_mended(survey: Survey, search: Search, fix: Fix) -> Fix:
    """`fix` is worded as if it were confirmed."""
    caution = f"That goes most of the way, but no number that we tried mends it altogether. {fix.caution}".strip()
    text = " ".join([fix.lead, fix.evidence, _what_was_tried(survey.study, search), caution])
    return replace(fix, set={}, nearest=fix.set, text=text, caution=caution, confirmed=False)


def not_mended(survey: Survey, fault: OffTarget | OutOfLine, search: Search) -> Fix:
    study, tried, nearest = survey.study, search.tried, search.nearest
    if not tried:
        what = fault.name if isinstance(fault, OutOfLine) else "This game"
        lead = f"{what} has no number that we could change."
        return Fix({}, f"{lead} It needs {'other words' if isinstance(fault, OutOfLine) else 'another rule'}.", lead)
    lead = "No number that we tried mends it."
    if nearest and nearest.reading.passes:
        lead = "No fix could be confirmed."
    said = [lead, _what_was_tried(study, search)]
    if nearest:
        how = listing(f"{_label(study, key)} at {as_typed(value)}" for key, value in nearest.changes.items())
        figure = f": {_figure(nearest.reading.result, fault)}" if isinstance(fault, OffTarget) else ""
        said.append(f"The nearest was {how}{figure}.")
    if search.untried:
        said.append(f"There were no games left for {counted(search.untried, 'other number')}.")
    if search.untried or (nearest and nearest.reading.passes):
        said.append("More games or a higher --effort may find one.")
    return Fix({}, " ".join(said), lead)
