"""Read back cards and zones, and the amounts and tests that are made of them."""

from typing import Any

from ...engine.language.english import ZERO
from ...engine.language.tree import SUBJECT, YOU, Node
from ...engine.language.wording import Wording, agreeing, is_one, plural_of, with_article
from ..glossary import Glossary, spoken
from .lexicon import trait_kind

_DONE = {"buy": "bought", "draw": "drawn"}


def past_of(verb: str) -> str:
    return _DONE.get(verb, f"{verb}ed")


def _series(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} or {items[-1]}"


class CardWording(Wording):
    def __init__(self, vocabulary: Any, glossary: Glossary) -> None:
        super().__init__(vocabulary)
        self.glossary = glossary

    def plain(self, phrase: str, plural: bool = False) -> str:
        """A counter that is declared in the singular, as "heat" is, stays so."""
        said = super().plain(phrase)
        return super().plain(phrase, plural and all(said != counter.name for counter in self.glossary.parts.counters))

    def whose(self, player: Node) -> str:
        return {"fitting": "their", "its_owner": "its owner's"}.get(player.op) or super().whose(player)

    def _they(self, player: Node, verb: str) -> str:
        is_third = player.op not in ("you", "fitting", "subject")
        return f"{self.inner(player) if player != SUBJECT else 'they'} {agreeing(verb, is_third)}"

    def inner(self, thing: Node, slot: str = "") -> str:
        if thing["kind"] in ("card", "zone", None):
            is_long = thing["things"] and (thing["things"]["where"] or self._noun_and_tails(thing["things"])[1])
            return f"({self.thing(thing)})" if is_long else self.thing(thing)
        return super().inner(thing, slot)

    def thing(self, thing: Node) -> str:
        match thing.op:
            case "fitting":
                return "they"
            case "moving":
                return "it"
            case "this":
                return "this card"
            case "zone" if thing["member"]:
                return self.inner(thing["member"])
            case "zone":
                return f"{self.whose(thing['whose']) if thing['whose'] else 'the'} {thing['part'].name}"
            case "end" if thing["only"]:
                return f"the card in {self.thing(thing['zone'])}"
            case "end":
                return f"the {'bottom' if thing['bottom'] else 'top'} card of {self.thing(thing['zone'])}"
            case "best" | "best_member":
                by = spoken(thing["field"]) if thing.op == "best" else "top card"
                return f"the {self.things(thing['things'])} with the {'lowest' if thing['lowest'] else 'highest'} {by}"
            case "player_of":
                return f"the player who played {self.inner(thing['card'])}"
            case "name":
                traits = (one for one in self.glossary.traits.values() if trait_kind(one.name) == thing["kind"])
                return next((one.values[thing["value"]] for one in traits), "") or super().thing(thing)
            case "some" if thing["kind"] == "card":
                return with_article(self.things(thing["things"]))
        return super().thing(thing)

    def _noun_and_tails(self, things: Node, plural: bool = False) -> tuple[str, list[str]]:
        before, noun, tails = [], "", []
        for one in things["filters"]:
            if one.op == "rows" and one["noun"] and not noun:
                noun = one["name"]
            elif adjective := self._adjective(one):
                before.append(adjective)
            else:
                tails.append(self._after(one, plural))
        noun = noun or "card"
        is_plain = noun[-1].isalpha()
        return " ".join([*before, plural_of(noun) if plural and is_plain else noun]), tails

    def _adjective(self, node: Node) -> str:
        match node.op:
            case "rows":
                return "" if node["noun"] else str(node["name"])
            case "not_this":
                return "other"
            case "lacking" if inner := self._adjective(node["filter"]):
                return f"non-{inner}"
            case "either_filter" if all(parts := [self._adjective(one) for one in node.children()]):
                return " or ".join(parts)
        return self.phrase(node["word"].before, node["args"]) if self._is_adjective(node) else ""

    def _after(self, node: Node, plural: bool) -> str:
        field = spoken(node["field"] or "")
        match node.op:
            case "in":
                return self._where(node["where"])
            case "not_that":
                return f"other than {self.inner(node['card'])}"
            case "cell" if field == "cost":
                return f"costing {self.bound(node['bound'])}"
            case "cell" if node["field"] in self.glossary.marks:
                return f"with {self.bound(node['bound'])} {field} on it"
            case "cell":
                return f"with a {field} of {self.bound(node['bound'])}"
            case "like" if field != "cost" and (node["plus"] or node["minus"]):
                way = "higher" if node["plus"] else "lower"
                return f"exactly {self.number(node['plus'] or node['minus'])} {way} than {self.inner(node['card'])}"
            case "like" if node["plus"]:
                how = "up to" if node["how"] == "high" else "exactly"
                return f"costing {how} {self.number(node['plus'])} more than {self.inner(node['card'])}"
            case "like":
                said = {"exactly": f"the same {field} as", "above": f"a higher {field} than"}
                return f"with {said.get(node['how'], f'a lower {field} than')} {self.inner(node['card'])}"
            case "either_filter" if not any(one.op == "rows" for one in node.walk()):
                return f"either {self._after(node['first'], plural)} or {self._after(node['rest'], plural)}"
        return self._tail(node, plural)

    def _where(self, where: Node) -> str:
        match where.op:
            case "zone":
                return f"in {self.thing(where)}"
            case "owned":
                return f"that {self._they(where['whose'], 'own')}"
            case "anyones":
                return f"in any {where['part'].name}"
            case "done":
                return f"that {self._they(where['whose'], 'have')} {past_of(where['verb'])} this turn"
        return f"{past_of(where['verb'])} this way" if where["verb"] else "among them"

    def things(self, things: Node, plural: bool = False) -> str:
        if things["kind"] != "card":
            return super().things(things, plural)
        noun, tails = self._noun_and_tails(things, plural)
        return " ".join([noun, *([self._where(things["where"])] if things["where"] else []), *tails])

    def _some(self, bound: Node, things: Node) -> str:
        return f"{self.bound(bound)} {self.things(things, plural=not any(map(is_one, bound.children())))}"

    def filter(self, node: Node, third: bool = True) -> str:
        be, have = agreeing("is", third), agreeing("have", third)
        match node.op:
            case "rows":
                return f"{be} {with_article(node['name']) if node['noun'] else node['name']}"
            case "either_filter" if any(one.op in ("member_holds", "member_top") for one in node.walk()):
                return " or that ".join(self.filter(one, third) for one in node.children())
            case "either_filter" if any(one.op == "rows" for one in node.walk()):
                return f"{be} {' or '.join(self.filter(one).removeprefix('is ') for one in node.children())}"
            case "in" | "not_that" | "cell" | "like" | "either_filter":
                return f"{be} {self._after(node, False)}"
            case "not_this":
                return f"{be} other than this card"
            case "holds" if node["alike"]:
                where = self._where(node["things"]["where"])
                return f"{have} {self.bound(node['bound'])} cards of one {spoken(node['alike'])} {where}"
            case "holds" if node["things"]["where"].op == "owned":
                return f"{agreeing('own', third)} {self._some(node['bound'], node['things'].but(where=None))}"
            case "holds" | "member_holds":
                return f"{have} {self._some(node['bound'], node['things'])}"
            case "member_top":
                return f"{have} a top card that {self.filter(node['filter'])}"
            case "has_best":
                return f"{have} {self.best(node)}"
            case "same":
                return f"{be} {self.inner(node['whom'])}"
            case "alone":
                return f"{be} the only one"
        return super().filter(node, third)

    def best(self, node: Node) -> str:
        measure, most = node["measure"], "the fewest" if node["fewest"] else "the most"
        match measure.op:
            case "count":
                return f"{most} {self.things(measure['things'], plural=True)}"
            case "quantity":
                return f"{most} {self.plain(measure['word'].noun, plural=True)}"
            case "turns_taken":
                return f"{most} turns"
            case "cell_of":
                among = self.all_of(measure["card"]["things"])
                return f"the {'lowest' if node['fewest'] else 'highest'} {spoken(measure['field'])} among {among}"
        return f"the {'lowest' if node['fewest'] else 'highest'} {self.amount(measure).removeprefix('the ')}"

    def test(self, node: Node) -> str:
        things = node["amount"]["things"] if node.op == "compare" and node["amount"].op == "count" else None
        if things and things["where"] and things["where"].op == "zone" and node["bound"]["exactly"] == ZERO:
            zone = self.thing(things["where"])
            return f"{zone} holds no {self.things(things.but(where=None))}" if things["filters"] else f"{zone} is empty"
        if node.op == "not" and node["test"].op == "title_held":
            return f"there is no {node['test']['name']}"
        if node.op == "title_held":
            return f"there is {with_article(node['name'])}"
        if node.op == "fits" and node["filter"].op == "holds" and node["thing"] == YOU:
            return f"you {self.filter(node['filter'], False)}".replace("in their ", "in your ")
        return super().test(node)

    def all_of(self, things: Node) -> str:
        where = things["where"]
        if things["filters"] or where.op not in ("zone", "group") or where["verb"]:
            return f"each {self.things(things)}"
        return self.thing(where) if where.op == "zone" else "the rest" if where["rest"] else "them"

    def amount(self, node: Node) -> str:
        field = spoken(node["field"] or "")
        match node.op:
            case "quantity":
                return f"{self.whose(node['whose']) if node['whose'] else 'the'} {self._noun_of(node['word'])}"
            case "total" if not node["things"]["filters"] and node["things"]["where"].op == "zone":
                return f"the total {field} in {self.all_of(node['things'])}"
            case "total":
                return f"the total {field} of {self.all_of(node['things'])}"
            case "cell_of":
                return f"the {field} of {self.inner(node['card'])}"
            case "alike":
                said = (f"the number of different {plural_of(field)}", f"the largest set of one {field}")
                return f"{(*said, f'the longest run of {field}')[node['how']]} among {self.all_of(node['things'])}"
            case "difference":
                return f"the difference between {self.term(node['first'])} and {self.term(node['rest'])}"
            case "remainder":
                return f"the remainder of {self.term(node['first'])} divided by {self.term(node['rest'])}"
            case "turns_taken":
                return f"{self.whose(node['whose'])} turn count"
            case "by_count":
                return f"{self._steps_for(node, '')} {self.things(node['count']['things'], plural=True)}"
            case "empty_piles" | "round_number":
                return "the number of empty piles" if node.op == "empty_piles" else "the round number"
        return super().amount(node)

    def _noun_of(self, quantity: Any) -> str:
        return str(quantity.value.about.name)

    def _steps_for(self, node: Node, unit: str) -> str:
        steps, counts = (_series([self.number(one) for one in node[name]]) for name in ("steps", "counts"))
        return f"{steps}{unit} for {counts}"
