"""What a card's text says: what it does when played, what it is worth, and what it does by lying where it is."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ...engine.language.clauses import in_order
from ...engine.language.discourse import join
from ...engine.language.english import ONE, ZERO
from ...engine.language.references import negated
from ...engine.language.tree import YOU, Misparse, Node, Refusal
from ..parts import PLAYER
from .abilities import Abilities, is_standing
from .lexicon import GAME_ENDS
from .moves import IN_PLACE
from .things import THIS

COPIES = Node("copies")  # in a card's worth: how many of it are being scored
OF_THE_RULES = ("ending", "ranking", "tie_break", "last_standing", "ties_shared", "finally", "turn_starts")
_MAX_LEVELS = 8
_NESTING = ("if", "may", "choice", "for_each", "repeat", "trigger", "ability", "while", "until", "again", "act")


def steps_of(step: Node) -> tuple[Node, ...]:
    return step["steps"] if step.op == "steps" else (step,)


def require_all_on_top(steps: Sequence[Node]) -> None:
    for inner in (one for step in steps for child in step.children() for one in child.walk()):
        if is_standing(inner):
            raise Refusal(inner.at, 'Say how long this lasts, as in "this turn", or make it a sentence of its own.')
        if inner.op in OF_THE_RULES:
            raise Refusal(inner.at, "This must be a sentence of its own, and in no list.")


def require_a_use_for_a_search(program: Node) -> None:
    """A search only chooses. Alone it would make a dead card, where its designer expects it to fetch."""
    search = None
    for move in (node for node in program.walk() if node.op == "move"):
        if move["verb"] not in IN_PLACE:
            search = None
        elif move.at and move.at.word == "search":
            search = move
    if search:
        raise Refusal(search.at, 'Say what becomes of what is found. Follow this with "Put it in your hand.", say.')


def _limit_nesting(node: Node, level: int = 0) -> None:
    level += node.op in _NESTING
    if level > _MAX_LEVELS:
        raise Refusal(node.at, f"This is nested more than {_MAX_LEVELS} levels deep.")
    for child in node.children():
        _limit_nesting(child, level - (child.op == "if" and child is node["otherwise"]))


def _is_about_playing_it(sentence: Node) -> bool:
    """ "Play this only if ..." and "Play this when ..." are no orders to play it."""
    clause = sentence["then"] or sentence["body"] if sentence.op in ("if", "triggered") else None
    if clause is None or clause.at.start != sentence.at.start:
        return False
    return any(one["verb"] == "play" and one["cards"] and one["cards"]["card"] == THIS for one in clause.walk())


class Card(Abilities):
    def program(self, sentences: Sequence[Node]) -> Node:
        worths, guards, rest, stays = [], [], list[Node](), None
        for sentence in sentences:
            if _is_about_playing_it(sentence):
                raise Misparse(sentence.at, "This says when the card may be played.")
            with self.where(known={}, subject=YOU, chooser=None):
                if sentence.op == "worth":
                    worths.append(self._worth_in(sentence))
                elif sentence.op == "guard":
                    test = self.condition(sentence["test"])
                    guards.append(negated(test) if sentence["negated"] else test)
                elif sentence.op == "stays":
                    self._require_a_play_area(sentence)
                    stays = True
                elif sentence.op != "theirs":
                    rest.append(sentence)
                elif not (rest and any(one.op == "move" and (one["to"] or one["whom"]) for one in rest[-1].walk())):
                    raise Refusal(sentence.at, "A card is whoever's zone it lies in. Say where it goes.")
        joined = join(rest)
        is_an_answer = bool(joined) and joined[0].op == "answer"
        steps = [self._as_an_answer(joined)] if is_an_answer else steps_of(self.sentences(joined))
        require_all_on_top(steps)
        for step in steps:
            _limit_nesting(step)
            if step.op in OF_THE_RULES:
                raise Refusal(step.at, "This belongs in the rules, and not on a card.")
        return Node(
            "card",
            body=in_order(step for step in steps if not is_standing(step)),
            standing=tuple(self._placed(step, bool(stays)) for step in steps if is_standing(step)),
            worth=reduce(lambda first, more: Node("plus", first=first, rest=more), worths) if worths else None,
            guards=tuple(guards),
            stays=stays,
            is_an_answer=is_an_answer or None,
            answers=(),
            remarks=(),
        )

    def _require_a_play_area(self, node: Node) -> None:
        area = self.glossary.play_area
        if area is None or area.owner != PLAYER:
            raise Refusal(node.at, 'No card can be in play: under Parts, write "Each player has a play area."')

    def _as_an_answer(self, sentences: Sequence[Node]) -> Node:
        """It waits in a hand, and may be played when its event comes."""
        first, at = sentences[0], sentences[0].at
        if any(one.op == "answer" for one in sentences[1:]):
            raise Refusal(at, "When a card is played must come before what it does, and only once.")
        steps = tuple(filter(None, [first["body"], *sentences[1:]]))
        ability = self.ability(first, self.occasions(first), Node("answered", at, sentences=steps), "hand")
        return ability.but(is_an_answer=True, is_empty=not steps or None)

    def _answered(self, node: Node) -> Node:
        with self.where(known=dict(self.known)):
            play = self.step(Node("move", node.at, verb="play", cards=Node("selection", node.at, how="one", card=THIS)))
        self.last_step = ""
        return Node("may", node.at, who=YOU, body=in_order([play, self.sentences(node["sentences"])]))

    def _placed(self, step: Node, stays: bool) -> Node:
        where = step["where"] or next(self._where_it_works(step, stays))
        if where == "play":
            self._require_a_play_area(step)
        if where == "hand" and not self.parts.zone("hand", owner=PLAYER):
            raise Refusal(step.at, "Players have no hand.")
        return step.but(where=where)

    def _where_it_works(self, step: Node, stays: bool) -> Iterator[str]:
        about_itself = [
            event["args"]["card"] == THIS and "by" not in event["word"].details for event in step["events"] or ()
        ]
        if any(about_itself):
            if not all(about_itself):
                raise Refusal(step.at, "Give what happens to this card a sentence of its own.")
            yield "itself"
        if any(event["word"] == GAME_ENDS for event in step["events"] or ()):
            yield "owned"
        for move in (one for one in step.walk() if one.op == "move" and one["cards"]["card"] == THIS):
            if not stays and move["verb"] in ("discard", "reveal", "play"):
                yield "hand"
        yield "play"

    def _worth_in(self, node: Node) -> Node:
        """That of all the copies that are scored together."""
        if self.parts.points is None:
            raise Refusal(node.at, "Players have no points.")
        if node["steps"]:
            return self.by_count(node, COPIES)
        if node["in_sets"]:
            sets = Node("divided", first=COPIES, rest=self.amount(node["size"] or Node("number", value=2)))
            return Node("in_sets", sets=sets, amount=self.amount(node["amount"]))
        return Node("apiece", amount=self._value_in(node["worth"] or node))

    def _value_in(self, node: Node) -> Node:
        if node.op == "value_if":
            test, then = self.condition(node["test"]), self._value_in(node["worth"])
            return Node("when", test=test, then=then, otherwise=self.amount(node["otherwise"] or ZERO))
        if node.op == "value_capped":
            return Node("lesser", first=self._value_in(node["worth"]), rest=self.amount(node["most"]))
        amount = self.amount(node["amount"])
        if not node["times"]:
            return amount
        times = self.amount(node["times"])
        return times if amount == ONE else Node("times", first=amount, rest=times)


def fixed_worth(program: Node) -> int | None:
    """What each copy is worth, if that never changes."""
    worth = program["worth"]
    is_fixed = worth and worth.op == "apiece" and worth["amount"].op in ("number", "column")
    return worth["amount"]["value"] if is_fixed else None
