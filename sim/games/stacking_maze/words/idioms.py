"""Other ways to say what the words for moving and shopping can, and reminders of how those are played."""

from ....language import Idiom, Reminder, ends_with
from .moving import JUMP, PUSH, SWAP, WALK, WALK_EXACTLY, WALK_UP_TO
from .shopping import UNPAID, USE

_MOVING = [
    Idiom(
        "(you and {whom}|{whom} and you) (swap|switch|trade|exchange) (places|spots|positions|spaces)",
        "swap places with {whom}",
        type="sentence",
    ),
    Idiom(
        "(<go>|return|<leap>) [straight] [back] (home|to start|to where you started)",
        "jump to one's own starting space",
    ),
    Idiom("(<go>|<leap>) diagonally to (an adjacent|a neighboring) piece", "move 1 space diagonally"),
    Idiom("<leap> [right] (next to|beside) {whom}", "jump to a piece next to {whom}"),
    Idiom("move (your <token>|yourself) <steps> [<by_paths>]", "move {steps}"),
    Idiom("move (your <token>|yourself) <up_to> <steps> [<by_paths>]", "move up to {steps}"),
    Idiom("take #scenery [straight] [back] to {space}", "go straight to {space}"),
    Idiom("#scenery (take|lead|carry|whisk|bring) you [straight|right] [back] to {space}", "go straight to {space}"),
    Idiom("send your opponent [straight] [back] (home|to start)", "send your opponent to their starting space"),
    Reminder(
        "walls still (apply|count|block you)|(no|without) (going|walking|passing) through walls"
        "|you (must|have to) (follow|stay on|stick to) the path|normal movement rules apply|connected paths only",
        ends_with(WALK, WALK_UP_TO, WALK_EXACTLY, PUSH),
    ),
    Reminder(
        "(wherever|no matter where) (they|you) (is|may be)|no matter how far [apart|away] [you is|they is]",
        ends_with(SWAP),
    ),
    Reminder("you (may|can) stop (early|short|sooner)", ends_with(WALK_UP_TO, JUMP)),
    Reminder("no more , no less|no stopping (early|short)", ends_with(WALK_EXACTLY)),
    Idiom("the marked (space|square)|that (space|square)", "that marked space", type="mark"),
    Idiom(
        "<may> (only <go>|<go> (only|at most|no more than)) {steps:plain} [space|step] [on|during] (your|their) next "
        "turn",
        "may move at most {steps} spaces per turn next turn",
        type="predicate",
    ),
    Idiom("stay (put|where you are) this turn", "cannot move this turn", type="deed"),
]

_SHOPPING = [
    Idiom("<steal> {count:plain} of {whom:whose} <coin>", "steal {count} coins from {whom} token"),
    Idiom(
        "<steal> half [of] your opponent 's <coin>",
        "steal coins equal to half your opponent's coins from your opponent",
    ),
    Idiom("add {count:plain} <coin> to your (purse|pocket|stash)", "gain {count} coins"),
    Idiom("add {count:plain} [<extra>] [item] slot to your inventory", "gain {count} slots"),
    Idiom("add (an [<extra>]|another) [item] slot to your inventory", "gain 1 slot"),
    Idiom(
        "<get> {count:plain} <extra> <coin> (each|every|per|a) turn <for_good>",
        "gain {count} income",
    ),
    Idiom("<get> an <extra> <coin> (each|every|per|a) turn <for_good>", "gain 1 income"),
    Idiom(
        "<for_good> [,] [you] <get> {count:plain} <extra> <coin> (each|every|per|a) turn",
        "gain {count} income",
        type="sentence",
    ),
    Idiom("you can [now] (store|hold|carry) {count:plain} <extra> item", "gain {count} slots", type="clause"),
    Idiom(
        "(swap|switch|trade|exchange) your (<coin>|purse) (with|for) your opponent 's", "swap coins with your opponent"
    ),
    Idiom(
        "<trash> (a|one|any) item [that] your opponent (have stored|is storing)",
        "discard an item from your opponent's slots",
    ),
    Idiom(
        "(every|each) turn <for_good> [,] [you] <get> {count:plain} <extra> <coin>",
        "gain {count} income",
        type="sentence",
    ),
    Idiom(
        "<cancel> (the|an) {category:category_name} [that] your opponent (just (used|played)|is (using|playing))",
        "when your opponent uses a {category}, you may discard this to cancel it",
        type="sentence",
    ),
    Idiom(
        "<steal> {count:plain} <coin> from {whom} and (add them to|put them in) your purse",
        "steal {count} coins from {whom}",
    ),
    Idiom(
        "triple your (income next turn|next income)|your (income is tripled next turn|next income is tripled)",
        "at the start of your next turn, gain coins equal to twice your income",
        type="sentence",
    ),
    Idiom("<cancel> (the|that|their) (move|movement)", "cancel it", follows=[USE]),
    Reminder("(they|you) keep the <coin> (they|you) [already] have", ends_with(UNPAID)),
    Idiom("<steal> one of {whose} [stored] items", "steal an item from {whose} slots"),
    Idiom("<steal> (a|one|any) stored item from your opponent", "steal an item from your opponent"),
    Idiom("(discard|destroy|smash|break|trash) one of {whose} [stored] items", "discard an item from {whose} slots"),
    Reminder(
        "[up to|subject to] (your|the) [usual|normal] (purse (limit|cap)|coin (limit|cap))"
        "|(your|the) [usual|normal] (purse|coin) (limit|cap) [still] apply",
        lambda step: True,
    ),
    Idiom("(steal|swipe|pinch|pickpocket) {count:plain} <coin>", "steal {count} coins from an opponent"),
    Idiom("double (your|their) <coin>", "gain coins equal to one's own coins"),
    Idiom("(<buy> {count:plain} <extra> item|make {count:plain} <extra> purchase) this turn", "gain {count} purchases"),
    Idiom(
        "(<buy> (an <extra>|another|a second) item|make (an <extra>|another|a second) purchase) this turn",
        "gain 1 purchase",
    ),
    Idiom(
        "(collect|take|get|gain) your income (again|a second time|[right] now|immediately)",
        "gain coins equal to one's own income",
    ),
    Idiom(
        "<get> {now:plain} <coin> [right] now [,] and [another] {later:plain} [more] [<coin>] <next_turn>",
        "gain {now} coins, then at the start of your next turn, gain {later} coins",
        type="sentence",
    ),
    Idiom(
        "[you] <get> {count:plain} [<extra>] <coin> [on your] next turn|[on your] next turn [,] [you] <get> "
        "{count:plain} [<extra>] <coin>",
        "at the start of your next turn, gain {count} coins",
        type="open",
    ),
    Idiom(
        "[you] <get> {count:plain} [<extra>] <coin> ((each|every|per|a) turn for|on each of) (the|your) next "
        "{turns:plain} turn",
        "at the start of each of your next {turns} turns, gain {count} coins",
        type="open",
    ),
    Idiom("drop {count:plain} <coin>", "lose {count} coins"),
    Idiom(
        "double your (income next turn|next income)|your (income is doubled next turn|next income is doubled)",
        "at the start of your next turn, gain coins equal to your income",
        type="sentence",
    ),
    Idiom("discard (a|one) stored item", "discard an item from one's own slots"),
    Idiom(
        "<cancel> (an|your|target) opponent 's {category:category_name}",
        "when your opponent uses a {category}, you may discard this to cancel it",
        type="sentence",
    ),
    Idiom("(build|place (a|any) piece|place pieces)", "use any piece", type="forbidden_thing"),
]

WORDS = [*_MOVING, *_SHOPPING]
