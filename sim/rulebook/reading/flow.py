"""Check the steps that give a game its shape: lists, loops, turns, phases and endings."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

from ...engine.language.agreement import check_predicate
from ...engine.language.clauses import in_order
from ...engine.language.discourse import join
from ...engine.language.english import ONE, ZERO
from ...engine.language.references import AS_SUBJECT, INSIDE, UNCLEAR, negated
from ...engine.language.tokens import Token
from ...engine.language.tree import YOU, Misparse, Node, Refusal
from .lexicon import KNOCK_OUT
from .moves import Moves, is_single

EVERYONE = Node("each", kind="player")
_GROUPS = ("each", "any", "bare")
_NAMES_A_PLAYER = (*_GROUPS, "some", "chosen", "random", "named")


@dataclass(eq=False)
class Sentence:
    """Of a rules file. Which of its parses is meant is settled when it is first checked."""

    parses: list[Node]
    first: Token
    opens_a_line: bool
    tree: Node | None = None


@dataclass(eq=False)
class Block:
    lines: list[list[Sentence]]


def _goes_on_about(first: Node, later: Node) -> bool:
    """In "Each opponent reveals a card. If it is a Hut, they trash it.", both sentences are for each in turn."""
    if first.op not in ("by", "each_then") or not first["subject"] or first["subject"].op not in _GROUPS:
        return False
    players = [node for node in later.walk() if node["kind"] == "player"]
    says_they = any(node.op == "pronoun" for node in players) or any(
        node.op == "did" and node.at.word == "they" for node in later.walk()
    )
    return says_they and not any(node.op in _NAMES_A_PLAYER for node in players)


def _for_each_in_turn(sentences: Sequence[Node]) -> list[Node]:
    folded: list[Node] = []
    for sentence in sentences:
        is_two = sentence.op == "then" and _goes_on_about(sentence["first"], sentence["rest"])
        for one in (sentence["first"], sentence["rest"]) if is_two else (sentence,):
            if folded and _goes_on_about(last := folded[-1], one):
                folded[-1] = Node("each_then", last.at, **last.parts | {"later": (*(last["later"] or ()), one)})
            else:
                folded.append(one)
    return folded


class Flow(Moves):
    in_loop = in_a_choice = False

    def step(self, node: Node) -> Node:
        step = super().step(node)
        if step.op in ("move", "number_chosen", "choice"):
            self.last_step = step.op
        return step

    def sentences(self, sentences: Sequence[Node]) -> Node:
        step = super().sentences(_for_each_in_turn(sentences))
        return step if self.in_a_choice else _without_free_passes(step)

    def _macro(self, node: Node) -> Node:
        """Messages then point at where the word is used."""
        return super()._macro(node).rebuilt(lambda one: Node(one.op, one.at and node.at, **one.parts))

    def _block(self, node: Node) -> Node:
        return in_order(self.passage([sentence for line in node["block"].lines for sentence in line]))

    def passage(self, sentences: Sequence[Sentence]) -> list[Node]:
        """Sentences that lean on one another are checked together, and the rest one after another."""
        steps, run = [], list[Node]()
        for sentence in sentences:
            tree = sentence.tree = sentence.tree or self._meant(run, sentence)
            if run and _starts_afresh(run, tree, sentence.opens_a_line):
                steps.append(self._run(run))
                run = []
            run.append(tree)
        return [*steps, self._run(run)] if run else steps

    def _run(self, trees: Sequence[Node]) -> Node:
        self.steps_read = 0
        return self.sentences(join(trees))

    def _meant(self, run: list[Node], sentence: Sentence) -> Node:
        if len(sentence.parses) == 1:
            return sentence.parses[0]
        meanings: dict[Node, Node] = {}
        refusals = []
        for tree in sentence.parses:
            trial = copy(self)
            trial.known, trial.chosen, trial.reminded = dict(self.known), set(self.chosen), set(self.reminded)
            try:
                if run and _starts_afresh(run, tree, sentence.opens_a_line):
                    trial._run(run)
                    meanings.setdefault(trial._run([tree]), tree)
                else:
                    meanings.setdefault(trial._run([*run, tree]), tree)
            except Refusal as refusal:
                refusal.at = refusal.at or sentence.first
                refusals.append(refusal)
        if len(meanings) > 1:
            ways = sorted(self.vocabulary.wording.sentence(one) for one in meanings)
            raise Refusal(sentence.first, "This sentence can be read in more than one way.", *ways[:3])
        if not meanings:
            raise max(refusals, key=lambda one: (not isinstance(one, Misparse), one.at.start, one.message))
        return next(iter(meanings.values()))

    def pin(self, subject: Node, read: Callable[[Node], Node]) -> Node:
        before = dict(self.known)
        step = super().pin(subject, read)
        if step.op == "for_each":
            self._blur(self._changed_since(before))
        return step

    def _changed_since(self, before: dict[str, object]) -> tuple[str, ...]:
        return tuple(sorted(kind for kind, token in self.known.items() if token is not before.get(kind)))

    def _blur(self, kinds: Sequence[str]) -> None:
        self.known |= dict.fromkeys(kinds, UNCLEAR)
        self.last_step = ""

    def _each_then(self, node: Node) -> Node:
        check_predicate(node["predicate"], imperative=False)
        return self.pin(
            node["subject"], lambda them: in_order([self._as(them, node["predicate"]), *map(self.step, node["later"])])
        )

    def _looped(self, read: Callable[[], Node]) -> Node:
        """Each time round, the pronouns that the loop itself moves start afresh."""
        before = dict(self.known)
        with self.where(known=dict(before), in_loop=True, last_step=""):
            read()
            fresh = self._changed_since(before)
        with self.where(known={k: v for k, v in before.items() if k not in fresh}, in_loop=True, last_step=""):
            loop = read()
        self._blur(fresh)
        return loop.but(fresh=fresh)

    def _repeat(self, node: Node) -> Node:
        with self.where(subject=YOU, chooser=YOU):
            times = self.amount(node["times"])
        body = node["body"]
        if body.op == "move" and body["verb"] == "play":
            # "Play it twice" moves the card once.
            step = self.step(body)
            if step.op == "move" and is_single(step["cards"]) and step["cards"]["how"] == "one":
                return step.but(plays=times)
            raise Refusal(node.at, 'Choose the card in a sentence before, and then write "Play it twice".')
        return self._looped(lambda: Node("repeat", node.at, times=times, body=self.step(body)))

    def _for_each(self, node: Node) -> Node:
        times, before = node["times"], dict(self.known)
        if times.op == "count" and any(one.op == "block" for one in node["body"].walk()):
            with self.where(subject=YOU, chooser=None):
                things = self.things(times["things"])
            self.known[things["kind"]], self.last_step = object(), ""
            step = Node("for_each", node.at, things=things, body=self.step(node["body"]))
        else:
            step = super()._for_each(node)
        if step.op == "for_each":
            self._blur(self._changed_since(before))
            if step["things"]["kind"] == "card":
                self.placed(step["things"], node.at)
        return step

    def _while(self, node: Node) -> Node:
        def read() -> Node:
            test = self.condition(node["test"])
            return Node("while", node.at, test=negated(test) if node["negated"] else test, body=self.step(node["body"]))

        return self._looped(read)

    def _until(self, node: Node) -> Node:
        def read() -> Node:
            body = self.step(node["body"])
            return Node("until", node.at, body=body, test=node["test"] and self.condition(node["test"]))

        return self._looped(read)

    def _again(self, node: Node) -> Node:
        who = self._decider(node)
        most = node["most"] and self.amount(node["most"])
        body = node["body"]
        if body.op == "group" and body["body"].op == "block" and node["any_of"]:
            body = Node("choice", body.at, options=body["body"])

        def read() -> Node:
            step = self.step(body)
            decider, step = (step["who"], step["body"]) if step.op == "may" else (who, step)
            return Node("again", node.at, who=decider, most=most, body=step)

        return self._looped(read)

    def _stop(self, node: Node) -> Node:
        if not self.in_loop:
            raise Refusal(node.at, 'There is nothing here that is repeated. To end a turn, write "Your turn ends".')
        return node

    def _choice(self, node: Node) -> Node:
        if node["options"].op != "block":
            return super()._choice(node)
        options = [Node("block", node.at, block=Block([line])) for line in node["options"]["block"].lines]
        return Node("choice", node.at, who=self._decider(node), options=tuple(self.branches(options)))

    def _may_choose(self, node: Node) -> Node:
        choice = Node("choice", node.at, options=node["options"])
        return Node("may", node.at, who=self._decider(node), body=self.branches([choice, None])[0])

    def _to(self, node: Node) -> Node:
        both = Node("may", node.at, body=Node("and", node.at, first=node["cost"], rest=node["body"]))
        offer = self._may(both) if node["cost"].op == "move" else super()._to(node)
        return offer.but(is_an_offer=self.in_a_choice or None)

    def branches(self, nodes: Iterable[Node | None]) -> list[Node]:
        nodes = list(nodes)
        with self.where(in_a_choice=None not in nodes):
            return super().branches(nodes)

    def _unless(self, node: Node) -> Node:
        if node["cost"].op != "move":
            return super()._unless(node)
        then = node["then"]
        offer = Node("may", node["cost"].at, body=node["cost"])
        declined = Node("if", node.at, test=Node("did", node.at, negated=True), then=then)
        if then.op == "by" and then["subject"] and node["subject"].op == "pronoun":
            declined = declined.but(then=then["predicate"])
            return self.pin(then["subject"], lambda them: in_order([self._as(them, one) for one in (offer, declined)]))
        if node["subject"] != YOU:
            raise Refusal(node.at, 'Write this as two sentences: "They may ... If they do not, ...".')
        return in_order([self.step(offer), self.step(declined)])

    def _if_able(self, node: Node) -> Node:
        step = self.step(node["body"])
        if step.op not in ("move", "number_chosen"):
            raise Refusal(node.at, 'Say what must be so, with "If".')
        return step.but(if_able=True)

    def _as_that_player(self, body: Node) -> Node:
        known = {kind: token for kind, token in self.known.items() if kind != "player"}
        with self.where(known=known, acting=True, actor=YOU, speaker=YOU, last_step=""):
            step = self.step(body)
            changed = dict(self.known)
        self.known |= changed
        return step

    def _player(self, raw: Node | None) -> Node | None:
        with self.where(subject=YOU, chooser=None):
            return raw and self.thing(raw, INSIDE)

    def _act(self, node: Node) -> Node:
        body = node["body"] or node["predicate"]
        if node["predicate"] and YOU in body.walk():
            raise Refusal(node.at, 'It is not clear who "you" is here. Write "Each player does this:", and a list.')
        with self.where(subject=YOU, chooser=YOU):
            who = self.thing(node["subject"], AS_SUBJECT)
        start, in_loop = self._player(node["start"]), self.in_loop

        def read() -> Node:
            with self.where(in_loop=in_loop):
                step = self._as_that_player(body)
            return Node("act", node.at, players=who, start=start, at_once=node["at_once"], body=step)

        return self._looped(read)

    def _take_turns(self, node: Node) -> Node:
        if not node["body"] and "turn" not in self.glossary.phases:
            raise Refusal(node.at, 'There is no section "Turn". Add one, or list here what a turn is.')
        start = self._player(node["start"])

        def read() -> Node:
            test = node["test"] and self.condition(node["test"])
            body = node["body"] and self._as_that_player(node["body"])
            return Node("take_turns", node.at, start=start, test=test, body=body)

        return self._looped(read)

    def _phase(self, node: Node) -> Node:
        return node.but(who=self._decider(node))

    _win = _phase

    def _all_win(self, node: Node) -> Node:
        return self.step(
            Node("by", node.at, subject=Node("each", node.at, kind="player"), predicate=Node("win", node.at))
        )

    def _as_it_is(self, node: Node) -> Node:
        return node

    _leave = _end_game = _last_round = _all_lose = _last_standing = _ties_shared = _turn_starts = _as_it_is

    def _verb(self, node: Node) -> Node:
        if node["word"] == KNOCK_OUT and self.actor == EVERYONE and node.at.word == "lose":
            raise Misparse(node.at, "This ends the game.")
        return super()._verb(node)

    def _has_now(self, node: Node) -> Node:
        return self.step(node["holdings"]).rebuilt(lambda one: one.but(opens=True) if one.op == "verb" else one)

    def _name_a_card(self, node: Node) -> Node:
        return self._pick(Node("pick", node.at, thing=Node("some", node.at, kind="name", filter=node["filter"])))

    def _number_chosen(self, node: Node) -> Node:
        with self._doing() as who, self.where(chooser=None):
            bound = self.bound(node["bound"])
        low = Node("plus", first=bound["above"], rest=ONE) if bound["above"] else bound["low"] or ZERO
        high = Node("minus", first=bound["below"], rest=ONE) if bound["below"] else bound["high"]
        if high is None:
            raise Refusal(node.at, 'Give the highest number too, as in "from 1 to 5".')
        self.known["amount"] = object()
        return Node("number_chosen", node.at, verb=node["verb"] or node.at.word, who=who, low=low, high=high)

    def _finally(self, node: Node) -> Node:
        return node.but(body=self.step(node["body"]))

    def _ending(self, node: Node) -> Node:
        raw = Node("rounds_played", node.at, low=node["rounds"]) if node["rounds"] else node["test"]
        with self.where(known={}):
            test = raw and self.condition(raw)
            body = self.step(node["body"]) if node["body"] else Node("end_game", node.at)
        return Node("ending", node.at, moment=node["moment"], test=test, body=body)

    def _first_to(self, node: Node) -> Node:
        winners = Node("each", node.at, kind="player", filter=node["filter"])
        with self.where(known={}):
            test = self.condition(
                Node("fits", node.at, thing=Node("some", node.at, kind="player"), filter=node["filter"])
            )
            body = self.step(Node("by", node.at, subject=winners, predicate=Node("win", node.at)))
        return Node("ending", node.at, moment="always", test=test, body=body)

    def _ranking(self, node: Node) -> Node:
        with self.where(subject=YOU, chooser=None):
            return Node(node.op, node.at, measure=self.measure(node["order"]), fewest=node["order"]["fewest"])

    _tie_break = _ranking


def _starts_afresh(run: Sequence[Node], tree: Node, opens_a_line: bool) -> bool:
    before, after = (_for_each_in_turn(join(trees)) for trees in (run, [*run, tree]))
    if len(after) <= len(before):
        return False
    # A later "Otherwise" may go with a whole row of conditions.
    is_a_row = any(one.op == other.op == "if" for one, other in pairwise(after[-2:]))
    return not is_a_row and (opens_a_line or before[-1].op != "triggered")


def _without_free_passes(step: Node) -> Node:
    """ "Pay 1 coin to draw" may be declined, but not by a player who has just chosen it as an option."""

    def committed(option: Node, who: Node) -> Node:
        first, *rest = option["steps"] if option.op == "steps" and option["steps"] else [option]
        return in_order([first["body"], *rest]) if first["is_an_offer"] and first["who"] == who else option

    def changed(node: Node) -> Node:
        if node.op != "choice":
            return node
        return node.but(options=tuple(committed(option, node["who"]) for option in node["options"]))

    if not any(node["is_an_offer"] for node in step.walk()):
        return step
    return step.rebuilt(changed).rebuilt(lambda node: node.but(is_an_offer=None))
