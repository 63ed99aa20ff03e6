"""A game of Shapes and Colors with forced dice and draws. No other test reaches into the game's internals.

Seats count from 1. An answer is a tile's number, "stay", "pass", "play <card>", "aim <seat>" or "turn <face>",
or any other option of a card as `tabletune play` words it.
"""

from collections import deque
from dataclasses import replace

from race_designs import write_sheet
from race_rules import COLORS, SHAPES

from tabletune.analysis import load_study
from tabletune.sim import Bot, list_actions
from tabletune.sim.engine.rules import chance, piles
from tabletune.sim.engine.simulator import Player, Simulator
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.shapes_and_colors import cards, hand_summary, hands, track, view
from tabletune.sim.games.shapes_and_colors import state as codes

#            red  orange  yellow  green  blue  purple
# square       1       2       3      4     5       6
# circle       7       8       9     10    11      12
# triangle    13      14      15     16    17      18
# diamond     19      20      21     22    23      24
# heart       25      26      27     28    29      30
# star        31      32      33     34    35      36    and the same again from 37 to 72
BOARD = [(color, shape) for shape in SHAPES for color in COLORS] * 2
GO, END = 0, 73
IDLE_ROLL = "red star"


class Table:
    """Seat 1 is about to play. `deck` maps a card's name to its cells, and `draws` lists the top of the pile."""

    def __init__(self, folder, at=(GO, GO), rolls=(), deck=None, draws=(), hands=None, luck=0.0, words=(), **rules):
        self._luck = luck
        self._names = list(deck or {})
        settings = {"players": len(at), "board.file": str(folder / "board.csv"), "rules.cards": bool(deck)}
        settings["words"] = list(words)
        write_sheet(folder / "board.csv", [("color", "shape"), *BOARD])
        if deck:
            rows = [{"name": name, "count": 1} | cells for name, cells in deck.items()]
            header = list(dict.fromkeys(column for row in rows for column in row))
            write_sheet(folder / "deck.csv", [header, *([row.get(column) for column in header] for row in rows)])
            settings["deck.file"] = str(folder / "deck.csv")
        study = load_study("shapes-and-colors", settings | {f"rules.{key}": value for key, value in rules.items()})

        # The game rolls as it starts, before anything can be arranged, so all stay for one round.
        self._rolls, self._draws = deque([*[IDLE_ROLL] * len(at), *rolls]), deque(draws)
        self._stepper = Stepper(study.simulator(), 0, self._forced())
        self._state, self.events = self._stepper.state, []
        self._stepper.start()
        self.do(*["stay"] * (len(at) - 1))
        self._arrange(at, hands or {})
        self._before = {name: getattr(self._state, name) for name in ("rolls", "stays", "turns", "seconds")}
        self.events.clear()
        self.do("stay")
        self._before["stays"] += 1
        del self.events[0]

    def _forced(self):
        table = self

        def roll(state, sides):
            return table._next_roll() + 1

        def pick(state, stream, count):
            return table._pick(state, stream, count)

        def draw(state, pile):
            return table._next_card(state, pile)

        def luck(state, source, key, occasion):
            return table._luck

        return {chance.luck: luck, chance.roll: roll, chance.pick: pick, piles.draw: draw}

    def _next_roll(self):
        color, shape = (self._rolls.popleft() if self._rolls else IDLE_ROLL).split()
        return COLORS.index(color) * len(SHAPES) + SHAPES.index(shape)

    def _pick(self, state, stream, count):
        return chance.pick(state, stream, count) if stream >= cards.STEALS else self._next_roll() % count

    def _next_card(self, state, pile):
        return self._take(self._draws.popleft()) if self._draws else piles.draw(state, pile)

    def _take(self, name):
        card = piles.draw_among(self._state, self._state.deck, [other == name for other in self._names])
        assert card != piles.NO_CARD, f"{name} is not in the draw pile"
        return card

    def _arrange(self, at, held):
        for seat, tile in enumerate(at):
            track.put(self._state, seat, tile)
        for seat, names in held.items():
            for name in names:
                hands.keep(self._state, self._stepper.design, seat - 1, self._take(name))

    def _answers(self):
        named = {codes.STAY: "stay", codes.PASS: "pass"}
        named |= {codes.MOVE_TO + tile: tile for tile in range(END + 1)}
        named |= {codes.PLAY + row: f"play {name}" for row, name in enumerate(self._names)}
        named |= {codes.AIM_AT + seat: f"aim {seat + 1}" for seat in range(self._state.players)}
        named |= {codes.TURN_DIE + face: f"turn {name}" for face, name in enumerate(COLORS + SHAPES)}
        named |= {codes.CHOOSE + option: self._described(codes.CHOOSE + option) for option in self._options()}
        return {named[action]: action for action in self._stepper.legal()}

    def _options(self):
        asked = self._state.question == codes.A_CARDS_CHOICE
        return self._state.script.options[: self._state.script.choices].tolist() if asked else []

    def _described(self, action):
        return view.describe(self._state, self._stepper.design, {"cards": self._names}, action)

    def do(self, *answers):
        for answer in answers:
            assert not self._state.over, "the game is over"
            self.events += self._stepper.step(self._answers()[answer])
        return self

    def choice(self):
        """The answer that the default bot would give."""
        chosen = self._stepper.choice()
        return next(answer for answer, action in self._answers().items() if action == chosen)

    def told(self, kind):
        """The fields of each event of a kind so far."""
        return [tuple(event.fields.values()) for event in self.events if event.name == kind]

    def count(self, counter):
        return getattr(self._state, counter) - self._before.get(counter, 0)

    def hand(self, seat):
        return sorted(self._names[card] for card in self._state.hand[seat - 1, : self._state.hand_size[seat - 1]])

    @property
    def options(self):
        return set(self._answers())

    @property
    def at(self):
        return tuple(int(tile) for tile in self._state.position[: self._state.players])

    @property
    def turn(self):
        return self._state.turn + 1

    @property
    def asked(self):
        return self._state.seat + 1

    @property
    def winners(self):
        return [seat + 1 for seat in range(self._state.players) if self._state.over and self._state.won[seat]]

    @property
    def progress(self):
        return self._stepper.progress()


def _always(*arguments):
    return True


def choices_without_the_summary(simulator, game):
    """A game's actions, if its bots weigh their cards in full before every roll."""
    shortcuts = (hand_summary.might_gain, hand_summary.might_meet_a_windfall)
    stepper, actions = Stepper(simulator, game, dict.fromkeys(shortcuts, _always)), []
    stepper.start()
    while not stepper.state.over:
        actions.append(stepper.choice())
        stepper.step(actions[-1])
    return actions


def _going_by(secret):
    """A bot that takes its first or its last legal action, by what `secret` tells it."""

    def choose(state, design, bot):
        count = list_actions(state, design)
        return state.actions[0 if secret(state, design) % 2 else count - 1]

    return choose


def _first_card_of(state, seat):
    return state.hand[seat, 0] if state.hand_size[seat] else 0


def _own_hand(state, design):
    return _first_card_of(state, state.seat)


def _next_hand(state, design):
    return _first_card_of(state, (state.seat + 1) % state.players)


def _top_card(state, design):
    # It looks by drawing, and then covers its tracks.
    before = state.deck._words.copy()
    card = piles.draw(state, state.deck)
    state.deck._words[:] = before
    return card


def _next_dice(state, design):
    before = state._words.copy()
    dice = chance.roll(state, 36)
    state._words[:] = before
    return dice


_SECRETS = {"its own hand": _own_hand, "another hand": _next_hand, "the deck": _top_card, "the dice": _next_dice}


def table_with_a_bot_that_reads(secret):
    """A simulator that seats such a bot with a random one."""
    study = load_study("shapes-and-colors", {"players": 2, "max_rounds": 25})
    game = replace(study.game, bots={"reader": Bot(_going_by(_SECRETS[secret]))}, search={})
    return Simulator(game, study.inputs, [Player("reader", "reader"), Player("random", "random")])
