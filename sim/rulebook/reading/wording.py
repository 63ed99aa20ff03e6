"""Read cards and rules back in one wording, with each default spelt out."""

from collections.abc import Iterator

from ...engine.language.tree import SUBJECT, YOU, Node
from ...engine.language.wording import agreeing, as_a_sentence, is_one, with_article
from ..glossary import spoken
from .card_wording import CardWording, past_of
from .lexicon import GAME_ENDS, HAPPENS, WOULD_HAPPEN

_WHILE = {"play": "while this is in play", "hand": "while this is in your hand", "owned": "while you own this"}
_ONE_CLAUSE = ("move", "score", "bring_in", "gather", "number_chosen", "phase", "win", "prevent", "spare", "pass_zones")
_PLAIN = {
    "stop": "stop",
    "spare": "it does not affect you",
    "end_game": "the game ends",
    "last_round": "this is the last round",
    "all_lose": "nobody wins",
    "last_standing": "the last player standing wins",
    "ties_shared": "remaining ties are shared",
}
_LONGEST_LINE = 100


class RuleWording(CardWording):
    def card(self, program: Node) -> str:
        sentences = ["this stays in play"] * bool(program["stays"])
        sentences += [f"play this only if {self.test(guard)}" for guard in program["guards"]]
        steps = program["body"]["steps"] if program["body"].op == "steps" else [program["body"]]
        for index, step in enumerate(steps):
            closed = step.op == "trigger" and any(later.op != "trigger" for later in steps[index + 1 :])
            sentences.append(self.clause(step) if closed else self.step(step))
        sentences += map(self.step, sorted(program["standing"], key=lambda one: one.op == "ability"))
        sentences += self._worths(program["worth"]) if program["worth"] else ()
        return " ".join(as_a_sentence(sentence) + "." for sentence in sentences or ["nothing happens"])

    def _points(self, amount: Node) -> str:
        if amount.op == "when":
            otherwise = self.number(amount["otherwise"])
            return f"{self._points(amount['then'])} if {self.test(amount['test'])}, otherwise {otherwise}"
        return self._measure(amount, "<points>")

    def _worths(self, worth: Node) -> list[str]:
        match worth.op:
            case "plus":
                return [*self._worths(worth["first"]), *self._worths(worth["rest"])]
            case "in_sets":
                return [
                    f"every {self.number(worth['sets']['rest'])} of these are worth {self._points(worth['amount'])}"
                ]
            case "by_count":
                return [f"together these are worth {self._steps_for(worth, ' points')} copies"]
        return [f"this is worth {self._points(worth['amount'])}"]

    def clause(self, step: Node) -> str:
        return self.step(step) if step.op in (*_ONE_CLAUSE, *_PLAIN, "leave") else super().clause(step)

    def _does(self, step: Node, verb: str) -> str:
        """What the table does is an order."""
        who = step["who"]
        return verb if who.op == "table" else f"{self.thing(who)} {agreeing(verb, who != YOU)}"

    def _action(self, step: Node) -> str:
        if step["who"].op == "table":
            return self.phrase(step["word"].phrases, step["args"])
        return super()._action(step)

    def selection(self, cards: Node) -> str:
        how, count, things = cards["how"], cards["count"], cards["things"]
        if how in ("one", "all"):
            return self.inner(cards["card"]) if how == "one" else self.all_of(things)
        if count is None:
            return f"any number of {self.things(things, plural=True)}"
        said, number = self.things(things, plural=not is_one(count)), self.number(count["most"] or count)
        if count.op == "up_to" or how in ("up_to", "down_to"):
            return f"{'all but' if how == 'down_to' else 'up to'} {number} {said}"
        where = things["where"]
        if how == "bottom" or (how == "top" and not (where["part"].is_deck and where["part"].seen_by == "nobody")):
            return f"the {how} {'card' if is_one(count) else f'{number} cards'} of {self.thing(where)}"
        if how == "top":
            return f"{number} {'card' if is_one(count) else 'cards'} from the top of {self.thing(where)}"
        if how == "random":
            return f"{number} random {said}"
        if cards["chooser"] not in (YOU, SUBJECT):
            said = with_article(said) if is_one(count) else f"{number} {said}"
            return f"{said} of {self.whose(cards['chooser'])} choice"
        return f"{number} {said}"

    def _place(self, step: Node, usual: str) -> str:
        to = step["to"]
        if to.op == "origin":
            return "on the bottom" if step["end"] else "back"
        return f"{'on the bottom of' if step['end'] else 'on top of' if to['ordered'] else usual} {self.thing(to)}"

    def _goes_without_saying(self, verb: str, to: Node) -> bool:
        is_own = not to["whose"] or to["whose"].op in ("you", "subject", "its_owner")
        is_usual = to["part"] is self.glossary.parts.targets.get(verb) and is_own and not to["ordered"]
        return is_usual and verb in ("play", "discard", "trash", "destroy", "remove")

    def _move(self, step: Node) -> str:
        verb, cards, to = step["verb"], step["cards"], step["to"]
        if cards["fill"]:
            fill, source = self.term(cards["fill"]), self.thing(cards["things"]["where"])
            return f"{self._does(step, 'refill')} {self.thing(to)} to {fill} cards from {source}"
        said = self.selection(cards)
        if verb == "look" and step["whom"]:
            return f"{self._does(step, 'show')} {said} to {self.inner(step['whom'])}"
        if verb == "give" and to["whose"]:
            return f"{self._does(step, verb)} {said} to {self.inner(to['whose'])}"
        words = [self._does(step, "shuffle" if step["shuffled"] else verb), "at" * (verb == "look"), said]
        if to and not self._goes_without_saying(verb, to):
            words.append(self._place(step, "into"))
        words += ["from the game" * (verb == "remove"), "for free" * bool(step["free"])]
        words += [f"{self.number(step['plays'])} times" if step["plays"] else "", "if able" * bool(step["if_able"])]
        return " ".join(filter(None, words))

    def _event(self, event: Node) -> str:
        word = event["word"]
        for verb, happens in HAPPENS.items():
            if event["who"] is None and word in (happens, WOULD_HAPPEN[happens]):
                return f"{self.inner(event['args']['card'])} {'is' if word == happens else 'would be'} {past_of(verb)}"
        return super()._event(event)

    def _ability(self, step: Node) -> str:
        events, body = step["events"], step["body"]
        guard = f", if {self.test(step['guard'])}" if step["guard"] else ""
        if step["is_an_answer"]:
            steps = body["body"]["steps"][1:] if body["body"].op == "steps" else ()
            return f"play this when {self.events(events)}{guard}: {self.step(Node('steps', steps=steps))}"
        if events[0]["word"] == GAME_ENDS:
            return f"at the end of the game, {self.clause(body)}"
        where = f"{_WHILE[step['where']]}, " if step["where"] in _WHILE else ""
        return f"{where}whenever {self.events(events)}, {self.clause(body)}"

    def _bonus(self, step: Node) -> str:
        amount, which = self.number(step["amount"]), step["which"]
        change = f"deal +{amount} damage" if which == "damage" else f"cost {amount} {which}"
        cards = self.things(step["things"], plural=not step["first"])
        said = (
            f"your first {cards} each turn {change.replace(' ', 's ', 1)}"
            if step["first"]
            else f"your {cards} {change}"
        )
        lasts = self.duration(step["duration"]) if step["duration"] else _WHILE.get(step["where"])
        return f"{lasts}, {said}" if lasts else said

    def _head(self, step: Node) -> str | None:
        """The words before the steps that it holds."""
        start = f"starting with {self.inner(step['start'])}, " if step["start"] else ""
        match step.op:
            case "act":
                when = "at the same time, " if step["at_once"] else start
                return f"{when}{self.inner(step['players'])}{'' if step['at_once'] else ' in turn'} does this"
            case "take_turns":
                return f"{start}players take turns" + (f" until {self.test(step['test'])}" if step["test"] else "")
            case "again":
                return f"up to {self.number(step['most'])} times" if step["most"] else "as often as you like"
            case "while":
                return f"while {self.test(step['test'])}"
            case "until":
                return f"repeat until {self.test(step['test'])}" if step["test"] else "repeat"
            case "finally":
                return "finally"
        return None

    def step(self, step: Node) -> str:
        if head := self._head(step):
            return f"{head}: ({self.step(step['body'])})" if step["body"] else head
        match step.op:
            case "move" | "ability" | "bonus":
                return str(getattr(self, f"_{step.op}")(step))
            case "score":
                cards = self.inner(step["card"]) if step["card"] else self.all_of(step["things"])
                return f"{self._does(step, 'score')} {cards}"
            case "bring_in":
                role = self.glossary.parts.role
                cards = (
                    f"the cards of their {role}"
                    if step["by_role"]
                    else f"each {self.things(step['things'])}'s {spoken(step['column'])}"
                )
                puts = self._does(step, "shuffle" if step["shuffled"] else "put")
                return f"{puts} {cards} into {self.thing(step['to'])}"
            case "gather":
                return f"{'shuffle' if step['shuffled'] else 'gather'} all the cards into {self.thing(step['zone'])}"
            case "pass_zones":
                return f"each player passes their {step['part'].name} to the {'left' if step['step'] > 0 else 'right'}"
            case "number_chosen":
                between = self.bound(Node("bound", low=step["low"], high=step["high"]))
                return f"{self._does(step, step['verb'])} a number {between}"
            case "phase":
                return (
                    f"{self._does(step, 'take')} a turn"
                    if step["name"] == "turn"
                    else f"{self._does(step, 'play')} the {step['name']} phase"
                )
            case "leave":
                return f"the {step['name']} ends"
            case "win":
                return self._does(step, "win")
            case "prevent":
                return f"prevent up to {self.term(step['amount'])} of the damage"
            case "ending":
                test, body = step["test"] and self.test(step["test"]), self.clause(step["body"])
                if step["moment"] == "always":
                    return f"as soon as {test}, {body}"
                return f"after each {step['moment']}, {f'if {test}, ' if test else ''}{body}"
            case "ranking":
                return f"the player with {self.best(step)} wins"
            case "tie_break":
                return f"ties go to the player with {self.best(step)}"
            case "pick" if step["thing"]["kind"] == "name":
                return f"name {self.thing(step['thing'])}"
        return _PLAIN.get(step.op) or super().step(step)

    def outline(self, step: Node, depth: int = 0) -> Iterator[tuple[Node, str]]:
        """A line for each step. One that is too long for a line has its own steps listed under it."""
        indent = "  " * depth
        if step.op == "steps" and step["steps"]:
            for one in step["steps"]:
                yield from self.outline(one, depth)
            return
        whole, parts = self.step(step), list(self._listed(step))
        if len(whole) <= _LONGEST_LINE or not parts:
            yield step, f"{indent}{as_a_sentence(whole)}."
            return
        for head, body in parts:
            yield step if body is parts[0][1] else body, f"{indent}{as_a_sentence(head)}:"
            yield from self.outline(body, depth + 1)

    def _listed(self, step: Node) -> Iterator[tuple[str, Node]]:
        if (head := self._head(step)) and step["body"]:
            yield head, step["body"]
        elif step.op == "if":
            yield f"if {self.test(step['test'])}", step["then"]
            yield from [("otherwise", step["otherwise"])] * bool(step["otherwise"])
        elif step.op == "choice":
            for index, option in enumerate(step["options"]):
                yield "or this" if index else f"{self._does(step, 'choose')} this", option
        elif step.op in ("repeat", "for_each", "may"):
            yield (
                self.step(step.but(body=Node("stop"))).removesuffix("(stop)").removesuffix("stop").rstrip(":, "),
                step["body"],
            )
