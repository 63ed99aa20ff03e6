"""What is flavour even without asterisks: a short list of cries, and faces and creatures beside a sentence."""

import re

# None of these could be taken for something that a player must do.
_CRIES = (
    "worth it|what could (?:possibly )?go wrong|ah+|aha|ahoy|alas|amazing|argh+|aw+|awesome|bad luck|bad "
    "news|bam|bang|beep|better luck next time|bingo|blast it|"
    "boing|bon voyage|bonk|bonus|boo hoo|boo|boom|bother|bravo|brilliant|brr+|bummer|buzz+|bye bye|bye|cheers|"
    "choo choo|choose wisely|congrats|congratulations|cool|crash|crikey|crunch|d'?oh|dang|darn|ding|drat|eek|"
    "enjoy the ride|enjoy|ew+|excellent|fantastic|finders keepers|giddy up|golly|good for you|good luck|good news|"
    "good job|goodbye|gosh|gotcha|great news|great job|great|grr+|gulp|ha|haha|hard luck|have fun|hee hee|hehe|hello|"
    "here we go|hey|hip hip hooray|hmm+|honk|hooray|how lucky|hurrah|hurray|huzzah|jackpot|kaboom|keep going|lol|"
    "look out|lucky break|lucky day|lucky you|lucky|meow|moo|munch|nice one|nice try|nice|no hard feelings|"
    "no take ?backs|no fair|no way|nope|not so fast|not today|nuh uh|off you (?:go|trot|pop)|oh dear|oh well|oh my|oh "
    "no|oh|oink|"
    "oof|ooh+|oops|oopsie daisy|oopsie|oopsy|ouch|ow|phew|plop|poof|poor you|pow|presto|quack|race you|rats|ribbit|"
    "roar|rude|safe travels|see ya|sh+|sleepyhead|slow and steady(?: wins the race)?|slowpoke|so sorry|"
    "sorry (?:everyone|everybody|folks|pal|buddy|friend)|sorry not sorry|sorry|(?:spend|use) (?:it|them) wisely|splash|"
    "splat|splish splash|squeak|squelch|surprise|sweet|swoosh|ta da|tada|tag you're it|thank you|thanks|thud|tick tock|"
    "too bad|toot|tough break|tough luck|tough|tweet|twinkle|ugh|uh oh|unlucky|up up and away|vroom|wahoo|watch out|"
    "way to go|we+e|well done|what a shame|what luck|whe+|whew|who+sh|whoa|whoopee|whoops|whoopsie|wonderful|woo ?hoo|"
    "woo+|woof|wow|yahoo|yawn|yay|yee ?haw|yikes|yippee|yoink|"
    "you (?:lucky|poor|silly|clever|sneaky|speedy|naughty|clumsy) (?:duck|dog|thing|devil|rascal|fox|soul)|"
    "you earned it|you're welcome|yuck|yum|yummy|zap|zo+m|zz+"
)
_CRY = "(?:" + _CRIES.replace(" ?", r"[\s-]?").replace(" ", "[ ,-]+").replace("'", "['’]") + ")"
# Each has the long list only once, since compiling that is a good part of a short run. Group 1 is an opening bracket.
OPENING_CRY = re.compile(
    rf"(\()?(?:{_CRY}(?: (?=\w)|(?!\w))){{1,3}}"
    r"(?(1)[!.…]*\)|(?:[!.…]+|(?:, right)?\?(?=\s*$)|,|\s*[–—]|\s+-(?=\s)|\s*$))",
    re.IGNORECASE,
)
CLOSING_CRY = re.compile(rf"(?:(\()|[,–—-]\s*){_CRY}(?(1)[!.…]*\)|(?=\s*(?:[!.…]|$)))", re.IGNORECASE)

# Weather, plants, food, parties, animals, faces and vehicles. Arrows, shapes, dice and signs may be rules.
_PICTURES = (
    (0x2600, 0x2604),
    (0x2639, 0x263A),
    (0x26A1, 0x26A1),
    (0x2728, 0x2728),
    (0x2744, 0x2744),
    (0x1F300, 0x1F31E),
    (0x1F324, 0x1F393),
    (0x1F3C1, 0x1F3C6),
    (0x1F400, 0x1F440),
    (0x1F44B, 0x1F44F),
    (0x1F4A4, 0x1F4AA),
    (0x1F525, 0x1F525),
    (0x1F600, 0x1F644),
    (0x1F648, 0x1F64F),
    (0x1F680, 0x1F6A4),
    (0x1F910, 0x1F917),
    (0x1F920, 0x1F92F),
    (0x1F950, 0x1F97A),
    (0x1F980, 0x1F9AE),
)


def is_a_picture(mark: str) -> bool:
    return any(low <= ord(mark[0]) <= high for low, high in _PICTURES)
