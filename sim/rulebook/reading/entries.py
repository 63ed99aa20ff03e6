"""Read the entries of a bot's lists, such as "Castle if you own a Crown"."""

from collections.abc import Iterator, Sequence

from ...engine.language.reading import MAX_CHARACTERS, parsed, problem_of
from ...engine.language.references import IN_TEST, negated
from ...engine.language.tokens import Token
from ...engine.language.tree import YOU, Node, Refusal
from ...engine.rules.game import Player
from ...engine.schema.errors import InputError, Problem, did_you_mean
from ...engine.schema.params import show
from ..playing.state import VERBS
from .abilities import Abilities
from .passages import the_one
from .things import FITTING
from .vocabulary import RuleWords

CARD_VERBS = (*VERBS, "look", "choose")
NUMBER_VERBS = ("bid", "predict", "guess", "number")
# A player is a target, a suit or a row is named, and any other option is something to do.
LIST_VERBS = (*CARD_VERBS, *NUMBER_VERBS, "target", "name", "do")
MAX_ENTRIES = 200


def read_lists(vocabulary: RuleWords, bot: Player) -> Iterator[tuple[str, Node]]:
    """Each entry in order of preference, with the key that has it."""
    problems = []
    for verb, entries in bot.lists.items():
        key = f"bot.{bot.name}.{verb}"
        if verb not in LIST_VERBS or len(entries) > MAX_ENTRIES:
            lists = f"A bot has up to {MAX_ENTRIES} entries in each of the lists {', '.join(LIST_VERBS)}."
            problems.append(Problem(f"{key} cannot be read. {lists}{did_you_mean(verb, LIST_VERBS)}", key))
            continue
        for text in entries:
            try:
                yield key, _entry(vocabulary, verb, text)
            except Refusal as refusal:
                word = problem_of(refusal, text).word
                hint = did_you_mean(word, vocabulary.glossary.sheet.names) if "not known" in refusal.message else ""
                problems.append(Problem(f"{key}: {show(text)} cannot be read: {problem_of(refusal, text)}{hint}", key))
    if problems:
        raise InputError(*problems)


def _entry(vocabulary: RuleWords, verb: str, text: str) -> Node:
    sentences = vocabulary.cut(text[:MAX_CHARACTERS]).sentences
    if len(sentences) != 1 or len(text) > MAX_CHARACTERS:
        raise Refusal(None, 'An entry is one thing, and may have a condition, as in "Castle if you own a Crown".')
    tokens = sentences[0]
    split = next((index for index, token in enumerate(tokens) if token.word in ("if", "unless")), len(tokens))
    head, tail = tokens[: split - (split > 0 and tokens[split - 1].word == ",")], tokens[split + 1 :]
    if not head or (split < len(tokens) and not tail):
        raise Refusal(tokens[min(split, len(tokens) - 1)], "This needs words both before it and after it.")
    checker = Abilities(vocabulary, {})
    entry = _wanted(checker, verb, head).but(verb=verb, text=text)
    if tail:
        checker.known |= {"card": object()} if verb in CARD_VERBS else {"player": object()} if verb == "target" else {}
        test = the_one(parsed(vocabulary, tail, "test"), checker.condition, tail[0])
        entry = entry.but(test=negated(test) if tokens[split].word == "unless" else test)
    _require_no_peeking(entry, tokens[0])
    return entry


def _wanted(checker: Abilities, verb: str, head: Sequence[Token]) -> Node:
    vocabulary, at = checker.vocabulary, head[0]
    if verb in NUMBER_VERBS:
        return Node("entry", amount=the_one(parsed(vocabulary, head, "amount"), checker.amount, at))
    if verb == "target":
        return Node(
            "entry", player=the_one(parsed(vocabulary, head, "player"), lambda one: checker.thing(one, IN_TEST), at)
        )
    if verb not in CARD_VERBS:
        return Node("entry", words=tuple((token.word, token.value) for token in head))

    def described(raw: Node) -> Node:
        if raw.op == "best":
            field = checker.field(raw["field"], at)
            return Node("entry", things=checker.things(raw["things"]), field=field, lowest=raw["lowest"])
        if raw.op not in ("some", "any", "things", "narrowed") or (raw.op == "some" and not raw["things"]):
            raise Refusal(at, 'Name a card or a kind of card, as in "Castle", "any money card" or "the dearest card".')
        return Node("entry", things=checker.things(raw["things"] if raw.op in ("some", "any") else raw))

    has_an_article = at.word in ("a", "any", "the") and not vocabulary.grammar.parse(head, "card_set")
    return the_one(parsed(vocabulary, head, "card" if has_an_article else "card_set"), described, at)


def _require_no_peeking(node: Node, at: Token, is_yours: bool = False) -> None:
    """How many cards a zone has is no secret, but which they are may be."""
    if node.op == "fits":
        is_yours = node["thing"] == YOU
    if node.op in ("count", "holds") and not node["things"]["filters"]:
        return
    if node.op in ("zone", "anyones"):
        is_own = node["whose"] == YOU or (node["whose"] == FITTING and is_yours)
        if node["part"].seen_by not in ("all", "owner" if is_own else "others"):
            raise Refusal(node.at or at, f"A bot cannot see the cards in this {node['part'].name}.")
    for child in node.children():
        _require_no_peeking(child, at, is_yours)
