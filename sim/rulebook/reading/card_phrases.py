"""The grammar of cards and zones: naming them, moving them, counting them and testing them."""

from typing import Any

from ...engine.language.english import ONE, ZERO
from ...engine.language.grammar import Rule, rule
from ...engine.language.tree import Node

THAT_CARD = Node("pronoun", kind="card")
ALONE = Node("alone")


def _all(category: str, op: str, *phrases: str, **fixed: object) -> list[Rule]:
    return [rule(category, phrase, op, **fixed) for phrase in phrases]


def _the_best_player(at: int, slots: dict[str, Any]) -> list[Node]:
    is_one = any(node.op in ("has_most", "has_best") for node in slots["things"].walk())
    return [Node("any", at, kind="player", **slots)] if is_one else []


def _so_many_players(at: int, slots: dict[str, Any]) -> list[Node]:
    things = Node("narrowed", at, things=slots["things"], filter=slots["filter"])
    return [Node("there_are", at, things=things, bound=slots["bound"])]


def _moves(verb: str, *phrases: str, **fixed: object) -> list[Rule]:
    return _all("action", "move", *phrases, verb=verb, **fixed)


def _selections(how: str, *phrases: str, **fixed: object) -> list[Rule]:
    return _all("cards", "selection", *phrases, how=how, **fixed)


CARDS = [
    rule("card", "<this> [from your hand]|itself", "this", kind="card"),
    rule("card", "(each|every|all [the|of the]) {things:card_set}", "each", kind="card"),
    # The grammar cannot tell "card" from "cards", so the checker looks at the noun.
    rule("noun", "card", "noun"),
    rule("card", "the [revealed|discarded|trashed|drawn|gained|played] {noun}", "that", kind="card"),
    rule("card", "the (top|last) card (of|from|on|in) {zone}", "end", kind="card"),
    rule("card", "the top card", "end", kind="card"),
    rule("card", "the (bottom|first) card (of|from|in) {zone}", "end", kind="card", bottom=True),
    rule("card", "the {noun} in {zone}", "only", kind="card"),
    rule("card", "(the|{whose}) <highest> {things:card_set}", "best", kind="card"),
    rule("card", "(the|{whose}) <lowest> {things:card_set}", "best", kind="card", lowest=True),
    rule("card", "the {things:card_set} with the <highest> {field}", "best", kind="card"),
    rule("card", "the {things:card_set} with the <lowest> {field}", "best", kind="card", lowest=True),
    rule(
        "card", "the (most expensive|dearest) {things:card_set}", "best", kind="card", field=Node("field", name="cost")
    ),
    rule("card", "the cheapest {things:card_set}", "best", kind="card", field=Node("field", name="cost"), lowest=True),
    rule("card", "another {things:card_set}", "some", kind="card", filter=Node("not_this")),
    rule("card", "a copy of {card}", "copy_of", kind="card"),
    rule("card_before", "other", "not_this"),
    rule("card_before", "non {filter:card_before}", "lacking"),
    rule("card_after", "(other than|except|except for|but) {card}", "not_that"),
    rule("card_after", "(other than|except|except for|but) {filter:card_noun}", "lacking"),
    rule("card_after", "(in|from|on) {zone}", "in"),
    rule("card_after", "[that] {whose:player} <have> (in|on) {zone}", "in"),
    rule("card_after", "[that] {whose:player} <have>", "held"),
    rule("card_after", "[that] {whose:player} own", "owned"),
    rule("card_after", "(among|of|from|from among) (them|those|those cards|these)", "grouped"),
    *(
        one
        for done, verb in {
            **{"played": "play", "bought": "buy", "gained": "gain", "drawn": "draw", "drew": "draw"},
            **{"discarded": "discard", "trashed": "trash", "revealed": "reveal"},
        }.items()
        for one in (
            rule("card_after", f"[[that] {{whose:player}} [have]] {done} [so far] this turn", "done", verb=verb),
            rule("card_after", f"[you|they] {done} [this way|in this way]", "grouped", verb=verb),
            rule("card_before", done, "grouped", verb=verb),
        )
    ),
    rule("card_after", "(with|of) [a] {field} [of] ({bound}|{bound:exact})", "cell"),
    rule("card_after", "whose {field} is ({bound}|{bound:exact})", "cell"),
    rule("card_after", "with {bound:how_many} {field:carried} [on it|on them]", "cell"),
    rule("card_after", "(with|of) that {field}", "cell", bound=Node("bound", exactly=Node("that_many"))),
    rule("card_after", "(with|of) the same {field} [as {card}]", "like", how="exactly"),
    rule("card_after", "(with|of) [a] (higher|greater) {field} [than {card}]", "like", how="above"),
    rule("card_after", "(with|of) [a] (lower|smaller) {field} [than {card}]", "like", how="below"),
    rule("card_after", "(higher|greater) than {card}", "like", how="above"),
    rule("card_after", "(lower|smaller) than {card}", "like", how="below"),
    rule("card_after", "exactly {plus:plain} higher [than {card}]", "like", how="exactly"),
    rule("card_after", "exactly {minus:plain} lower [than {card}]", "like", how="exactly"),
    rule("card_after", "either {qualities}"),
    rule("qualities", "{first:card_quality} [,] or {rest:card_quality}", "either_filter"),
    rule("qualities", "{first:card_quality} (,|[,] or) {rest:qualities}", "either_filter"),
    rule("card_does", "match [either] {matched}"),
    rule("matched", "the {field} (of|on) {card}", "like", how="exactly"),
    rule("matched", "{first:matched} or {rest:matched}", "either_filter"),
    rule("card_after", "{first:card_after} or {rest:card_after}", "either_filter"),
    rule("card_before", "{first:card_before} or {rest:card_before}", "either_filter"),
    rule("card_noun", "{first:card_noun} or [a] {rest:card_noun}", "either_filter"),
    rule("card_does", "have [a] {field} [of] ({bound}|{bound:exact})", "cell"),
    rule("card_does", "have {bound:how_many} {field:carried} [on it|on them]", "cell"),
    rule("card_after", "(costing|worth) {costs}"),
    rule("card_does", "cost {costs}"),
    *(
        rule("costs", phrase, op, field=Node("field", name="cost"), **fixed)
        for phrase, op, fixed in (
            ("({bound}|{bound:exact}) [<currency>]", "cell", {}),
            ("up to {high:term} [<currency>]", "cell", {}),
            ("up to {plus:plain} [<currency>] more [than {card}]", "like", {"how": "high"}),
            ("exactly {plus:plain} [<currency>] more [than {card}]", "like", {"how": "exactly"}),
            ("less [than {card}]", "like", {"how": "below"}),
            ("more [than {card}]", "like", {"how": "above"}),
            ("the same [as {card}]", "like", {"how": "exactly"}),
        )
    ),
    rule("field", "{carried}"),
    rule("field", "worth", "field", name="worth"),
    rule("field", "price", "field", name="price"),
]

SELECTIONS = [
    *_selections("one", "{card}"),
    *_selections(
        "chosen",
        "[exactly] ({count:plain}|{count:many}) {things:card_set}",
        "[a number of] {things:card_set} equal to {count:amount}",
        "as many {things:card_set} as {count:amount}",
        "{count:plain} of {whose} {things:card_set}",
        "{count:plain} copy of {things:card_set}",
    ),
    *_selections("chosen", "a <extra> {things:card_set}", "another {things:card_set}", count=ONE, more=True),
    *_selections("chosen", "[exactly] ({count:plain}|{count:many}) <extra> {things:card_set}", extra=True),
    *_selections("chosen", "({count:plain}|{count:many}) [more]"),
    *_selections("chosen", "{count:plain} of (them|those|those cards|these)", "{count:plain} back", grouped=True),
    *_selections("up_to", "up to {count:term} [{things:card_set}]"),
    *_selections("up_to", "up to {count:term} of (them|those|those cards|these)", grouped=True),
    *_selections("up_to", "any number of {things:card_set}", "as many {things:card_set} as (you|they) (like|want)"),
    *_selections("up_to", "any [number] of (them|those|those cards|these)", grouped=True),
    *_selections("random", "{count:plain} (random {things:card_set}|{things:card_set} at random)"),
    *_selections("down_to", "[card] down to {count:term} [card] [in [your|their] hand]"),
    *_selections("down_to", "[card] until (you|they) have [only] {count:term} [card] [left] [in [your|their] hand]"),
    *_selections("down_to", "all but {count:plain} {things:card_set}"),
    *_selections(
        "top", "the top {count:plain} card [(of|from) {zone}]", "{count:plain} card (from|off) the top of {zone}"
    ),
    *_selections("top", "a card (from|off) the top of {zone}", count=ONE),
    *_selections("bottom", "the bottom {count:plain} card (of|from) {zone}"),
    *_selections("all", "[all of|the whole of|the rest of] {zone}"),
    *_selections("all", "[all] [of] {whose} [own] {things:card_set}"),
    *_selections("all", "the {things:card_set}", definite=True),
    *_selections("all", "them|them all|all of them|both|both of them|those|those cards|these cards", grouped=True),
    *_selections("all", "the (rest|others|other|other one|remainder|remaining card)", grouped=True, rest=True),
    rule("cards", "all but the top card of {zone}", "selection", how="all", but_the_top=True),
    rule("cards", "{first:cards} and {rest:cards}", "several"),
    rule("place", "(to|into|onto|on|in) {zone}", "place"),
    rule("place", "{far_place}"),
    rule("far_place", "(to|into|onto|as|to start|to form) {zone}", "place"),
    rule("far_place", "[back] on top [of {zone}]", "place", end="top"),
    rule("far_place", "((on|at|to) the bottom [of {zone}]|(under|beneath) {zone})", "place", end="bottom"),
]

_FAR = "[{to:far_place}]"
MOVES = [
    *_moves("draw", f"draw {{cards}} {_FAR}"),
    *_moves("draw", "draw [card] [back] (up to|until (you|they) have) {fill:term} [card] in [your|their] hand"),
    *_moves("draw", "draw [card] (back up to|until (you|they) have) {fill:term} [card]"),
    *_moves("draw", "(refill|fill) {zone} [up] to {fill:term} [card] [from {source:zone}]"),
    *_moves("discard", f"discard {{cards}} [<face>] {_FAR}"),
    *_moves("trash", "(trash|scrap) {cards}"),
    *_moves("destroy", "(destroy|sacrifice) {cards}"),
    *_moves(
        "remove",
        "(remove|banish|exile) {cards} [from the game] [[,] (unseen|without looking [at (it|them)])]",
        "(banish|exile) {cards}",
    ),
    *_moves("remove", "(put|return) {cards} back in the box", "set {cards} aside unseen", "set aside {cards} unseen"),
    *_moves("gain", f"gain {{cards}} {_FAR}", "gain {cards} , putting (it|them) {to:place}"),
    *_moves("buy", f"(buy|purchase) {{cards}} {_FAR}"),
    *_moves("play", "(play|lead) {cards} [<face>] [{to:far_place}|{to:on_a_zone}]"),
    *_moves("play", "play {cards} [,] (for free|without paying [its cost|for it])", free=True),
    *_moves(
        "put", "(put|place|move|return|add|lay) {cards} [<face>] [back] {to:place} [<face>] [[,] {ordered:any_order}]"
    ),
    *_moves("put", "(put|place) {cards} back [[,] {ordered:any_order}]", to=Node("place", end="top")),
    *_moves("put", "shuffle {cards} [back] {to:far_place}", shuffled=True),
    *_moves("put", "(turn up|turn over|flip|deal) {cards} [<face>] {to:far_place}", dealt=True),
    *_moves("put", "turn {cards} (face up|up|over) {to:far_place}", dealt=True),
    *_moves("take", f"(take|steal|keep) {{cards}} [from {{victim:player}}] {_FAR}"),
    *_moves("give", "(give|pass|hand) {cards} [<face>] to {whom}", "give {whom} {cards}"),
    *_moves("reveal", "(reveal|show) {cards}"),
    *_moves("reveal", "(turn up|turn over|flip) {cards}", dealt=True),
    *_moves("look", "(look at|look through|peek at) {cards}", "(show|reveal) {cards} to {whom}"),
    *_moves("choose", "<choose> {cards}", "search {zone} for {cards}"),
    rule("any_order", "in (any order|the order (you|they) (like|choose))", "any_order"),
    rule("action", "(gather|collect) (all [the] card|every card|everything) (into|in|to) {zone}", "gather"),
    rule("action", "shuffle (all [the] card|every card|everything) [back] into {zone}", "gather", shuffled=True),
    rule("action", "shuffle (it|them)", "shuffle_it"),
    rule("on_a_zone", "on {zone}", "place"),
    rule("action", "deal {cards} [<face>] to {subject}", "deal"),
    rule("action", "deal {subject:player} {cards}", "deal"),
    rule("plus", "+ {count:plain} card", "draws"),
    rule("action", "{plus}"),
    rule("pluses", "{first:plus} [,] ({rest:plus}|{rest:pluses})", "and"),
    rule("predicate", "{pluses}"),
    rule("imperative", "{pluses}"),
    rule("action", "(put|place|shuffle) each {things:card_set} 's {field} {to:place}", "bring_in"),
    rule(
        "action", "(put|place|shuffle) (a set|(your|their) own set) of [the] {things:card_set} {to:place}", "bring_in"
    ),
]

AMOUNTS = [
    rule("term", "(the {field} (of|on) {card}|{card} 's {field})", "cell_of"),
    rule("term", "its {field}", "cell_of", card=THAT_CARD),
    rule("counted", "{field:carried} on {card}", "cell_of"),
    rule("term", "the (total|combined) {field} (of|on) {cards}", "total"),
    rule("term", "the [total|combined] {field} (in {zone}|of {zone})", "total"),
    rule("term", "the size of {zone}", "size"),
    rule("counted", "(different|distinct) {alike} (in {zone}|among {cards})", "alike", how=0),
    rule("counted", "(different|distinct|differently named) {things:card_set}", "alike", how=0),
    rule("term", "the largest set of one {alike} (in {zone}|among {cards})", "alike", how=1),
    rule("term", "the longest run of {alike} (in {zone}|among {cards})", "alike", how=2),
    rule("alike", "{field}"),
    rule("counted", "empty [supply] pile", "empty_piles"),
    rule("counted", "(pair|set) of {things:card_set}", "sets_of", size=2),
    rule("counted", "[complete|full] set of {parts:set_parts} [{where:card_after}]", "full_sets"),
    rule("set_parts", "[a|one] {first:card_head} and [a|one] {rest:card_head}", "set_parts"),
    rule("set_parts", "[a|one] {first:card_head} , {rest:set_parts}", "set_parts"),
    rule("term", "the difference between {first:term} and {rest:term}", "difference"),
    rule("term", "the remainder of {first:term} divided by {rest:term}", "remainder"),
    rule("term", "the round number|the number of the round", "round_number"),
    rule("term", "(the number of turns {whose:player} have (taken|had)|{whose} turn count)", "turns_taken"),
    rule("term", "{steps:series} for {counts:series} {things:card_set}", "by_count"),
    rule("series", "{first:plain} (,|/) {rest:series}", "series"),
    rule("series", "{first:plain} ([,] (or|and)|/) {rest:plain}", "series"),
]

TESTS = [
    rule("claim", "{zone} is empty", "zone_holds", bound=Node("bound", exactly=ZERO)),
    rule("claim", "{zone} is not empty", "zone_holds", bound=Node("bound", low=ONE)),
    rule("claim", "{zone} (run out|is used up)", "zone_holds", bound=Node("bound", exactly=ZERO)),
    rule("claim", "{zone} [now] (have|hold|contain) {bound:how_many} {things:card_set} [left]", "zone_holds"),
    rule("claim", "{zone} [now] (have|hold|contain) {low:plain} {things:card_set} or more", "zone_holds"),
    rule(
        "claim",
        "{zone} do not (have|hold|contain) a {things:card_set}",
        "zone_holds",
        bound=Node("bound", exactly=ZERO),
    ),
    rule("claim", "({bound}|{low:plain}) [supply] pile is empty", "piles_empty"),
    rule("claim", "(a|any) [supply] pile is empty", "piles_empty", low=ONE),
    rule(
        "claim",
        "(only one|only 1|just one) {things:player_set} (is left|remain)",
        "there_are",
        bound=Node("bound", high=ONE),
    ),
    rule("claim", "(it|this) is round {bound:exact}", "compare", amount=Node("round_number")),
    rule("claim", "{low:plain} round have been played", "rounds_played"),
    rule("claim", "there is {bound:exact} {things:player_set}", "there_are"),
    rule("claim", "{thing:player} is {whom}", "same_player"),
    rule("claim", "{thing:player} is not {whom}", "same_player", negated=True),
    rule("how_many", "{exactly:plain}", "loosely"),
    rule("how_many", "[exactly] {first:exact} (,|[,] or) {exactly:plain}", "bounds"),
    rule("how_many", "only {exactly:plain}", "bound"),
    rule("player_does", "<have> {bound:how_many} {things:card_set}", "holds"),
    rule("player_does", "<have> the {things:card_set}", "holds", low=ONE, definite=True),
    rule("player_does", "own {bound:how_many} {things:card_set}", "holds", owns=True),
    rule("player_does", "<have> {low:plain} {things:card_set} or more", "holds"),
    rule("player_after", "(with|holding) {bound:how_many} {things:card_set}", "holds"),
    rule("player_after", "without (a|any) {things:card_set}", "holds", bound=Node("bound", exactly=ZERO)),
    *(
        rule(category, f"{verb} {phrase}", "has_best", **fixed)
        for category, verb in (("player_does", "(<have>|own)"), ("player_after", "with"))
        for phrase, fixed in (
            ("[the] most {things:card_set}", {}),
            ("[the] (fewest|least) {things:card_set}", {"fewest": True}),
            ("the <highest> {measure}", {}),
            ("the <lowest> {measure}", {"fewest": True}),
        )
    ),
    Rule("player", "the {things:player_set}", _the_best_player),
    rule("player", "the player who {filter:player_does}", "any", kind="player"),
    rule("player", "the (only|remaining) {things:player_set} [left]", "any", kind="player", filter=ALONE),
    rule("player", "the last {things:player_set} (left|remaining)", "any", kind="player", filter=ALONE),
    rule("measure", "(total|combined) {field} (in {zone}|among {cards})", "total"),
    rule("measure", "({field}|card) (in {zone}|among {cards})", "best"),
    rule("player_does", "<have> {bound:how_many} card of (one|a single|the same) {alike} [in {zone}]", "holds_alike"),
    Rule("claim", "({bound}|{bound:exact}) {things:player_set} {filter:player_does}", _so_many_players),
    rule("player", "the (player who (played|put|placed)|owner of) {card}", "player_of", kind="player"),
    rule("player", "(its|that card 's) owner", "player_of", kind="player", card=THAT_CARD),
]
