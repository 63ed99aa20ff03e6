"""More ways to say what `english.py` can: as designers talk to players, politely, in questions and in asides."""

from typing import Any

from .grammar import Rule, rule
from .tokens import NUMBER
from .tree import YOU, Node

_WAYS_TO_GO = (
    "move go advance proceed progress continue travel head walk step stroll amble wander saunter march stride strut "
    "stomp hike trek trudge plod waddle wobble toddle stagger limp crawl creep tiptoe sneak slink slither wriggle "
    "wiggle inch run race rush hurry dash dart sprint jog trot canter gallop scamper scurry scuttle scramble scoot "
    "hustle charge bolt speed zoom zip whiz whizz whoosh nip pop skip prance dance twirl slide slip skid skate ski "
    "sled glide coast cruise surf sail swim paddle splash wade drift float ride drive pedal cycle chug climb "
    "hop jump leap bound bounce spring swing fly flutter soar swoop rocket blast surge"
)
WAYS_TO_GO = _WAYS_TO_GO.split()
FRAGMENTS = {
    "if_you_like": "(if (you|they) [so|would] (like|want|wish|prefer|choose) [to]|optionally)",
    "have_to": "(need to|have got to|have gotta|gotta|is going to|is forced to|is required to|should|shall)",
    "it_or_this": "(<this>|it)",
    "of_course": "(of course|obviously|naturally|as (usual|normal|always|ever)|in the (usual|normal) way|sorry)",
    "mind": "(remember|note|note that|remember that|do not forget|yes|yep|no|of course|obviously|sorry|so|reminder)",
    "limit": "([up] to (a|the) [usual|normal] (limit|maximum|max) of|limit|capped at|still max)",
    "you_too": "(including (you|yourself)|(you|yourself) included|you too|even you|that means you too)",
    "play_it": "(<play_this>|<show_this>|<play> it)",
    "show_this": "((show|reveal|flash|throw down|put down|lay down) <this>|<play> <this> from your item slot)",
    "no_effect": "([have] no effect|do nothing|do not work)",
    "cancelled": "(cancelled|canceled|blocked|negated|ignored|stopped|countered)",
}
_THEM = Node("pronoun", kind="player")


def _with_reminders(at: int, slots: dict[str, Any]) -> list[Node]:
    """They ride on their step, so that it is joined to other sentences as it would be without them."""
    return [] if slots["body"]["reminders"] else [slots["body"].but(reminders=slots["aside"])]


def _next_player_to(at: int, slots: dict[str, Any]) -> list[Node]:
    who = Node("some", at, kind="player", things=slots["things"])
    trigger = Node("trigger", at, how="once", events=Node("happens_to", at, subject=who, what=slots["happenings"]))
    return [Node("triggered", at, trigger=trigger, body=Node("by", at, subject=_THEM, predicate=slots["predicate"]))]


def _optional(at: int, slots: dict[str, Any]) -> list[Node]:
    clause = slots["clause"]
    if clause.op != "by":
        return []
    return [clause.but(predicate=Node("may", clause["predicate"].at, body=clause["predicate"]))]


def _you_as_well(at: int, slots: dict[str, Any]) -> list[Node]:
    first = Node("by", at, **slots)
    return [Node("and", at, first=first, rest=first.but(subject=YOU))] if slots["predicate"].op == "verb" else []


def _counting(at: int, slots: dict[str, Any]) -> list[Node]:
    """ "Count your cards and move that many". After a first step, the count might have changed."""
    deed = slots["deed"]
    counted = deed.rebuilt(lambda node: slots["counted"] if node.op == "that_many" else node)
    return [counted] if deed.op == "verb" and counted != deed else []


MANNERS = [
    Rule("imperative", "count [up] ([the] {counted}|{counted:term}) [,] (and|then|and then) {deed}", _counting),
    rule("sentence", "(ok|okay|well|so|also|plus|and|in addition|sadly|unfortunately|luckily|happily) [,] {sentence}"),
    rule("sentence", "(first|now|quick|please) , {sentence}"),
    rule("sentence", "(first|now) {sequence}"),
    rule("sentence", "(lastly|after this|when you are done) , {body:sequence}", "afterwards"),
    rule("open", "(please|kindly) {choice}"),
    rule("clause", "(please|kindly) {made}"),
    rule("clause", "(would|could|will) {subject} [please|kindly] {predicate:deed}", "by"),
    rule("clause", "{subject} : {predicate:deed}", "by"),
    rule("imperative", "{action} yourself"),
    rule("sequence", "{first:part} [,] and afterwards [,] {rest:sequence}", "then"),
    rule("sentence", "\\( {remark} \\)", "remarked"),
    rule("sentence", "\\( (then|and then|afterwards) [,] {body:sequence} \\)", "afterwards"),
    rule("deed", "(please|kindly|quickly|instantly|promptly|go ahead and|go on and) {deed}"),
    rule("imperative", "((be|make) sure to|do not forget to|remember to|[it is] time to) {deed}"),
    rule("deed", "{action} ([,] please|right now|straight away|instantly)"),
    rule("predicate", "[each|all] <have_to> {body:predicate}", "must"),
    rule("predicate", "(is (free|welcome) to|have the option to|may opt to) {body:predicate}", "may"),
    rule("predicate", "(now|also|then|immediately) (<may>) {body:predicate}", "may"),
    rule("predicate", "(now|also|then|immediately) (must|have to) {body:predicate}", "must"),
    rule("imperative", "feel free to {body:predicate}", "may"),
    Rule("clause", "<if_you_like> [,] {clause}", _optional),
    Rule("clause", "{clause} ([,] <if_you_like>|\\( (<if_you_like>|optional) \\))", _optional),
    rule("clause", "(have {subject:player}|tell {subject:player} to) {predicate:deed}", "by"),
    rule("clause", "<choose> {subject:player} [,] who {predicate}", "by"),
    rule("clause", "<choose> {subject:player} , who (must|will) {predicate:deed}", "by"),
    rule(
        "clause",
        "everyone {predicate:deed} [,] (except [for]|but) you",
        "by",
        subject=Node("each", kind="player", other=True),
    ),
    Rule("clause", "{subject:player} {predicate:deed} [,] and so do you", _you_as_well),
    rule(
        "clause",
        "nothing|nothing to see here|nothing at all|nothing else happens|zilch|nada|no luck|you get nothing",
        "nothing",
    ),
    rule("clause", "this [card|item] (do nothing|have no effect)", "nothing"),
    rule("part", "{then:clause} [,] (but only if|provided [that]|(so|as) long as) {test}", "if"),
    rule("part", "{then:clause} \\( [but] [only] if {test} \\)", "if"),
    rule("and", "{first:clause} , plus {rest:joined}", "and"),
    rule("other_amount", "{amount:plain}", "other_amount"),
    rule("part", "{usual:clause} (, or {other_amount} if {test}|\\( [or] {other_amount} if {test} \\))", "or_if"),
    rule("part", "{then:clause} \\( unless {test} \\)", "if", negated=True),
    rule("sequence", "{first:part} (- [and] then|, after which) {rest:sequence}", "then"),
    rule("deed", "{body:deed} \\( {duration} \\)", "lasting"),
    rule("deed", "{body:deed} (\\( [still] {most:plain} <max> \\)|, {most:plain} <max>)", "capped"),
    rule("deed", "{body:deed} (\\( <limit> {most:plain} \\)|, <limit> {most:plain})", "capped"),
    rule("sentence", "\\( (<max> {most:plain}|<min> {least:plain}) \\)", "limit"),
    Rule("numbered_die", f"{NUMBER} sided die", lambda at, slots: [Node("written", at, index=at, sided=True)]),
    rule(
        "action", "(roll|throw) (a|one) (ordinary|regular|normal|standard) <die>", "roll", amount=Node("die", sides=6)
    ),
]

CHOICES = [
    rule("choice", "(<choose>|decide|take your pick|your (choice|pick|call)) (:|-) {options}", "choice"),
    rule("choice", "(<choose> [one]|decide|take your pick|your (choice|pick|call)) (:|-) either {options}", "choice"),
    rule("choice", "you (decide|choose|pick|have a choice) (:|-) [either] {options}", "choice"),
    rule("choice", "do one of (these|the following) <pause> {options}", "choice"),
    rule("choice", "<choose> [just|only|exactly] one (option|effect|of the two) <pause> {options}", "choice"),
    rule("alternatives", "you can either {first:own_deed} [,] or {rest:made}", "or"),
    rule("own_deed", "{predicate:deed}", "by"),
    rule("made", "(make|have|let) {subject:player} {predicate:deed}", "by", made=True),
    rule("predicate", "{offer}"),
    rule("imperative", "{offer}"),
    rule("offer", "(choose|decide) [whether|either] to {first:deed} [,] or to {rest:deed}", "or"),
    rule("offer", "(choose|decide) (whether|either) to {first:deed} [,] or {rest:deed}", "or"),
    rule("predicate", "(can|may|must|get to) choose to {first:deed} [,] or to {rest:deed}", "or"),
    rule("predicate", "get to [either] {first:deed} [,] or {rest:deed}", "or"),
]

QUESTIONS = [
    rule("sentence", "you <cannot> (<play>|do) <it_or_this> (if|while|when) {test:state}", "guard", negated=True),
    rule("sentence", "[<this>] <cannot> be (used|played) (if|while|when) ({test:state}|{test})", "guard", negated=True),
    rule("sentence", "(<play> [<this>] only|only (usable|playable|work)) (if|while|when) {test:state}", "guard"),
    rule("sentence", "([<this>] only work|[<this>] work only|only (usable|playable)) (if|while|when) {test}", "guard"),
    rule("sentence", "you <may> only do <this> (if|while|when) {test}", "guard"),
    rule("state", "{filter:player_quality}", "fits", thing=YOU),
    rule("conditional", "{test:question} ? [(if so|if yes|yes) <pause>|then] {then:sequence}", "if", asked=True),
    rule("question", "{test}"),
    rule("question", "{filter:player_quality}", "fits", thing=YOU),
    rule("question", "{filter:player_does}", "fits", thing=YOU),
    rule("question", "is {thing:player} [currently|already|still] {filter:player_quality}", "fits"),
    rule("question", "do {thing:player} {filter:player_does}", "fits"),
    rule("question", "not {test:question}", "not"),
    rule("question", "none|can not", "did", negated=True, unable=True),
    rule("claim", "there is (nobody|no one) {filter:player_after}", "fits", thing=Node("no", kind="player")),
    rule("claim", "there is (someone|anyone) {filter:player_after}", "fits", thing=Node("some", kind="player")),
    rule("claim", "there is (none|not (one|any)|nobody|no one)|none exist", "did", negated=True, unable=True),
    rule("sentence", "(no (:|?)|not ?|if no <pause>) {body:sequence}", "else"),
    rule("sentence", "[but] if {denied:player} (is|have) not <pause> {body:sequence}", "else"),
    rule("sentence", "\\( (otherwise|or else|else|if not) [<pause>] {body:sequence} \\)", "else"),
    rule("sentence", "\\( {test:question} ? {then:sequence} \\)", "if", asked=True),
]

ANSWERS = [
    rule("sentence", "<when> {events} [,] [you <may>] <play> it (<pause>|to|and|, and) {body:sequence}", "answer"),
    rule("sentence", "<when> {events} , you <may> discard it (to|and) {body:sequence}", "answer"),
    rule("sentence", "{events} ? <play_it> [(<pause>|to|and|, and) {body:sequence}]", "answer"),
    rule("sentence", "<play> it [only] <when> {events} [(<pause>|to|and|, and) {body:sequence}]", "answer"),
    rule("sentence", "you <may> <play> <it_or_this> <when> {events} [(<pause>|to|and) {body:sequence}]", "answer"),
    rule("sentence", "<when> {events} [,] [you <may>] <show_this> [(<pause>|to|and|, and) {body:sequence}]", "answer"),
    rule("sentence", "<when> {events} [,] [you <may>] <play_it> [,] so [that] {body:sequence}", "answer"),
    rule("sentence", "<show_this> <when> {events} [(<pause>|to|and|, and) {body:sequence}]", "answer"),
    rule("sentence", "{remark} (, and|, then|and then|;) {body:sequence}", "remarked"),
    rule(
        "remark", "[you <may>] <play> <it_or_this> (later|at any (point|moment)|when you <like>)", "keep", where="hand"
    ),
    rule("remark", "[you <may>] <play> it [[at] any time|anytime|whenever you <like>]", "keep", where="hand"),
    rule(
        "remark", "(keep|hold|save|hold on to|hang on to) it (secret|for later|until you need it)", "keep", where="hand"
    ),
    rule(
        "remark",
        "(keep|store|stash|put|tuck) <this> [away] (in (a|your|an item) slot|up your sleeve)",
        "keep",
        where="hand",
    ),
    rule(
        "sentence",
        "(whenever you <like>|[at] any time|later [on]) [,] [you <may>] <play_it> (to|and) {body:sequence}",
        "remarked",
        remark=Node("keep", where="hand"),
    ),
    rule("remark", "keep <it_or_this> (to yourself|handy|safe|a secret|in your pocket)", "keep", where="hand"),
    rule("remark", "(store|stash|pocket) <this> [for later]|tuck <this> away [for later]", "keep", where="hand"),
    rule("remark", "(hold|hang) onto <this> [for later|until you need it]", "keep", where="hand"),
    rule(
        "remark", "(keep|save) <it_or_this> for (when you need it|a rainy day|the right moment)", "keep", where="hand"
    ),
    rule(
        "clause", "(their|that|the) (card|item) (is discarded (and|with) <no_effect>|is discarded unplayed)", "cancel"
    ),
    rule("clause", "(it|(their|that|the) (card|item)) (<no_effect>|fizzle|fail|is <cancelled>)", "cancel"),
    rule(
        "action",
        "(<cancel>|stop|veto) (it|their card|that item|their item|(the|that) ability) [completely|entirely]",
        "cancel",
    ),
    rule("action", "be spared if need be", "cancel", spares=True),
    rule("clause", "you are (safe|unaffected|not affected|spared)|nothing happens to you", "cancel", own=True),
    rule("clause", "it do not (affect|work on|apply to) you|it have no effect on you", "cancel", own=True),
]

PLAYERS = [
    rule("player", "(one|any one|any) of (your|the) {things:player_set}", "some", kind="player"),
    rule("player", "(each|every one) of (your|the) {things:player_set}", "each", kind="player"),
    rule("player", "(all of you|each of you|you all|every single player)", "each", kind="player"),
    rule("player", "(everyone|all [the] players) (but|except|except for) you", "each", kind="player", other=True),
    rule("player", "the rest of (you|the (players|table))", "each", kind="player", other=True),
    rule("player", "the {things:player_set} of {chooser:whose} <choice>", "chosen", kind="player"),
    rule("player", "(anyone|someone|whoever|whomever) {chooser:player} <like>", "chosen", kind="player"),
    rule("player", "(anyone|someone) of {chooser:whose} <choice>", "chosen", kind="player"),
    rule("player", "(anyone|someone) else {chooser:player} <like>", "chosen", kind="player", other=True),
    rule("player", "(a|one) (player|person) , any (player|person)", "some", kind="player"),
    rule("player", "someone (at random|random)", "random", kind="player"),
    Rule(
        "subject",
        "{player} (\\( <you_too> \\)|, <you_too> ,|- <you_too> -|including you)",
        lambda at, slots: [slots["player"].but(with_you=True)] if slots["player"].op in ("each", "any") else [],
    ),
    Rule(
        "open",
        "the (next|first) {things:player_set} (to|who|that) {happenings} {predicate}",
        _next_player_to,
    ),
]

TIMES = [
    Rule(
        "trigger",
        "when {subject:player} next {what:happenings}",
        lambda at, slots: [Node("trigger", at, how="once", events=Node("happens_to", at, **slots))],
    ),
    rule("sentence", "[this|it|this effect] last ({duration}|{duration:length})", "lasts"),
    rule("length", "{turns:plain} <turn>", "until_end"),
    rule("length", "{turns:plain} round", "rounds"),
    rule("duration", "[for] (just|only) this <turn>|[for] this <turn> only", "this_turn"),
    rule("duration", "until {whose} next <turn> (start|begin|come [around|round])", "until_start"),
    rule("duration", "until {whose} next <turn> (end|is over)", "until_end"),
    rule("duration", "until (it is {whose} <turn> again|{whose} <turn> come (around|round) again)", "until_start"),
    rule("duration", "for (a|{turns:plain}) (full|whole|complete) round", "rounds"),
    rule("duration", "(on|during|for) each of {whose} next {turns:plain} <turn>", "during"),
    rule("duration", "for good|forever|for the remainder of the game|from here on [out]", "for_good"),
]

REMINDERS = [
    rule("reminders", "{remembered}"),
    rule("reminders", "{first:reminders} (,|;|-|[,] (and|but)) {rest:remembered}", "reminders"),
    rule("remembered", "[<mind> [<pause>]] {reminder} [[,] (<of_course>|though)]"),
    rule("aside", "\\( {reminders} \\)"),
    rule("aside", "[,|;|-|[,] (and|but)] {reminders}"),
    Rule("clause", "{body:clause} {aside}", _with_reminders),
    Rule("part", "[either] {body:alternatives} {aside}", _with_reminders),
    rule("part", "{body:joined} instead {reminders:aside}", "instead"),
    rule("sentence", "[but] {reminders}|\\( {reminders} \\)", "reminding"),
]

VOICE = [*MANNERS, *CHOICES, *QUESTIONS, *ANSWERS, *PLAYERS, *TIMES, *REMINDERS]
