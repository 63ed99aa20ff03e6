"""One seat's bot under a name of its own, so that it can be barred from a card and its wins counted apart."""

from collections.abc import Iterable

from ...sim.engine.schema.errors import InputError, did_you_mean
from ...sim.engine.schema.params import key_of, show
from ..stats.metrics import card_sheet, weighed_card
from .study import Study
from .targets import EVERY_CARD, can_bar, require_barring

PROBE = "(probe)"
PROBE_WINS = f"bots.{PROBE}"
# Where a command changes no more cards than this, it measures their worth unasked.
_MOST_UNASKED = 2


def with_probe(study: Study, bot: str = "") -> Study:
    """The study with `bot` as PROBE in place of its first bot, or with that first bot itself."""
    first, *rest = study.values["bots"]
    return study.set({f"bot.{PROBE}.base": bot or first, "bots": [PROBE, *rest], "rotate_seats": True})


def card_names(study: Study) -> dict[str, str]:
    """The name of each card or item that can have a worth, by its key."""
    sheet = card_sheet(study.game)
    return {key_of(name): name for name in study.inputs.names(sheet)} if sheet else {}


def asked_cards(studies: Iterable[Study], names: str | Iterable[str]) -> list[str]:
    """The keys of the cards that `--worth` names, each of which one of the studies must have."""
    wanted, known = [name for name in ([names] if isinstance(names, str) else names) if name], dict[str, str]()
    for study in studies if wanted else ():
        require_barring(study.game, "--worth")
        known |= card_names(study)
    keys: list[str] = []
    for name in wanted:
        if key_of(name) not in known and name != EVERY_CARD:
            raise InputError(f"--worth: there is no card or item {show(name)}.{did_you_mean(name, known.values())}")
        keys += [key_of(name)] if key_of(name) in known else known
    return keys


def worth_asking(study: Study, changed: Iterable[str]) -> list[str]:
    """Of the cards that a command changes, those whose worth it measures unasked."""
    cards = list(dict.fromkeys(changed))
    return cards if 0 < len(cards) <= _MOST_UNASKED and not study.searches and can_bar(study.game) else []


def cards_in_keys(study: Study, keys: Iterable[str]) -> list[str]:
    """Those that keys such as cards.hop.count change."""
    start, known = f"{key_of(card_sheet(study.game) or '')}.", card_names(study)
    cards = (key.removeprefix(start).rpartition(".")[0] for key in keys if key.startswith(start))
    return list(dict.fromkeys(card for card in cards if card in known))


def cards_to_weigh(study: Study, asked: Iterable[str] = ()) -> list[str]:
    """Those with a target at the study's number of players, and those asked for, in the order of the sheet."""
    wanted = {*asked, *filter(None, map(weighed_card, study.targets.at(study.players)))}
    return [card for card in card_names(study) if card in wanted] if wanted else []
