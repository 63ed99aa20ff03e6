"""What a metric is called in a game's own words, and what it is measured in."""

from ..analysis.stats.metrics import BY_PLAYER, is_fraction, metric_of, weighed_card
from ..analysis.study.probe import card_names
from ..analysis.study.study import Study
from ..sim.engine.schema.params import key_of
from .words import label_of, unit_of


def unit_name(metric: str, change: bool = False) -> str:
    """A unit that stands alone, as in a spreadsheet's heading."""
    if is_fraction(metric):
        return "%" if unit_of(metric, change) == "%" else "percentage points"
    return metric_of(metric).unit


def _counter(study: Study, metric: str) -> tuple[str, str] | None:
    """A counter's description, and the name of the card, item or space that it is kept for, if any."""
    if study.game.store and (match := BY_PLAYER.fullmatch(metric)) and (whole := _counter(study, match[1])):
        return f"{whole[0]} by {match[2]} {match[3]}", whole[1]
    family, _, rest = metric.partition(".")
    name, _, key = rest.partition(".")
    counter = study.game.counters.get(name) if family == "counters" else None
    if counter is None:
        return None
    meanings = [other.meaning for other in study.game.counters.values() if other.shape == counter.shape]
    meaning = counter.meaning or name.replace("_", " ")
    if meanings.count(meaning) > 1:
        meaning += f" ({name})"
    if not key:
        return meaning, ""
    per = str(counter.shape[0])
    names = study.labels[per]
    # Another design of a sweep or a comparison may have a card that this one lacks.
    return meaning, next((one for one in names if key_of(one) == key), key.replace("_", " "))


def card_name(study: Study, card: str) -> str:
    return card_names(study).get(card, card.replace("_", " "))


def _label(study: Study, metric: str) -> str:
    card = weighed_card(metric)
    return metric_of(metric).label.format(card_name(study, card)) if card else label_of(metric)


def title_of(study: Study, metric: str) -> str:
    """A metric's label, for a heading or a row. A counter goes by its description."""
    if found := _counter(study, metric):
        meaning, one = found
        return f"{one}: {meaning}" if one else meaning
    return _label(study, metric)


def named(study: Study, metric: str) -> str:
    """A metric's label, as it stands inside a sentence."""
    if found := _counter(study, metric):
        meaning, one = found
        return f"“{meaning}” for {one}" if one else f"“{meaning}”"
    label = _label(study, metric)
    return label if label.startswith("seat ") else f"the {label}"
