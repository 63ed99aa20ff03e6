"""Words for drawing, taking, discarding and answering cards."""

from ....language import Amount, Event, Idiom, Kind, Quantity, Unit, Verb
from .. import cards, constants, effects

FRAGMENTS = {
    "steal": "(take|steal|pinch|grab|swipe|snatch)",
    "blindly": "[at random|[,] without looking]",
}

STEAL = Verb(
    [
        "take~ {secrets} at random from {whom}",
        "<steal> ({secrets}|(a|one) random [secret] card) [at random] from ({whom}|{whom:whose} hand) <blindly>",
    ],
    effects.steal,
    affords=effects.has_a_secret,
    repeats="secrets",
)
DRAW = Verb(
    [
        "draw~ {cards}",
        "(take|pick up) {cards} from the (deck|pile|draw pile)",
        "draw {cards} from the (deck|pile|draw pile)",
    ],
    cards.draw_card,
    repeats="cards",
)

WORDS = [
    Kind("card", count=effects.kinds_of_card),
    Unit("cards", "(card|new card)", bare=True),
    Unit("secrets", "(secret card|card|secret)"),
    Quantity("secrets", "(secret card|card|secret)", effects.secrets_held),
    Amount("the cards held above {kept:plain}", effects.secrets_above),
    STEAL,
    DRAW,
    Verb(
        ["discard~ {secrets}", "discard {secrets} (from (your|their) hand|of (your|their) <choice>)"],
        effects.discard_secret,
        can=effects.holds,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Verb(
        "discard~ {secrets} at random",
        effects.discard_at_random,
        can=effects.secrets_held,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Verb(
        ["give~ {secrets} to {whom}", "give {whom} {secrets}"],
        effects.hand_over,
        can=effects.holds,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Idiom("draw {secrets} from {whom:whose} hand", "take {secrets} from {whom} hand"),
    Idiom("steal {secrets} [at random]", "take {secrets} at random from an opponent"),
    Idiom("discard (a|one) random [secret] card", "discard 1 secret card at random"),
    Idiom("discard one of (your|their) [secret] cards", "discard 1 secret card"),
    Idiom("discard (your|their) [whole|entire] hand", "discard all secret cards"),
    Idiom(
        "discard down to {kept:plain} [secret card|card|secret]",
        "discard secret cards equal to the cards held above {kept}",
    ),
    Event(
        constants.PLAYS,
        "(play~|use) a (secret card|secret)",
        details={"card": "card"},
        then=cards.begin,
        cancelled=cards.finish_with,
        cancellable=True,
    ),
    Event(constants.DRAWS, "draw~ a card", then=cards.take_top_card, cancellable=True, cannot="draw [a|any] card"),
    Idiom(
        "<cancel> (a|one|any) card [that is] (played|used) (on|against) you",
        "play when you are targeted, cancel it",
        type="sentence",
    ),
    Idiom(
        "(cancel|counter|negate) (a|any|one|target) secret card",
        "play when an opponent plays a secret card, cancel it",
        type="sentence",
    ),
]
