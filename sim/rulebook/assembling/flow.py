"""Write loops, turns, phases and endings, and what waits for an event."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...engine.language import instructions as do
from ...engine.language import machine
from ...engine.language.expressions import YOU
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import FIRST_DETAIL, NONE
from ...engine.language.seats import seat_count, whose_turn
from ...engine.language.settling import Part
from ...engine.language.tree import Node, Refusal
from .. import meanings
from ..playing import frames, numbers, questions, standing, turns
from ..playing.state import COSTS_LESS, DAMAGED, DEALS_MORE, RUNS_OUT, THE_TABLE, VERBS
from ..reading.cards import steps_of
from ..reading.lexicon import IS_IN
from .menus import Menus, aims_a_play
from .tables import ALWAYS, STANDINGS

_CHANGES = ("verb", "move", "score")
_TRACED = (*_CHANGES, "bring_in", "gather", "pass_zones", "number_chosen", "win", "all_lose", "end_game", "last_round")
_TRACED_TOO = ("leave", "stop", "cancel", "spare", "prevent", "bonus", "forbid")
_QUESTIONS = ("may", "choice", "again", "number_chosen", "chosen", "up_to")
_ONE_CHOICE = (
    "What players do at the same time must start with one choice, of a card, a number or an option. "
    "For several cards, have each player in turn put them in a secret zone of their own."
)


def _asks(step: Node) -> bool:
    return any(one.op in _QUESTIONS or one["chooser"] or one.op == "phase" for one in step.walk())


class Flow(Menus):
    section = ""  # the phase that is being written, unless this is inside one of its triggers
    exit = Label()
    has_you = True
    counts_turns = False  # whether a player's part in a list is a turn
    checks_endings = True
    in_a_group = False  # whether several players may be about to win together
    # Where "stop" goes, and who was "you" there if that has changed.
    stops_at: tuple[Label, Register | None] = (Label(), None)

    def step(self, node: Node) -> None:
        if node.op in _TRACED or node.op in _TRACED_TOO:
            self.reached(node)
        super().step(node)
        self.after(node)

    def after(self, step: Node) -> None:
        if step.op in _CHANGES and self.checks_endings and self.survey.general("ending", moment="always"):
            self.do(frames.start_phase, ALWAYS, YOU)

    def _steps(self, node: Node, done: Label) -> None:
        steps = node["steps"]
        for index, step in enumerate(steps):
            following = steps[index + 1] if index + 1 < len(steps) else None
            asks_if_it_was = (
                following and following.op == "if" and any(one.op == "did" for one in following["test"].walk())
            )
            if following and aims_a_play(step, following):
                self.pick_for(step, following)
                continue
            with self.having(is_lenient=bool(asks_if_it_was) and step.op != "steps"):
                self.step(step)

    def _do(self, node: Node, parts: Sequence[Part], spoken: int, done: Label) -> None:
        for whose in (part.node["whose"] for part in parts if part.node.op == "zone" and self.is_a_card):
            if whose and whose.op not in ("you", "subject"):
                self.unless_spared(whose, self.value(whose), done)
        super()._do(node, parts, spoken, done)

    @contextmanager
    def _once_round(self, loop: Node) -> Iterator[None]:
        if self.is_a_card:
            self.emit(do.STEP)
        else:
            self.do(turns.go_round, self.line_of(loop))
        for kind in loop["fresh"] or ():
            self.remember("group" if kind in ("last", "pool") else "that", kind, NONE)
        with self.tidily():
            yield

    @contextmanager
    def _looping(self, loop: Node, done: Label) -> Iterator[None]:
        top = self.place()
        with self.having(stops_at=(done, None)), self._once_round(loop):
            yield
        self.jump(top)

    def _stop(self, node: Node, done: Label) -> None:
        end, you = self.stops_at
        if you:
            self.set(YOU, you)
        self.jump(end)

    def _while(self, node: Node, done: Label) -> None:
        with self._looping(node, done):
            self.test(node["test"], done)
            self.step(node["body"])

    def _until(self, node: Node, done: Label) -> None:
        with self._looping(node, done):
            self.step(node["body"])
            if node["test"]:
                self.negate(lambda goes_on: self.test(node["test"], goes_on), done)

    def _again(self, node: Node, done: Label) -> None:
        left = node["most"] and self.compute(do.ADD, self.value(node["most"]), 0)
        with self._looping(node, done):
            if left:
                self.emit(do.IF_LESS, left, 1, done)
                self.emit(do.SUBTRACT, left, 1, to=left)
            self.may(node, done)

    def _repeat(self, node: Node, done: Label) -> None:
        self._settle_inside(node["times"])
        times = self.compute(do.ADD, self.value(node["times"]), 0)
        with self.counting(0, times), self.having(stops_at=(done, None)), self._once_round(node):
            self.step(node["body"])

    @contextmanager
    def _as_a_group(self, node: Node) -> Iterator[None]:
        is_outermost = not self.in_a_group
        with self.having(in_a_group=True):
            yield
        if is_outermost and any(one.op == "win" for one in node.walk()):
            self.do(turns.conclude_game, 0, 1)

    def _for_each(self, node: Node, done: Label) -> None:
        self._settle_inside(node["things"])
        kind = node["things"]["kind"]
        with self._as_a_group(node), self.each_in_turn(node["things"]) as (thing, following):
            self.remember("that", kind, thing)
            if kind == "player":
                self.unless_spared(node["things"], thing, following)
            with self.tidily():
                self.step(node["body"])

    def _first(self, node: Node, missing: Label) -> Register:
        if node["start"]:
            return self.compute(do.ADD, self.require(node["start"], self.value(node["start"]), missing), 0)
        return self.compute(do.ADD, YOU, 0) if self.has_you and node.op == "act" else self.run(turns.first_player)

    @contextmanager
    def _acting(self, seat: Operand, loop: Node) -> Iterator[None]:
        with self.as_you(seat) as before:
            end, you = self.stops_at
            with self.having(stops_at=(end, you or before), has_you=True, counts_turns=False), self._once_round(loop):
                yield

    def _act(self, node: Node, done: Label) -> None:
        players, seats = node["players"], self.compute(do.ADD, 0, 0)
        if players.op == "each":
            with self.each(players["things"]) as (seat, _):
                self.emit(do.WITH_BIT, seats, seat, to=seats)
        else:
            self._settle_inside(players)
            self.emit(do.WITH_BIT, seats, self.require(players, self.value(players), done), to=seats)
        first, is_a_turn = self._first(node, done), self.counts_turns and _asks(node["body"])

        def for_each_seat(write: Callable[[], None]) -> None:
            with self.counting(0, self.run(seat_count)) as (steps, following):
                seat = self.require(players, self.run(turns.seat_from, first, steps), following)
                self.unless_bit(seats, seat, following)
                self.unless_spared(players, seat, following)
                for one in (one for one in players.walk() if one["word"] == IS_IN):
                    self.fits(one, seat, following)
                with self._acting(seat, node):
                    write()

        body = (
            self._in_secret(node, for_each_seat)
            if node["at_once"] and _asks(node["body"])
            else lambda: self.step(node["body"])
        )
        with self._as_a_group(node):
            for_each_seat((lambda: self._as_a_turn(body)) if is_a_turn else body)

    def _in_secret(self, node: Node, for_each_seat: Callable[[Callable[[], None]], None]) -> Callable[[], None]:
        """All make their first choice unseen. Returns what then carries out each one's."""
        head, *rest = steps_of(node["body"])
        is_optional = head.op == "may"
        entries = self.entries(head["body"] if is_optional else head, Node("you", kind="player"))
        if head.op not in ("may", "choice") and self.tables.moves[entries[0].move].verb == "do":
            raise Refusal(node.at, _ONE_CHOICE)
        decline = self.decline_of(entries) if is_optional else None

        def choose() -> None:
            self.offer(entries, decline)
            self.do(questions.seal, YOU, *self.ask(YOU))

        def carry_out() -> None:
            self.remember("did", None, 0)
            with self.block() as none:
                self.offer(entries, decline)
                answer = self.ask(YOU, questions.unseal)
                if head.op != "move" or head["verb"] == "play":
                    self.stuck_if_none(head, answer[0], none)
                self.take(entries, answer, none)
                self.remember("did", None, 1)
            self.step(Node("steps", steps=tuple(rest)))

        for_each_seat(choose)
        return carry_out

    def announce(self, event: int, who: Operand = YOU) -> None:
        if self.survey.is_heard(event):
            self.do(turns.announce_plainly, event, who)

    def _as_a_turn(self, write: Callable[[], None]) -> None:
        self.do(turns.begin_turn, YOU)
        self.announce(machine.TURN_STARTS)
        write()
        self.announce(machine.TURN_ENDS)
        self.after_a("turn")

    def after_a(self, moment: str) -> None:
        self.do(frames.start_phase, STANDINGS, YOU)
        self.endings_after_a(moment)

    def endings_after_a(self, moment: str) -> None:
        for ending in self.survey.general("ending", moment=moment):
            with self.as_on_a_card(ending, YOU, NONE), self.having(section=""):
                self.step(ending)

    def _ending(self, node: Node, done: Label) -> None:
        if node["test"]:
            self.test(node["test"], done)
        self.step(node["body"])

    def take_turn(self, seat: Operand) -> None:
        self.do(turns.take_turn, seat, self.tables.phases["turn"])

    def _take_turns(self, node: Node, done: Label) -> None:
        seat, is_a_turn = self.run(turns.player_from, self._first(node, done)), self.counts_turns
        with self._looping(node, done):
            self.emit(do.IF_EQUAL, seat, NONE, done)
            if node["test"]:
                self.negate(lambda goes_on: self.test(node["test"], goes_on), done)
            if not node["body"]:
                self.take_turn(seat)
            else:
                with self._acting(seat, Node("turn", node.at)):
                    self._as_a_turn(lambda: self.step(node["body"])) if is_a_turn else self.step(node["body"])
            self.set(seat, self.run(turns.player_after, seat))

    def _phase(self, node: Node, done: Label) -> None:
        who = self.require(node["who"], self.value(node["who"]), done)
        if node["name"] == "turn":
            self.unless(meanings.is_in_round(self, None, who), done)
            self.take_turn(who)
        else:
            self.do(frames.start_phase, self.tables.phases[node["name"]], YOU if who == THE_TABLE else who)

    def _leave(self, node: Node, done: Label) -> None:
        self.leave(node["name"])

    def leave(self, name: str) -> None:
        if name == self.section:
            self.jump(self.exit)
        else:
            self.do(frames.leave_phase, self.tables.phases[name])

    def knock_out(self, who: Operand) -> None:
        self.do(frames.start_phase, STANDINGS, YOU)
        self.do(turns.put_out, who)
        if "turn" in self.tables.phases:
            with self.block() as another:
                self.emit(do.IF_UNEQUAL, who, self.run(whose_turn), another)
                self.leave("turn")

    def _win(self, node: Node, done: Label) -> None:
        who = self.require(node["who"], self.value(node["who"]), done)
        self.do(frames.start_phase, STANDINGS, YOU)
        self.do(turns.name_winner, who)
        if not self.in_a_group:
            self.do(turns.conclude_game, 0, 1)

    def _all_lose(self, node: Node, done: Label) -> None:
        self.do(turns.conclude_game, 0, 0)

    def _end_game(self, node: Node, done: Label) -> None:
        self.do(turns.end_game)

    def _last_round(self, node: Node, done: Label) -> None:
        self.run(turns.last_round, 1)

    def _spare(self, node: Node, done: Label) -> None:
        self.do(standing.spare, YOU)

    def _prevent(self, node: Node, done: Label) -> None:
        self.do(numbers.prevent_damage, self.value(node["amount"]))

    def _listen(self, duration: Node, events: Sequence[Node], seat: Operand, uses: int, body: Node) -> None:
        with self.having(section="", in_a_group=False):
            super()._listen(duration, events, seat, uses, body)

    def bonus_values(self, node: Node, amount: Operand) -> tuple[int, Operand, int, int]:
        """Which it is, how much, for which cards, and the verb of which it counts only the first."""
        if node["which"] == "more":
            amount = -amount if isinstance(amount, int) else self.compute(do.SUBTRACT, 0, amount)
        rows = self.tables.set_of(self.survey.split(node["things"])[0])
        first = VERBS.index(node["first"]) + 1 if node["first"] else 0
        return DEALS_MORE if node["which"] == "damage" else COSTS_LESS, amount, rows, first

    def _bonus(self, node: Node, done: Label) -> None:
        which, *values = self.bonus_values(node, self.value(node["amount"]))
        assert isinstance(which, int)
        self._last(node["duration"], 0, which, YOU, machine.UNLIMITED, 0)
        self.emit(do.WITH_VALUES, *values)

    def matches(self, event: Node, fails: Label) -> None:
        """By now an earlier card may have prevented all the damage, or saved whoever had run out."""
        with self.scope():
            if event["word"].number == DAMAGED:
                self.unless(self.compute(do.DETAIL, FIRST_DETAIL + 1), fails)
            elif event["word"].number == RUNS_OUT:
                left = self.run(numbers.number_of, self.compute(do.DETAIL, machine.YOU), event["word"].which)
                self.emit(do.IF_LESS, 0, left, fails)
        super().matches(event, fails)

    def _ability(self, node: Node, done: Label) -> None:
        self.for_events(node["events"], self.matches, done)
        if node["guard"]:
            self.test(node["guard"], done)
        self.do(standing.set_off, int(node["where"] != "hand"))
        if node["where"] != "hand" or node["body"].op != "may":
            self.step(node["body"])
            return
        with self.block() as declined:
            self.may(node["body"], declined)
            self.jump(done)
        self.do(standing.pass_over_copies)
