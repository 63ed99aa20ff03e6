"""Write whole programs: the game itself, its phases, its standings, its cards and its bots."""

from collections.abc import Iterator, Sequence

from ...engine.language import instructions as do
from ...engine.language import machine, tree
from ...engine.language.expressions import YOU
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import NONE
from ...engine.language.seats import seat_count
from ...engine.language.tokens import cut
from ...engine.language.tree import Node, Refusal
from ...engine.language.words import Quantity
from ..parts import PLAYER
from ..playing import frames, questions, turns
from ..playing.rules import FUNCTIONS
from ..playing.state import GAME_ENDS, MAX_GAUGES, RUNS_OUT, THIS, UNLIMITED
from ..reading.entries import CARD_VERBS, LIST_VERBS, NUMBER_VERBS
from ..reading.lexicon import unit_of
from ..reading.things import FITTING
from .flow import Flow
from .tables import STANDINGS

_ZERO = Node("number", value=0)


class Programs(Flow):
    def the_game(self, example: Node | None) -> None:
        self.has_you = self.checks_endings = False
        self.do(frames.start_phase, self.tables.phases["setup"], YOU)
        if example:
            with self.having(has_you=True):
                self.step(Node("steps", steps=example["given"]))
        self.do(frames.start_phase, STANDINGS, YOU)
        seat = self.run(turns.player_from, self.run(turns.first_player))
        top = self.place()
        self.do(turns.begin_round, int("round" in self.tables.phases))
        if "round" in self.tables.phases:
            self.do(turns.go_round, self.line_of(self.survey.phases["round"]))
            self.do(frames.start_phase, self.tables.phases["round"], self.run(turns.first_player))
        else:
            self._a_turn_each(seat)
        if "round" in self.tables.phases or self.survey.general("ending", moment="round"):
            self.set(YOU, self.run(turns.first_player))
            self.after_a("round")
        self.unless(self.run(turns.last_round, 0), top)
        self.do(turns.end_game)

    def _a_turn_each(self, seat: Register) -> None:
        with self.block() as over:
            with self.block() as known:
                self.emit(do.IF_UNEQUAL, seat, NONE, known)
                self.set(seat, self.run(turns.player_from, self.run(turns.first_player)))
            top = self.place()
            self.take_turn(seat)
            before = self.compute(do.ADD, seat, 0)
            self.emit(do.CALL + FUNCTIONS[turns.player_after], before, to=seat)
            self.emit(do.IF_EQUAL, seat, NONE, over)
            self.unless(self.run(turns.closes_a_lap, before, seat), top)

    def phase(self, section: Node) -> None:
        name = section["name"]
        self.has_you = name == "turn" or tree.YOU in _outside_lists(section)
        self.is_setup = name == "setup"
        self.counts_turns = "turn" not in self.tables.phases and not self.has_you and name not in ("setup", "end")
        self.checks_endings, self.exit = name not in ("setup", "end"), Label()
        you = self.compute(do.ADD, YOU, 0) if any(one.op in ("act", "take_turns") for one in section.walk()) else None
        with self.having(section=name):
            self.step(section["opening"])
            if name == "turn":
                self.announce(machine.TURN_STARTS)
            self.step(section["body"])
        self.place(self.exit)
        self.set(Register(THIS), NONE)  # it cannot be ended a second time
        if you:
            self.set(YOU, you)
        if name == "turn":
            self.announce(machine.TURN_ENDS)
        self.step(section["closing"])
        if name == "turn":
            with self.as_on_a_card(Node("steps", steps=self.survey.rules["general"]), YOU, NONE):
                self.standings()  # written out, since to start its program would take as long again
            self.endings_after_a("turn")

    def always(self) -> None:
        self.has_you = self.checks_endings = False
        with self.block() as ending:
            self.emit(do.IF_UNEQUAL, self.run(turns.is_ending), 0, ending)
            for one in self.survey.general("ending", moment="always"):
                self.step(one)

    def _each_seat(self) -> Iterator[Register]:
        with self.counting(0, self.run(seat_count)) as (seat, _), self.tidily():
            yield seat

    def final_scoring(self) -> None:
        for seat in self._each_seat() if self.survey.is_heard(GAME_ENDS) else ():
            self.announce(GAME_ENDS, seat)
        self.do(frames.start_phase, self.tables.phases["end"], YOU)
        self.do(frames.start_phase, STANDINGS, YOU)
        self.do(turns.keep_the_best)
        for tie_break in self.survey.general("tie_break"):
            for seat in self._each_seat():
                amount = self.measured(tie_break["measure"], seat)
                self.do(
                    turns.set_tie_break, seat, self.compute(do.SUBTRACT, 0, amount) if tie_break["fewest"] else amount
                )
            self.do(turns.keep_the_best)
        self.do(turns.conclude_game, int(bool(self.survey.general("ranking"))), 0)

    def standings(self) -> None:
        """Who is ahead, and how near the end is."""
        gauges = list(self._gauges())[:MAX_GAUGES]
        of_players = [index for index, (amount, _) in enumerate(gauges) if FITTING in amount.walk()]
        ranking = next(iter(self.survey.general("ranking")), None)
        measure = ranking["measure"] if ranking else gauges[of_players[0]][0] if of_players else self._points()
        is_less_better = (
            ranking["fewest"] if ranking else bool(of_players) and gauges[of_players[0]][1].op == "none_left"
        )
        sign = -1 if is_less_better else 1
        page, *more_pages = self.tables.pages_of(self.survey.worthy)
        if not of_players and not more_pages and self._is_plain_points(measure):
            assert self.parts.points
            self.do(turns.rank_by_points, self.glossary.number(self.parts.points.name), page, sign)
        else:
            for seat in self._each_seat():
                self.do(turns.set_standing, seat, self.measured(measure, seat), sign)
                for index in of_players:
                    self._gauge(index, seat, *gauges[index])
        for index in sorted(set(range(len(gauges))) - set(of_players)):
            self._gauge(index, 0, *gauges[index])
        self.do(turns.compare_standings)

    def _is_plain_points(self, measure: Node) -> bool:
        """Whether it is a seat's own points, with those of cards whose worth never changes."""
        points, survey = self.parts.points, self.survey
        is_fixed = not (survey.scores_by_hand or survey.changing_worths)
        return bool(points and points.owner == PLAYER and is_fixed and measure == self._points())

    def _points(self) -> Node:
        return self._quantity(self.parts.points.name) if self.parts.points else _ZERO

    def _quantity(self, name: str) -> Node:
        words = (word for word in self.vocabulary.words if isinstance(word, Quantity))
        return Node("quantity", word=next(word for word in words if word.name == unit_of(name)), whose=FITTING)

    def _gauge(self, index: int, seat: Operand, amount: Node, target: Node) -> None:
        with self.scope():
            self.do(
                turns.gauge,
                index,
                seat,
                self.measured(amount, seat),
                0 if target.op == "none_left" else self.value(target),
            )

    def _gauges(self) -> Iterator[tuple[Node, Node]]:
        """Each amount that an ending waits for, and its target."""
        for ending in self.survey.general("ending"):
            for test in (one for one in (ending["test"] or ending["body"]).walk() if one.op in ("compare", "fits")):
                about = test["filter"] or test
                limits = list(about["bound"].children()) if about.op in ("compare", "has", "holds") else []
                if len(limits) != 1 or limits[0].op != "number":
                    continue
                amount = about["amount"] or (
                    Node("count", things=about["things"])
                    if about["things"]
                    else Node("quantity", word=about["word"], whose=FITTING)
                )
                if amount.op == "round_number":
                    yield amount, Node("number", value=limits[0]["value"] + 1)
                elif not any(one.op in ("you", "subject", "that", "that_many", "group") for one in amount.walk()):
                    is_a_race_to_none = limits[0] == _ZERO and any(one.op == "win" for one in ending.walk())
                    yield amount, Node("none_left") if is_a_race_to_none else limits[0]
        for event in (event for ability in self.survey.general("ability") for event in ability["events"]):
            if event["word"].number == RUNS_OUT:
                yield self._quantity(self.glossary.numbers[event["word"].which]), _ZERO

    def expectations(self, tests: Sequence[Node]) -> None:
        """Gives the place of the first that does not hold, or NONE."""
        with self.block() as done:
            for index, test in enumerate(tests):
                self.set(self.result, index)
                self.test(test, done)
            self.set(self.result, NONE)

    def lists(self, entries: Sequence[Node]) -> None:
        """Gives the place of the option that a bot wants, or NONE."""
        with self.block() as done:
            for verb in dict.fromkeys(entry["verb"] for entry in entries):
                with self.block() as not_asked:
                    self.unless(self.run(questions.may_ask_to, LIST_VERBS.index(verb)), not_asked)
                    for entry in (entry for entry in entries if entry["verb"] == verb):
                        with self.block() as passed_over:
                            self._entry(entry, passed_over)
                            self.jump(done)

    def _entry(self, entry: Node, passed_over: Label) -> None:
        verb = LIST_VERBS.index(entry["verb"])
        rows, others = self.survey.split(entry["things"]) if entry["things"] else (frozenset[int](), [])
        if entry["things"] and not (others or entry["field"] or entry["things"]["where"] or self.pronouns):
            if entry["test"]:
                self.unless(self.run(questions.may_offer, self.tables.set_of(rows)), passed_over)
                self.test(entry["test"], passed_over)
            self.emit(do.CALL + FUNCTIONS[questions.find_option], verb, self.tables.set_of(rows), to=self.result)
            self.emit(do.IF_EQUAL, self.result, NONE, passed_over)
            return
        record = self.no_record()
        with self.counting(0, self.run(questions.option_count)) as (index, following):
            if not entry["field"]:
                self.emit(do.IF_UNEQUAL, self.result, NONE, following)
            value = self._wants(entry, index, following)
            if entry["test"]:
                self.test(entry["test"], following)
            if entry["field"]:
                self.keep_if_better(entry, value, record, following)
            self.set(self.result, index)
        self.emit(do.IF_EQUAL, self.result, NONE, passed_over)

    def _wants(self, entry: Node, index: Operand, fails: Label) -> Operand:
        verb = entry["verb"]
        kinds = {
            questions.ON_A_CARD: CARD_VERBS,
            questions.ON_A_NUMBER: NUMBER_VERBS,
            questions.ON_A_PLAYER: ("target",),
        }
        action = next(
            (one for one, verbs in kinds.items() if verb in verbs),
            questions.PLAIN if verb == "do" else questions.ON_A_THING,
        )
        value = self.run(questions.option_value, index, LIST_VERBS.index(verb), questions.ACTIONS.index(action))
        self.emit(do.IF_EQUAL, value, -UNLIMITED, fails)
        if entry["things"]:
            self._narrow(entry["things"], value, fails)
            self.remember("that", "card", value)
        elif entry["amount"]:
            self.emit(do.IF_UNEQUAL, value, self.value(entry["amount"]), fails)
        elif entry["player"]:
            self.fits(Node("same", whom=entry["player"]), value, fails)
            self.remember("that", "player", value)
        else:
            self._has_the_words(entry, self.run(questions.option_move, index), value, fails)
        return value

    def _has_the_words(self, entry: Node, move: Operand, value: Operand, fails: Label) -> None:
        moves, things = self.tables.moves, self.tables.things
        if entry["verb"] == "do":
            fitting = [(n, 0) for n, one in enumerate(moves) if one.verb == "do" and _says(one.label, entry["words"])]
            known = [one.label for one in moves if one.verb == "do"]
        else:
            named = [n for n, name in enumerate(things) if _words_of(name) == entry["words"]]
            fitting = [(n, at - one.first) for n, one in enumerate(moves) if one.verb == "name" for at in named]
            known = things[1:]
        if not fitting:
            listed = "; ".join(dict.fromkeys(known))[:400] or "none"
            raise Refusal(None, f"No option has these words. The options are: {listed}.")
        with self.block() as holds:
            for number, thing in fitting:
                with self.block() as other:
                    self.emit(do.IF_UNEQUAL, move, number, other)
                    self.emit(do.IF_EQUAL, value, thing, holds)
            self.jump(fails)


def _words_of(text: str) -> tuple[tuple[str, object], ...]:
    sentences = cut(text.replace("*", " "), {}).sentences
    return tuple((token.word, token.value) for sentence in sentences for token in sentence)


def _says(label: str, words: tuple[tuple[str, object], ...]) -> bool:
    said = _words_of(label)
    return any(said[start : start + len(words)] == words for start in range(len(said)))


def _outside_lists(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children() if node.op not in ("act", "take_turns") else ():
        yield from _outside_lists(child)
