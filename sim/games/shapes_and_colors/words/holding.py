"""Words for drawing, taking, discarding and answering cards."""

from ....language import Amount, Event, Idiom, Kind, Quantity, Reminder, Unit, Verb, ends_with, last_action
from .. import cards, constants, effects

FRAGMENTS = {
    "steal": "(take|steal|pinch|grab|swipe|snatch|nab|nick|snag|pluck)",
    "blindly": "[at random|[,] (without (looking|peeking)|no peeking|sight unseen)|\\( (no peeking|without looking) "
    "\\)]",
    "discard": "(discard|throw away|toss|lose|drop|give up|ditch)",
    "give": "(give|hand|pass)",
}

STEAL = Verb(
    [
        "take~ {secrets} at random from {whom}",
        "<steal> ({secrets}|(a|one) random [secret] card) [at random] from ({whom}|{whom:whose} hand) <blindly>",
    ],
    effects.steal,
    affords=effects.has_a_secret,
    takes=True,
    repeats="secrets",
)
DRAW = Verb(
    [
        "draw~ {cards}",
        "(draw|take|pick up|grab|pick|help yourself to) {cards} (from|off) [the top of] the (deck|pile|draw pile)",
    ],
    cards.draw_card,
    repeats="cards",
)
DISCARD = Verb(
    ["discard~ {secrets}", "<discard> {secrets} [from (your|their) hand] [of (your|their) <choice>]"],
    effects.discard_secret,
    can=effects.holds,
    affords=effects.holds_enough,
    repeats="secrets",
)
GIVE = Verb(
    ["give~ {secrets} to {whom}", "<give> {whom} {secrets}", "<give> {secrets} [from (your|their) hand] to {whom}"],
    effects.hand_over,
    can=effects.holds,
    affords=effects.holds_enough,
    repeats="secrets",
)

WORDS = [
    Kind("card", count=effects.kinds_of_card),
    Unit("cards", "(card|new card)", bare=True),
    Unit("secrets", "(secret card|card|secret)"),
    Quantity("secrets", "(secret card|card|secret)", effects.secrets_held),
    Amount("the cards held above {kept:plain}", effects.secrets_above),
    STEAL,
    DRAW,
    DISCARD,
    Verb(
        ["discard~ {secrets} at random", "<discard> {secrets} [from (your|their) hand] at random"],
        effects.discard_at_random,
        can=effects.secrets_held,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    GIVE,
    Idiom("draw {secrets} from {whom:whose} hand", "take {secrets} from {whom} hand"),
    Idiom("<steal> one of {whom:whose} [secret] cards <blindly>", "take 1 card from {whom} hand"),
    Idiom("<give> one of (your|their) [secret] cards to {whom}", "give 1 secret card to {whom}"),
    Idiom("<give> {whom} one of (your|their) [secret] cards", "give 1 secret card to {whom}"),
    Idiom("(draw again|(take|pick|grab) another card|draw the (top|next) card [of the deck])", "draw 1 card"),
    Reminder(
        "(do what|do as) (it|they [both|all]|each [one]) say|(follow|resolve) (it|them [both]|both [of them]|each "
        "[one])",
        ends_with(DRAW),
    ),
    Idiom("(have|hold) (any|some)", "have a secret card", type="player_does"),
    Idiom("do have (any|some|one)", "have a secret card", type="player_does"),
    Idiom("(have|hold) none", "have no secret cards", type="player_does"),
    Reminder(
        "(resolve|play|follow) (it|them) (right away|at once|immediately) [,] unless (it|they) is secret",
        ends_with(DRAW),
    ),
    Reminder(
        "<this> do not count|not counting <this>", lambda step: any(node.op == "quantity" for node in step.walk())
    ),
    Idiom("draw [yourself] another [one]", "draw 1 card"),
    Reminder(
        "(you (choose|pick|decide)|your (choice|pick)) [which [one]]",
        lambda step: last_action(step)["word"] in (DISCARD, GIVE) and last_action(step)["who"].op == "you",
    ),
    Reminder(
        "(they (choose|pick|decide)|their (choice|pick)) [which [one]]",
        lambda step: last_action(step)["word"] in (DISCARD, GIVE) and last_action(step)["who"].op != "you",
    ),
    Idiom("steal {secrets} [at random]", "take {secrets} at random from an opponent"),
    Idiom("<discard> (a|one) random [secret] card", "discard 1 secret card at random"),
    Idiom("<discard> one of (your|their) [secret] cards", "discard 1 secret card"),
    Idiom("<discard> one of (your|their) [secret] cards at random", "discard 1 secret card at random"),
    Idiom("<discard> (your|their) [whole|entire] hand", "discard all secret cards"),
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
        "(<cancel>|stop) (a|one|any) card ([that is] (played|used)|[that] (someone|anyone|another player) (play|use)) "
        "(on|against) you",
        "play when you are targeted, cancel it",
        type="sentence",
    ),
    Idiom(
        "(cancel|counter|negate) (a|any|one|target) secret card [as it is [being] played]",
        "play when an opponent plays a secret card, cancel it",
        type="sentence",
    ),
]
