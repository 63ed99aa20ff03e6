"""The maze's bots, and the planner's presets."""

from .... import Bot
from .greedy import greedy
from .minds import Planner, Player
from .planner import planner

BOTS = {
    "planner": Bot(planner, Planner, about="Reasons about the hiding, plans a route, and shops for it."),
    "saver": Bot(
        planner,
        Planner,
        about="A planner that waits for bargains, stores them, and invests.",
        thrift=0.6,
        saving=0.7,
        storing=0.55,
        room=1.5,
        investing=1.5,
    ),
    "rusher": Bot(
        planner,
        Planner,
        about="A planner that spends at once, and ignores the opponent.",
        thrift=0.12,
        saving=0,
        storing=0,
        room=0,
        denying=0,
        spoiling=0,
    ),
    "saboteur": Bot(
        planner,
        Planner,
        about="A planner that breaks the opponent's route, and denies them what they need.",
        denying=1.5,
        spoiling=1.0,
    ),
    "greedy": Bot(greedy, Player, about="Takes what brings it nearer to its goal right now, with no route."),
}
