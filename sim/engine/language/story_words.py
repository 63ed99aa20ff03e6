"""The lists by which `stories.py` tells a story from a rule. Each word is as `tokens.stem` leaves it."""

from .tokens import stem
from .voice import WAYS_TO_GO


def _words(text: str) -> frozenset[str]:
    return frozenset(stem(word)[0] for word in text.split())


DETERMINERS = _words("a the your some my our his her")
PREPOSITIONS = _words(
    "about across along around at by down for from in inside into like near of off on onto out outside over through "
    "to too under up upon with"
)
# What rules speak of, whether or not a grammar has the word.
RULE_TALK = _words(
    "ability action after again all allow ally always any anyone anything backward ban banish banned before belonging "
    "bid board both can cannot captured card chip clockwise copy cost could counter couple cube curse damage dealer "
    "deck diagonal dice die disqualify double dozen drawn drew during each east effect either eldest eliminate "
    "elimination endgame enemy energy every everyone everything everywhere except exempt exhaust exile extra faster "
    "few fewer first forbid forbidden forward freeze froze frozen game guarded half halve hand he health holder home "
    "hundred if illegal immune immunity instant instead invincible invisible invulnerable jail kept last leader least "
    "legal less loot loser mana mandatory many marker may might minute moment more mulligan must neighbor "
    "neither never next no nobody none nor north not nothing oldest once only opponent optional other ought owner "
    "paid pair paralyse paralyze partner pass passive pawn peek permanent persistent phase piece pile player point "
    "poison possession power previous price prison protect protection redo remove repeat require reset reshuffle "
    "resolve respawn restart retreat reusable reveal reverse revive rewind rival round rule safe score scrap second "
    "setup several shall she shield shortest should shuffle sideways slower someone south space spent spinner stole "
    "stolen stuff stun swapped tallest team teammate temporary their them these they third this those thrice tile "
    "token trapped triple turn twice unblockable uncounterable undo unique unless unstoppable untap until untouchable "
    "upkeep victim victory void vote west when whenever which while whilst who whoever wild will win winner won would "
    "youngest"
)
# These are a rule's words, unless what follows is a thing in the story: "blocks the bridge", "behind a tractor".
BEFORE_SCENERY = _words(
    "above against all behind below beneath beside between block blocked bought build built buy change changed choose "
    "chose close count cover covered destroy destroyed draw drew empty enter entered finish finished forced ignore "
    "ignored left lock locked mark marked miss missed name opened order ordered paid pass passed past pay place "
    "placed play played raise raised replace return returned reveal revealed roll rolled save saved send sent set "
    "share shared skip skipped spend spent spot spotted start started steal stole touch touched toward trade traded "
    "trigger use used win won"
)
# What follows one of these words is a story only if it is one of the words beside it.
ONLY_BEFORE = {
    "stuck": _words("behind in on under up to"),
    "lose": _words("your"),
    "lost": _words("your in"),
    "race": _words("car track horse"),
    "lead": _words("you to boots"),
    "wait": _words("for"),
    "land": _words("in on"),
    "go": _words("down fishing for off on shopping swimming to up wrong"),
}
# Harmless words that may be a rule together.
RULINGS = "is over|to the (top|bottom|rear)|catch up|the pack|the queue|^(stop|rest|wait|sleep|nap)$|time stop"
# Everyday phrases, in which a word of the rules has another sense.
SAYINGS = (
    "go wild|went wild|name is|helping hand|roll up|"
    "at home|every corner|this place|down the back|single file|like this one|brain freeze|bus pass|front door|front "
    "yard|to a friend|"
    "a race|a raise|all aboard|all day|all night|all over|all the way|as fast as you can|begin to|bump into|"
    "bumped into|by mistake|chocolate chip|force field|free lunch|free ride|full speed ahead|full steam ahead|get lost|"
    "get stuck|gold star|got lost|got stuck|ice cube|is lost|keep up|last night|lucky star|need more|no hurry|no rush|"
    "no time|on a roll|on sale|one of those day|opposite day|pay a visit|pay off|play in the|play with the|power nap|"
    "power up|roll by|roll in|shooting star|so many|start to|stay up|take a peek|the race|this morning|time for|"
    "to play|too many|trade wind|turn into|turn out|wrong turn"
)
# What "you" may do in a story, in the present. To get, take or gain something may be a rule, whatever the thing is.
DOINGS = frozenset(WAYS_TO_GO) - _words("move go advance skip proceed progress continue") | _words(
    "miss "
    "bang bark befriend blow blush borrow bounce brave break bribe brush buckle burp catch chase cheer consult cough "
    "crash cross crouch cry cuddle dance daydream dig discover dive dodge doze dream drink drop duck dust eat enjoy "
    "faint fall feed feel find fire follow forget fumble gasp gaze giggle grease grip groan grow haggle hang hatch "
    "hear help hiccup hide hitch hoist hold howl huddle hug jiggle kick knock knot know lace laugh lean learn leave "
    "light listen look love meet mend mind munch nap need nibble notice oil oversleep pack panic peer pet plant "
    "pocket polish pull pump push raid rattle read rescue rest ring row rub rummage scratch scream search see shake "
    "sharpen shine shiver shout sigh sink sip slurp smell smile sneeze sniff snooze snore soak spill splash spot "
    "sprout squeal squeeze stand steer stir stop strap stretch struggle stub study stumble sulk swallow sweep swing "
    "tickle tidy tie tighten topple trip tug tumble unfold unroll visit wake watch wave wear whistle wind wipe yawn"
)
# As orders, these may be meant for the people at the table.
PERFORMANCES = _words(
    "bark cheer dance hop howl hug jump laugh read scream shake shout smile stand twirl wave whistle wiggle"
)
PAST = _words(
    "ate became bit blew bought broke brought built came caught did drank drove dug fed fell felt flew forgot found "
    "gave gone got grew had heard hid hit hurt knew left lit lost made met paid ran rode sang sank sat saw shook "
    "slept slid spent sprang stole stood swam swung threw told took tore was went woke won wore"
)
# These start a phrase that is no order, as do words that end in -ed or -ing.
ADJECTIVES = _words(
    "bad big bright bumpy busy calm clever clumsy cold cosy cozy dark deep dizzy early easy fair fast fine flat foggy "
    "fresh friendly full giant good great greedy happy hard heavy high homesick hot huge hungry icy late lazy little "
    "long loose lost lovely lucky magic messy muddy naughty new nice old perfect poor pretty quick quiet rainy rocky "
    "rough rusty shiny silly sleepy slippery slow smart smooth sneaky snowy soft speedy steady steep sticky stormy "
    "strong stuck sunny super sweet swift thick tiny tough tricky unlucky warm wet windy wobbly wrong"
)
# Any other question may be a condition, as "Wearing socks?" is.
RHETORICAL = (
    "feeling|need (a|some|to|more)|want (a|some|to)|fancy (a|some)|why|who need|tired of|ready|in a (hurry|rush)|"
    "guess what"
)
# Why a player goes back or waits: "to fetch your hat", "while you dry off".
ERRANDS = _words(
    "admire answer apologise apologize call catch chase chat clean cool dance dig dry eat enjoy feed fetch find "
    "finish fix get grab help listen look mend nap pet pick read recover relax repair rescue rest say search see "
    "sleep smell snack talk think tidy tie untangle visit wait wash watch wave wipe"
)
# What may be taken or made, and is no component.
OUTINGS = _words(
    "boost break breather chance detour dip dive gamble look mess nap plunge rest ride risk shortcut stroll trip "
    "tumble wish"
)
# Every word that a grammar has might be part of a rule, but for these.
HARMLESS = (
    DETERMINERS
    | PREPOSITIONS
    | DOINGS - {"miss", "spot"}
    | ADJECTIVES
    | OUTINGS
    | _words(
        "current thought "
        "'s , - and as ask away be best better blink blow blown bonus boost boot break bring but call careful carried "
        "carry catch chase check clear close come course day did discover do drag dragged drink drive drop fail fall "
        "fancy far favorite feel find flash fling flip forget found full get give go going good got grab hang happen "
        "happily have head help here him hit hold house how is it its just kick kindly knock knocked land launch lay "
        "lead learn leave lift long look looking lose lost luck luckily made make meet most much nab nap need new "
        "note now nudge open own pick pinch please pluck pocket pop pull pulled push pushed put quick quickly race "
        "rainy reach really rest right rise sadly say scoop search shove show side sink sit sleep sleeve small smash "
        "snag snatch sneak so something soon sorry spin stand stash step still stop stopped stuck sure sweep swept "
        "swipe table tail take tell that there throw thrown time top toss try twist unfortunately very wait want was "
        "wash washed way welcome well what whisk whole whopping wish work write yank you yourself"
    )
)
# What a title after the rule may end with, as "Laundry day!" does.
OCCASIONS = _words("day night party time")
# These ask only whether a player wants to use the card.
GRUMBLES = (
    "(do not like|hate|(unhappy|not happy) with) (your roll|that roll|what you rolled|the dice)|(bad|rotten) roll"
)
# Other ways in which a statement may start.
OPENERS = (
    r"(what|such) a|time (to|for)|here come|look (what|at)|life"
    r"|too (much|many)|so much|(down|up|into) the|off to|how|gone"
)
