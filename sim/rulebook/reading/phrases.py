"""The grammar that every rules file shares: the flow of play, what cards say of themselves, and endings."""

from ...engine.language import english, voice
from ...engine.language.grammar import Rule, rule
from ...engine.language.tree import Node
from .card_phrases import AMOUNTS, CARDS, MOVES, SELECTIONS, TESTS

BLOCK = "#block"  # stands for the list under a line

FRAGMENTS = {
    "choose": "(choose|pick|select)",
    "have": "(have|hold|is holding|have got)",
    "highest": "(highest|greatest|largest|biggest|best)",
    "lowest": "(lowest|smallest|least)",
    "starting": "(starting|beginning) (with|from)",
    "at_once": "(at the same time|simultaneously|all at once|in secret)",
    "at_will": "(as (often|many times) as (you|they) (like|want|wish)|any number of times|in any order)",
    "face": "(face up|face down)",
}

_START = "[[,] <starting> {start:player} [,]]"
FLOW = [
    Rule("block", BLOCK, lambda at, slots: [Node("hole", at)]),
    rule("clause", "{body:block}", "group"),
    rule("open", "{times:per} [, do this] : {body:block}", "for_each"),
    rule("open", "{duration} [<pause>] {body:block}", "lasting"),
    rule("choice", "<choose> (one|one of these|one of the following) [<pause>] {options:block}", "choice"),
    rule("choice", "<may> <choose> (one|one of these|one of the following) [<pause>] {options:block}", "may_choose"),
    rule("body", "[<pause>] ({block}|\\( {sequence} \\))"),
    rule("open", f"{{subject}} [in turn] {_START} (do this|do the following) <pause> {{body:block}}", "act"),
    rule("open", f"{{subject}} [in turn] {_START} act {{body}}", "act"),
    rule("open", "<starting> {start:player} , {subject} [in turn] (do this|do the following|act) {body}", "act"),
    rule("open", "<starting> {start:player} , {subject} [in turn] {predicate}", "act"),
    rule("open", "{subject} [in turn] , <starting> {start:player} , {predicate}", "act"),
    rule("open", "{subject} in turn {predicate}", "act"),
    rule("open", "<at_once> , {subject} ({predicate}|{predicate:choice}|(do this|act) {body})", "act", at_once=True),
    rule("open", "{subject} (secretly|simultaneously) ({predicate}|{predicate:choice})", "act", at_once=True),
    rule("open", f"player take turn {_START} [until {{test}}] {_START} [{{body}}]", "take_turns"),
    rule("open", "<starting> {start:player} , player take turn [until {test}] [{body}]", "take_turns"),
    rule("open", "<at_will> [<pause>] {body:sequence}", "again"),
    rule("open", "<at_will> [,] do (one|any) of (these|the following) <pause> {body:sequence}", "again", any_of=True),
    rule("open", "up to {most:plain} times [<pause>] {body:sequence}", "again"),
    rule("part", "{body:joined} [,] (as often as (you|they) (like|want|wish)|any number of times)", "again"),
    rule("open", "until {test} <pause> {body:sequence}", "while", negated=True),
    rule("open", "(while|as long as) {test} <pause> {body:sequence}", "while"),
    rule("open", "(repeat|do this) [this] until {test} {body}", "until"),
    rule("open", "repeat [this] {body}", "until"),
    rule("open", "(repeat|do this) [this] {times:plain} times {body}", "repeat"),
    rule("open", "{times:plain} times <pause> {body:sequence}", "repeat"),
    rule("part", "{body:clause} [,] until {test}", "until"),
    rule("action", "stop [repeating]", "stop"),
    rule("deed", "{body:action} [,] if (able|possible|(you|they) can)", "if_able"),
    rule("clause", "the game (end|is over) [now|immediately|at once]", "end_game"),
    rule("action", "end the game", "end_game"),
    rule("action", "finish the round [[,] so that everyone have had the same number of turn]", "last_round"),
    rule("clause", "this is the last round", "last_round"),
    rule("action", "win [the game]", "win"),
    rule("clause", "(everyone|the player|all player|you all) lose [the game]", "all_lose"),
    rule("clause", "nobody win", "all_lose"),
    rule("clause", "the player win [the game]", "all_win"),
    rule("action", "(name|guess) a card [{filter:name_after}]", "name_a_card"),
    rule("action", "(<choose>|name|announce) a [whole] number {bound}", "number_chosen", verb="choose"),
    rule("action", "(bid|predict|guess) [a [whole] number] {bound}", "number_chosen"),
    rule("action", "score {cards}", "score"),
    rule("action", "(prevent|block|ignore) [up to] {amount:term} [of (the|that|its)] damage", "prevent"),
    rule("action", "(prevent|block|ignore) (the|that|all|all the|all of the) damage", "cancel"),
    rule("action", "(be|is) (unaffected|not affected) [by it]", "spare"),
    rule("clause", "it do not affect you", "spare"),
    rule("clause", "{things:card_set} (do not|can not) affect you", "shield"),
    rule("action", "is (unaffected by|not affected by|immune to) {things:card_set}", "shield"),
    rule("duration", "for the rest of the game|until the end of the game|from now on|permanently", "for_good"),
    rule("happenings", "{happening}"),
    rule("happenings", "(would|is about to|try to) {what:happening}", "would"),
    rule("happenings", "{first:happening} or {rest:happenings}", "any_event"),
]

_BONUS = "[your|the|all|each] [{first:first}] {things:card_set} [[that] you {verb:bonus_verb}] [each turn]"
BONUSES = [
    rule("first", "first", "first"),
    rule("bonus_verb", "play", "verb", name="play"),
    rule("bonus_verb", "buy", "verb", name="buy"),
    rule("bonus", f"{_BONUS} cost {{amount:plain}} [<currency>] less [to {{verb:bonus_verb}}]", "bonus", which="less"),
    rule("bonus", f"{_BONUS} cost {{amount:plain}} [<currency>] more [to {{verb:bonus_verb}}]", "bonus", which="more"),
    rule("bonus", f"{_BONUS} deal (+ {{amount:plain}}|{{amount:plain}} <extra>) damage", "bonus", which="damage"),
    rule(
        "bonus",
        "{bonus} (\\( <min> {least:plain} \\)|, <min> {least:plain}|, but not less than {least:plain})",
        "floored",
    ),
    rule("clause", "{bonus}"),
    rule("clause", "{body:bonus} [,] {duration} [\\( <min> {least:plain} \\)|, <min> {least:plain}]", "lasting_bonus"),
]

_WORTH = "[<this> is] worth"
OF_A_CARD = [
    rule("sentence", "{worth}", "worth"),
    rule("sentence", "{amount:plain} <points>", "worth", bare=True),
    rule("sentence", "{amount:plain} <points> {times:per}", "worth", bare=True),
    rule(
        "sentence",
        "(each|every) (pair|{size:plain}) [of these] is worth {amount:plain} <points>",
        "worth",
        in_sets=True,
    ),
    rule(
        "sentence", "(these|together these) is worth {steps:series} <points> for {counts:series} [card|copy]", "worth"
    ),
    rule("worth", f"{_WORTH} ({{amount:plain}} <points> [{{times:per}}]|<points> equal to {{amount}})", "value"),
    rule(
        "worth",
        "{worth} [,] if {test} [[,|;] (otherwise|or|else|or else) [worth] {otherwise:plain} [<points>]]",
        "value_if",
    ),
    rule("worth", "{worth} [,] if {test} [,|;] [or] {otherwise:plain} [<points>] (otherwise|if not)", "value_if"),
    rule("worth", "if {test} , {worth}", "value_if"),
    rule("worth", "{worth} (\\( <max> {most:plain} \\)|, <max> {most:plain})", "value_capped"),
    rule("sentence", "[<this>] (stay|remain) in play|ongoing|(keep|leave) <this> (in play|in front of you)", "stays"),
    rule("duration", "(while|as long as) <this> is in play", "while_there", where="play"),
    rule("duration", "(while|as long as) (<this> is in your hand|you hold <this>)", "while_there", where="hand"),
    rule("duration", "(while|as long as) you own <this>", "while_there", where="owned"),
    rule("sentence", "play [<this>] [only] <when> {events} [(<pause>|to|, and) {body:sequence}]", "answer"),
    rule("sentence", "when you play <this> <pause> {body:sequence}", "afterwards"),
    rule("sentence", "it is now theirs|they keep it|it is theirs now", "theirs"),
    rule("trigger", "at ([the] end of the game|game end|the game 's end)", "game_trigger"),
]

_AFTER_TURN = "((after|at the end of) (a|each|any|every|the) turn)"
_AFTER_ROUND = "((after|at the end of) (a|each|any|every|the) round)"
OF_THE_RULES = [
    rule("sentence", f"the game end {_AFTER_TURN} (if|when|in which|once) {{test}}", "ending", moment="turn"),
    rule("sentence", f"the game end {_AFTER_ROUND} (if|when|in which|once) {{test}}", "ending", moment="round"),
    rule("sentence", "the game end [immediately|at once] (when|as soon as|once) {test}", "ending", moment="always"),
    rule("sentence", "the game (end after|last|is played over) {rounds:plain} round", "ending", moment="round"),
    rule("sentence", "the game end after round {rounds:plain}", "ending", moment="round"),
    rule("sentence", "after (a|each|any|every) turn <pause> {body:sequence}", "ending", moment="turn"),
    rule("sentence", "after (a|each|any|every) round <pause> {body:sequence}", "ending", moment="round"),
    rule("sentence", "(as soon as|once) {test} <pause> {body:sequence}", "ending", moment="always"),
    rule("sentence", "the first player (who|to) {filter:player_does} win [the game]", "first_to"),
    rule("sentence", "the last (player|team) (standing|left|in the game) win [the game]", "last_standing"),
    rule("sentence", "[the (player|team) with] {order} win [the game]", "ranking"),
    rule("sentence", "(tie|remaining tie|further tie) go to the (player|team) with {order}", "tie_break"),
    rule(
        "sentence", "(in [case of] a tie|if [there is a] (tie|tied)) , the (player|team) with {order} win", "tie_break"
    ),
    rule("sentence", "[if still tied ,] (tied player|they) share the (win|victory)", "ties_shared"),
    rule("sentence", "[any] [remaining|further] tie is shared", "ties_shared"),
    rule("order", "[the] (most|more|higher|<highest>) {measure:ranked}", "order"),
    rule("order", "[the] (fewest|fewer|less|lower|<lowest>) {measure:ranked}", "order", fewest=True),
    rule("ranked", "{measure}"),
    rule("ranked", "{things:card_set}", "count"),
    rule("ranked", "turn [taken]", "turns_taken"),
    rule("sentence", "(finally|however (the|your) (turn|round) end) [<pause>] {body:sequence}", "finally"),
    rule("sentence", "start of turn effect happen [now]", "turn_starts"),
]

_REPLACED = ("discard_this", "keep", "answer", "remarked", "for_good")


def structure() -> list[Rule]:
    """A card here is a thing that lies in a zone, so what the language says of "this card" is said anew."""
    shared = [*english.STRUCTURE, *voice.MANNERS, *voice.CHOICES, *voice.PLAYERS]
    kept = [one for one in shared if one.op not in _REPLACED and one.type != "happenings"]
    return [*kept, *CARDS, *SELECTIONS, *MOVES, *AMOUNTS, *TESTS, *FLOW, *BONUSES, *OF_A_CARD, *OF_THE_RULES]
