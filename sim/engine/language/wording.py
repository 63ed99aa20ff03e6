"""Read a program back in one wording, which makes each default explicit and parses to the same program."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from .phrases import Literal, Phrase, parse_phrase, plainest, slots_of
from .references import IS_OTHER, OPPONENT
from .tokens import stem
from .tree import YOU, Node
from .words import Remark, listed

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

_ONE_CLAUSE = ("verb", "modifier", "forbid", "pick", "roll", "cancel", "discard_this", "word")
_SUMS = {"plus": "plus", "minus": "minus", "times": "times", "divided": "divided by"}
_UNCOUNTED = (
    *("income", "health", "life", "energy", "mana", "damage", "armor", "armour", "power", "influence", "fame"),
    *("gold", "silver", "money", "cash", "food", "wood", "stone", "ore", "wheat", "fuel", "fish", "sheep"),
)
_IRREGULAR = {"is": ("are", "is"), "have": ("have", "has"), "do": ("do", "does"), "go": ("go", "goes")}


def with_s(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x")) else "s")


def plural_of(noun: str) -> str:
    """A noun may have been declared in the plural."""
    return noun if noun in _UNCOUNTED or stem(noun)[1] else with_s(noun)


def agreeing(verb: str, third: bool) -> str:
    return _IRREGULAR.get(verb, (verb, with_s(verb)))[third]


def _listing(items: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _tidy(text: str) -> str:
    for loose, tight in ((" ,", ","), ("( ", "("), (" )", ")"), (" 's", "'s"), (" :", ":")):
        text = text.replace(loose, tight)
    return text


def as_a_sentence(text: str) -> str:
    return _tidy(text[0].upper() + text[1:])


def with_article(text: str) -> str:
    return f"{'an' if text[0].lower() in 'aeiou' else 'a'} {text}"


def is_one(amount: Node | None) -> bool:
    return amount is not None and amount.op == "number" and amount["value"] == 1


def _is_a_noun(node: Node) -> bool:
    """Whether a property has no other wording than a noun of its own."""
    word = node["word"]
    return node.op == "property" and bool(word.noun) and not (word.before or word.after or word.does)


class Wording:
    def __init__(self, vocabulary: "Vocabulary") -> None:
        self.vocabulary = vocabulary
        self._phrases: dict[str, Phrase] = {}
        self._others = False  # whether the verb being worded is said of somebody else
        self._doer = "you"  # of the step that a test may ask about

    def card(self, program: Node) -> str:
        remarks = {word.name: word for word in self.vocabulary.words if isinstance(word, Remark)}
        sentences = [self.plain(listed(remarks[name].phrases)[0]) for name in program["remarks"]]
        guards = [self.test(guard) for guard in program["guards"]]
        if program["answers"]:
            # Only the first can speak of the event.
            condition = f", if {guards.pop(0)}" if guards else ""
            sentences.append(f"play this when {self.events(program['answers'])}{condition}")
        sentences += [f"play this only if {guard}" for guard in guards]
        body = program["body"]
        steps = body["steps"] if body.op == "steps" else [body]
        for index, step in enumerate(steps):
            closed = step.op == "trigger" and any(later.op != "trigger" for later in steps[index + 1 :])
            sentences.append(self.clause(step) if closed else self.step(step))
        if not steps:
            sentences.append("nothing happens")
        return " ".join(as_a_sentence(sentence) + "." for sentence in sentences)

    def sentence(self, step: Node) -> str:
        return _tidy(self.step(step))

    def _parsed(self, phrase: str) -> Phrase:
        if phrase not in self._phrases:
            self._phrases[phrase] = parse_phrase(phrase, self.vocabulary.fragments)
        return self._phrases[phrase]

    def plain(self, phrase: str, plural: bool = False) -> str:
        words = [item.written for item in plainest(self._parsed(phrase)) if isinstance(item, Literal)]
        return " ".join([*words[:-1], plural_of(words[-1]) if plural else words[-1]])

    def phrase(self, phrases: Any, args: Node, third: bool = False) -> str:
        """The first of a word's phrases that has these slots."""
        filled = frozenset(args.parts)
        parsed = [self._parsed(phrase) for phrase in listed(phrases)]
        fitting = next((one for one in parsed if filled == _slots_said(one, filled)), parsed[0])
        words, with_ending, is_verb = [], third, True
        for item in plainest(fitting, filled):
            if isinstance(item, Literal):
                word = "their" if item.written == "your" and third else item.written
                if item.agrees:
                    word = agreeing(word, with_ending) if is_verb else with_s(word) if with_ending else word
                words.append(word)
                continue
            value = args[item.name]
            said = self._slot(value, item.type)
            if words[-1:] == ["a"]:
                words[-1] = with_article(said)
            else:
                words.append(said)
            is_verb = not self.vocabulary.is_amount(item.type)
            with_ending = value != YOU if is_verb else value["value"] != 1
        return " ".join(words)

    def _slot(self, value: Node, kind: str) -> str:
        if kind in self.vocabulary.units:
            return self._measure(value, self.vocabulary.units[kind].noun)
        if self.vocabulary.is_amount(kind):
            return (
                self.amount(value) if kind == "amount" else self.term(value) if kind == "term" else self.number(value)
            )
        return self.whose(value) if kind == "whose" else self.inner(value, kind)

    def _measure(self, amount: Node, phrase: str) -> str:
        noun = self.plain(phrase, plural=not is_one(amount["most"] or amount))
        if amount.op in ("number", "column", "die"):
            return f"{self.number(amount)} {noun}"
        if amount.op == "up_to":
            return f"up to {self.number(amount['most'])} {noun} of {self.whose(amount['chooser'])} choice"
        return f"that many {noun}" if amount.op == "that_many" else f"{noun} equal to {self.number(amount)}"

    def clause(self, step: Node) -> str:
        simple = step.op in _ONE_CLAUSE and not step["duration"]
        return self.step(step) if simple else f"({self.step(step)})"

    def step(self, step: Node) -> str:
        match step.op:
            case "steps":
                return ", then ".join(self._in_turn(step["steps"])) or "nothing happens"
            case "verb" | "modifier" | "forbid":
                return self._action(step)
            case "pick":
                thing = step["thing"]
                return f"{'choose' if thing.op in ('chosen', 'random') else 'consider'} {self.thing(thing)}"
            case "word":
                said = self.phrase(step["said"], step["args"], step["who"] != YOU)
                return f"{self.thing(step['who'])} {said}, meaning: ({self.step(step['body'])})"
            case "roll":
                return f"roll a {self.number(step['amount'])}"
            case "if":
                otherwise = f"; otherwise, {self.clause(step['otherwise'])}" if step["otherwise"] else ""
                return f"if {self.test(step['test'])}, {self.clause(step['then'])}{otherwise}"
            case "may":
                return f"{self.thing(step['who'])} may do this: ({self.step(step['body'])})"
            case "choice":
                options = "; or ".join(map(self.clause, step["options"]))
                picks = self.number(step["picks"]) if step["picks"] else "one"
                return f"{self.thing(step['who'])} {agreeing('choose', step['who'] != YOU)} {picks}: {options}"
            case "for_each":
                return f"for each {self.things(step['things'])}, {self.clause(step['body'])}"
            case "repeat":
                times = "time" if is_one(step["times"]) else "times"
                return f"{self.number(step['times'])} {times}: ({self.step(step['body'])})"
            case "trigger":
                when = f"{'the next time' if step['once'] else 'whenever'} {self.events(step['events'])}"
                return f"{self.duration(step['duration'])}, {when}, {self.clause(step['body'])}"
        return {"cancel": "cancel it", "discard_this": "discard this card"}[step.op]

    def _in_turn(self, steps: Sequence[Node]) -> Iterator[str]:
        is_theirs = False
        for step in steps:
            self._doer = "they" if is_theirs and step.op == "if" else "you"
            yield self.clause(step)
            is_theirs = step.op == "may" and step["who"] != YOU
        self._doer = "you"

    def _action(self, step: Node) -> str:
        word, who, args = step["word"], step["who"], step["args"]
        subject, self._others = self.thing(who), who != YOU
        first = listed(word.cannot if step.op == "forbid" else word.phrases)[0]
        if step.op == "forbid":
            text = f"{subject} cannot {self.phrase(word.cannot, args, who != YOU)}"
        elif any(slot.name == "who" for slot in plainest(self._parsed(first)) if not isinstance(slot, Literal)):
            text = self.phrase(word.phrases, args.but(who=who))
        elif getattr(word, "everyone", False):
            text = self.phrase(word.phrases, args)
        else:
            text = f"{subject} {self.phrase(word.phrases, args, who != YOU)}"
        if step["duration"]:
            text = (
                f"{self.duration(step['duration'])}, {text}"
                if who == YOU
                else f"{text}, {self.duration(step['duration'])}"
            )
        self._others = False
        return text

    def duration(self, node: Node) -> str:
        if node.op in ("this_turn", "for_good"):
            return "for the rest of this turn" if node.op == "this_turn" else "for the rest of the game"
        if node.op == "rounds":
            return f"for {self.number(node['turns'])} rounds"
        whose, turns = self.whose(node["whose"]), node["turns"]
        counted = "turn" if not turns or is_one(turns) else f"{self.number(turns)} turns"
        start = {"until_start": "until the start of", "until_end": "until the end of", "during": "for"}[node.op]
        return f"{start} {whose} next {counted}"

    def events(self, events: tuple[Node, ...]) -> str:
        return ", or when ".join(map(self._event, events))

    def _event(self, event: Node) -> str:
        word, who = event["word"], event["who"]
        if who is None:
            return f"a turn {self.phrase(word.phrases, event['args'], True).split()[0]}"
        if "{who" in listed(word.phrases)[0]:
            return self.phrase(word.phrases, event["args"].but(who=who))
        return f"{self.inner(who)} {self.phrase(word.phrases, event['args'], who != YOU)}"

    def whose(self, player: Node) -> str:
        return {"you": "your", "subject": "their"}.get(player.op) or f"{self.inner(player)}'s"

    def inner(self, thing: Node, slot: str = "") -> str:
        """In brackets, if words after it could be taken for part of it."""
        filters = thing["things"]["filters"] if thing["things"] else ()
        trails = any(one != IS_OTHER and one.op != "among" and not self._is_adjective(one) for one in filters)
        trails = trails or (thing.op == "named" and any(one["things"] for one in thing["args"].walk()))
        return f"({self.thing(thing)})" if trails and not slot.startswith("some_") else self.thing(thing)

    def thing(self, thing: Node) -> str:
        kind = self.vocabulary.kinds[thing["kind"]]
        noun = self.plain(kind.noun or "player")
        match thing.op:
            case "you" | "subject":
                return "you" if thing.op == "you" else "them"
            case "that" | "the_chosen":
                return f"{'that' if thing.op == 'that' else 'the chosen'} {noun}"
            case "name":
                return self.plain(kind.names[thing["value"]])
            case "named" if thing == OPPONENT:
                return "your opponent"
            case "named":
                return self.phrase(thing["word"].phrases, thing["args"], self._others)
            case "ordered":
                return f"{self.plain(listed(thing['word'].phrases)[0])} {self.things(thing['things'])}"
            case "each":
                return f"each {self.things(thing['things'])}"
            case "random":
                return f"a random {self.things(thing['things'])}"
        filters = thing["things"]["filters"]
        if thing.op == "some" and len(filters) == 1 and filters[0].op == "among":
            return self._names(filters[0])
        some = with_article(self.things(thing["things"])).replace("an other ", "another ")
        return some if thing.op == "some" else f"{some} of {self.whose(thing['chooser'])} choice"

    def _names(self, among: Node) -> str:
        return _listing([self.plain(self.vocabulary.kinds[among["of"]].names[value]) for value in among["values"]])

    def _is_adjective(self, node: Node) -> bool:
        """Whether it can go before its noun. One whose slot takes only names cannot, if it holds anything else."""
        if node.op != "property" or not node["word"].before:
            return False
        types = {slot.name: slot.type for slot in slots_of(self._parsed(listed(node["word"].before)[0]))}
        return all(
            _is_names(part) for name, part in node["args"].parts.items() if types.get(name, "").endswith("_name")
        )

    def things(self, things: Node, plural: bool = False) -> str:
        filters, noun = things["filters"], self.vocabulary.kinds[things["kind"]].noun or "player"
        if IS_OTHER in filters:
            noun = "other player" if self._others else "opponent"
        if named := next(filter(_is_a_noun, filters), None):
            filters, noun = tuple(one for one in filters if one is not named), listed(named["word"].noun)[0]
        before = [self.phrase(one["word"].before, one["args"]) for one in filters if self._is_adjective(one)]
        after = [self._tail(one, plural) for one in filters if one != IS_OTHER and not self._is_adjective(one)]
        return " ".join([*before, self.plain(noun, plural), *after])

    def _tail(self, node: Node, plural: bool) -> str:
        if node.op == "property" and node["word"].after:
            return self.phrase(node["word"].after, node["args"])
        return f"that {self.filter(node, not plural)}"

    def filter(self, node: Node, third: bool = True) -> str:
        """As it follows its subject: "is empty", "has 3 coins"."""
        be, have = agreeing("is", third), agreeing("have", third)
        match node.op:
            case "property" if node == IS_OTHER:
                return ""
            case "property" if self._is_adjective(node) or node["word"].after:
                phrases = node["word"].before if self._is_adjective(node) else node["word"].after
                return f"{be} {self.phrase(phrases, node['args'])}"
            case "property" if _is_a_noun(node):
                return f"{be} {with_article(self.phrase(node['word'].noun, node['args']))}"
            case "property":
                return self.phrase(node["word"].does, node["args"], third)
            case "lacking":
                inner = self.filter(node["filter"], third=False)
                return f"{be} not {inner[4:]}" if inner.startswith("are ") else f"{agreeing('do', third)} not {inner}"
            case "among":
                return f"{be} {self._names(node)}"
        nouns = self.plain(node["word"].noun, plural=True)
        if node.op == "has":
            bound = self.bound(node["bound"])
            return f"{have} {bound} {self.plain(node['word'].noun) if bound.endswith(' 1') else nouns}"
        if node.op == "has_than":
            other = self.inner(node["above"] or node["below"])
            return f"{have} {'more' if node['above'] else 'fewer'} {nouns} than {other}"
        return f"{have} the {'fewest' if node['fewest'] else 'most'} {nouns}"

    def bound(self, node: Node) -> str:
        if node["values"]:
            return _listing([self.number(value) for value in node["values"]])
        if node["low"] and node["high"]:
            return f"from {self.number(node['low'])} to {self.number(node['high'])}"
        ((name, amount),) = node.parts.items()
        words = {"low": "at least", "high": "at most", "above": "more than", "below": "less than", "exactly": "exactly"}
        return f"{words[name]} {self.number(amount)}"

    def test(self, node: Node) -> str:
        match node.op:
            case "both" | "either":
                return (
                    f"{self._claim(node['first'])} {'and' if node.op == 'both' else 'or'} {self._claim(node['rest'])}"
                )
            case "not":
                return (
                    f"{self._doer} did not"
                    if node["test"].op == "did"
                    else f"it is not true that {self._claim(node['test'])}"
                )
            case "did":
                return f"{self._doer} did"
            case "compare":
                return f"{self.amount(node['amount'])} is {self.bound(node['bound'])}"
            case "fits":
                return f"{self.inner(node['thing'])} {self.filter(node['filter'], node['thing'] != YOU)}"
        return self.phrase(node["word"].phrases, node["args"])

    def _claim(self, node: Node) -> str:
        return f"({self.test(node)})" if node.op in ("both", "either", "not") else self.test(node)

    def number(self, node: Node) -> str:
        if node.op == "column":
            return f"{{{node['name']}}}"
        if node.op in ("number", "die"):
            return str(node["value"]) if node.op == "number" else f"d{node['sides']}"
        return f"({self.amount(node)})"

    def term(self, node: Node) -> str:
        simple = node.op in ("that_many", "quantity")
        return self.amount(node) if simple else self.number(node)

    def amount(self, node: Node) -> str:
        match node.op:
            case "that_many":
                return "that number"
            case "amount" if node["word"].phrases:
                return self.phrase(node["word"].phrases, node["args"], self._others)
            case "amount":
                return f"the number of {self.phrase(node['word'].each, node['args'], self._others)}"
            case "quantity":
                owner = self.whose(node["whose"]) if node["whose"] else "the"
                return f"{owner} {self.plain(node['word'].noun, plural=node['word'].name.endswith('s'))}"
            case "count":
                return f"the number of {self.things(node['things'], plural=True)}"
            case "half":
                return f"half of {self.term(node['first'])}, rounded {'up' if node['up'] else 'down'}"
            case "lesser" | "greater":
                return f"the {node.op} of {self.term(node['first'])} and {self.term(node['rest'])}"
            case op if op in _SUMS:
                rounding = ", rounded down" if op == "divided" else ""
                return f"{self.term(node['first'])} {_SUMS[op]} {self.term(node['rest'])}{rounding}"
        return self.number(node)


def _slots_said(phrase: Phrase, filled: frozenset[str]) -> set[str]:
    return {item.name for item in plainest(phrase, filled) if not isinstance(item, Literal)}


def _is_names(thing: Node) -> bool:
    return thing.op == "name" or (thing.op == "some" and [one.op for one in thing["things"]["filters"]] == ["among"])
