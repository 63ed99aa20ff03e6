"""Seeded random texts for the toy game, in the ways that a designer might word them."""

import random
import re
import sys

from engine_toys import TOYS

sys.path.insert(0, str(TOYS))
import bazaar

VOCABULARY = bazaar.VOCABULARY.with_words(bazaar.OWN_WORDS)
_FORMS = {
    "n": ["1", "2", "three", "4"],
    "color": ["red", "green", "blue"],
    "coins": ["$n coins", "a coin", "up to $n coins", "coins equal to $amount", "d4 coins", "that many coins"],
    "steps": ["$n spaces", "$n", "up to $n spaces", "spaces equal to $amount", "that many spaces"],
    "amount": [
        "your coins",
        "half your coins, rounded up",
        "the number of players $standing",
        "the lesser of the leader's coins and $n",
        "your coins minus $n",
        "the number of $color spaces within $n",
    ],
    "standing": ["ahead of you", "behind the leader", "on a $color space", "with $n or more coins"],
    "one": [
        "an opponent",
        "the leader",
        "the last player",
        "a random opponent",
        "the player on your left",
        "that player",
    ],
    "who": ["$one", "$one", "each opponent", "each player", "each player $standing"],
    "space": [
        "the next $color space",
        "the next empty red or blue space",
        "an empty space within $n",
        "a random $color space within 4",
        "the next space of that color",
        "the leader's space",
    ],
    "do": [
        "advance $steps",
        "go back $steps",
        "gain $coins",
        "lose $coins",
        "pay $n coins",
        "move to $space",
        "steal $n coins from $one",
        "give $n coins to $one",
        "gain $n coins for each player $standing",
        "draw a card",
        "hop",
        "loot $n",
        "loot d4",
        "haggle",
    ],
    "does": [
        "advances $steps",
        "goes back $n",
        "gains $coins",
        "loses $n coins",
        "moves to $space",
        "draws a card",
        "loots $n",
    ],
    "claim": [
        "you are last",
        "you are not in the lead",
        "you have $n or more coins",
        "$who has fewer than $n coins",
        "$who is $standing",
        "no opponent is $standing",
        "you have more coins than $one",
        "you have the most coins",
        "that number is 1 or 3",
        "$amount is more than $n",
    ],
    "test": ["$claim", "$claim", "$claim and $claim", "$claim or $claim"],
    "event": [
        "you land on a $color space",
        "an opponent lands on a $color space",
        "you are robbed",
        "you are targeted",
        "a player loots",
        "you haggle",
    ],
    "lasts": [
        "this turn",
        "until your next turn",
        "for your next $n turns",
        "until the end of your next turn",
        "for $n rounds",
    ],
    "clause": ["$do", "$do", "$who $does", "$who $does and $does", "($step)", "push $who back $n"],
    "step": [
        "$clause",
        "$clause, then $clause",
        "$do or $do",
        "you may $do",
        "$who may $do",
        "if $test, $clause",
        "if $test, $clause; otherwise, $clause",
        "choose one: $clause; $clause; or $clause",
        "$do twice",
        "$who $does unless they pay $n coins",
    ],
    "sentence": [
        "$step",
        "$step",
        "$step",
        "roll a d4. $step",
        "name a color. $step",
        "choose an opponent. $step",
        "you may $do. If you do, $clause. Otherwise, $clause",
        "$do. If $test, $do instead",
        "$one cannot be robbed $lasts",
        "$one cannot loot $lasts",
        "$who may move at most $n spaces $lasts",
    ],
    "trigger": [
        "$lasts, whenever $event, $step",
        "the next time $event, $step",
        "whenever $event, $do and discard this",
        "at the start of your next turn, $step",
        "at the end of each of your next $n turns, $step",
        "$lasts, whenever you would be robbed, $do instead",
    ],
    "open": ["$sentence.", "$sentence. $sentence.", "$sentence. $trigger.", "$trigger."],
    "held": [
        "Play when you are targeted or would be robbed. Cancel it. $step.",
        "Play when $event. $step.",
        "Play when an opponent loots. Cancel it. Gain that many coins.",
        "Play when a player would be robbed, if $claim. Cancel it.",
    ],
}


def random_text(chance, form):
    return re.sub(r"\$(\w+)", lambda slot: random_text(chance, slot[1]), chance.choice(_FORMS[form]))


def understood_texts(seed, count):
    """Texts with whether each card is held. Those that are refused, as for a pronoun with no noun, are passed over."""
    chance, found = random.Random(seed), []
    while len(found) < count:
        held = chance.random() < 0.2
        text = random_text(chance, "held" if held else "open")
        if len(text) < 400 and not VOCABULARY.read(text, held=held).problems:
            found.append((text, held))
    return found
