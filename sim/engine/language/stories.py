"""Flavour that has no asterisks: "A whale gives you a lift!" before the rule, or "the escalator" inside it.

Words are a story only if the grammar cannot read them, none of them is a word of the rules, and they are shaped like a
story and not like an order, a keyword or a condition. When in doubt they are not, and the card is refused.
"""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from . import story_words as lists
from .tokens import SCENERY, Token

_MOST_WORDS, _MOST_IN_A_TITLE, _MOST_IN_A_THING = 24, 4, 5
_SAYING = re.compile(rf"(?<!\S)(?:{lists.SAYINGS})(?!\S)")
_RULING = re.compile(rf"(?<!\S)(?:{lists.RULINGS})(?!\S)")
_RHETORICAL = re.compile(rf"(?:{lists.RHETORICAL})(?!\S)")
_OPENER = re.compile(rf"(?:{lists.OPENERS})(?!\S)")
_SUBJECT = re.compile(r"(?:you|your opponent)(?!\S)")
_PRICES = {"pay", "spend", "discard", "give", "forfeit", "sacrifice", "play", "use", "card", "this", "may", "can"}
_ENDS_A_SUBJECT = ("you", "opponent", "leader", "player", "everyone", "else", "place")
_CONDITIONS = {"if", "unless", "when", "whenever", "after", "as", "should", "time", "until", "while", "may", "can"}
_JOINS = ("and", "so", "-", ":", ";", "?")
_POINTERS = {"it", "its", "that", "there", "here"}
_FUNCTION_WORDS = lists.DETERMINERS | lists.PREPOSITIONS | _POINTERS | {"you", "yourself", "and", "but", "so", "is"}


@dataclass(frozen=True)
class Telling:
    """One way to part a sentence."""

    rule: Sequence[Token]
    stories: Sequence[Sequence[Token]]


def _bases(word: str) -> set[str]:
    """What a word may be the -ed or -ing of."""
    bare = word[:-2] if word.endswith("ed") else word[:-3] if word.endswith("ing") else ""
    if len(bare) < 3:
        return {word}
    return {word, bare, bare + "e", bare[:-1] if bare[-1] == bare[-2] else re.sub("i$", "y", bare)}


def _is_a_participle(word: str) -> bool:
    return len(_bases(word)) > 1 and not word.endswith("eed") and bool(re.search("[aeiouy].*(ed|ing)$", word))


def _said(tokens: Sequence[Token]) -> str:
    return " ".join(token.word for token in tokens)


def _as_yours(tokens: Sequence[Token]) -> list[Token]:
    return [replace(token, word="your") if token.word == "their" else token for token in tokens]


class Stories:
    def __init__(self, grammar_words: Collection[str], scenery: Collection[str], own: Collection[str]) -> None:
        """`scenery` are words of the game that mean something else before a plain word, as in "a red bus"."""
        self._scenery, self._own = scenery, frozenset(own)
        self._of_rules = ({*grammar_words} - lists.HARMLESS) | lists.RULE_TALK | {*own}
        self._long = sorted(word for word in self._of_rules if len(word) > 5 and not word.endswith("ing"))
        self._is_of_rules = lru_cache(maxsize=4096)(self._might_be_of_rules)

    def _might_be_of_rules(self, word: str) -> bool:
        if word in self._of_rules:
            return True
        if word in lists.HARMLESS:
            return False
        if not re.fullmatch("[a-zé]{1,20}", word) or _bases(word) & self._of_rules:
            return True
        # It may be misspelt.
        swapped = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)}
        return bool(swapped & self._of_rules or difflib.get_close_matches(word, self._long, n=1, cutoff=0.87))

    def _is_plain(self, word: str) -> bool:
        return word not in _FUNCTION_WORDS and not self._is_of_rules(word)

    def _is_harmless(self, tokens: Sequence[Token]) -> bool:
        if not 0 < len(tokens) <= _MOST_WORDS or _RULING.search(_said(tokens)):
            return False
        if not self._own.isdisjoint(token.word for token in tokens):
            return False
        words = _SAYING.sub(lambda saying: re.sub(r"\S+", "so", saying.group()), _said(tokens)).split()
        for place, (word, after) in enumerate(pairwise([*words, "so"])):
            is_a_modifier = (
                not any(one.inflected for one in tokens[place : place + 2])
                and self._is_plain(after)
                and "to" not in words[:place]
            )
            if word in self._scenery and is_a_modifier:
                continue
            if word in lists.BEFORE_SCENERY and self._starts_with_a_thing(words[place + 1 :]):
                continue
            if word == "them" and any(one.inflected and self._is_plain(one.word) for one in tokens[:place]):
                continue
            if word == "go" and place and words[place - 1] in lists.PREPOSITIONS | lists.DETERMINERS:
                return False  # a space, or a turn
            if self._is_of_rules(word) or after not in lists.ONLY_BEFORE.get(word, [after]):
                return False
        return True

    def _starts_with_a_thing(self, words: Sequence[str]) -> bool:
        words = words[1:] if words[:1] == ["all"] else words
        return len(words) > 1 and words[0] in lists.DETERMINERS and self._is_plain(words[1])

    def _is_a_doing(self, tokens: Sequence[Token]) -> bool:
        """As in "(you) trip on a root", "(you) forgot your hat" and "(you) are sleepy"."""
        words = [
            token.word
            for token in tokens
            if token.word not in ("just", "really", "barely", "nearly", "almost", "finally", "accidentally", "suddenly")
        ]
        if not words or not self._is_harmless(tokens):
            return False
        verb, after = words[0], words[1] if len(words) > 1 else ""
        if verb == "is":  # "You are out" and "You are marked" may be rules
            return after != "out" and (len(words) > 2 or after in lists.ADJECTIVES)
        if verb in ("get", "got", "have") and after != "your":
            is_a_state = (
                after in lists.PAST | lists.ADJECTIVES or _is_a_participle(after) or words[1:3] == ["a", "little"]
            )
            return is_a_state or words[-1] in lists.OUTINGS or (verb == "have" and after in lists.DETERMINERS)
        if verb in ("grab", "take", "get", "bring") and after == "your":
            return True
        if verb in ("take", "make"):
            return words[-1] in lists.OUTINGS or words[1:3] in (["a", "wrong"], ["a", "peek"], ["a", "look"])
        if verb in ("lose", "go", "put"):
            return len(words) > 2 and (verb != "put" or after in ("on", "up"))
        return verb in lists.DOINGS or verb in lists.PAST or (verb.endswith("ed") and _is_a_participle(verb))

    def _is_about_a_player(self, tokens: Sequence[Token]) -> bool:
        subject = _SUBJECT.match(_said(tokens))
        rest = _as_yours(tokens[len(subject.group().split()) :] if subject else ())
        if tokens[0].word != "you" and "you" in _said(rest).split():
            return False  # "Your opponent follows you"
        if rest and rest[0].word == "'s":
            return len(rest) > 3 and self._is_harmless(rest)
        return self._is_a_doing(rest)

    def _is_a_statement(self, tokens: Sequence[Token]) -> bool:
        words = [token.word for token in tokens]
        if words[0] in ("he", "she") or _said(tokens[:2]) in (
            "everything is",
            "nobody is",
            "nobody like",
            "nobody know",
        ):
            return self._is_harmless(tokens[1:]) and len(words) > 2 and "you" not in words
        if words[0] == "someone" and words[1:] and (words[1] in lists.PAST or words[1].endswith("ed")):
            return self._is_harmless(tokens[1:]) and "you" not in words
        if words[0] == "just" and len(words) > 2:
            return self._is_a_statement(tokens[1:])
        if len(words) < 2 or _SUBJECT.match(_said(tokens)):
            return self._is_about_a_player(tokens)
        if not self._is_harmless(tokens) or not any(map(self._is_plain, words)):
            return False
        first = tokens[0]  # an order starts with a bare verb, and none of these does
        return (
            first.word in lists.DETERMINERS
            or (len(words) > 3 and first.word in lists.PREPOSITIONS | {"that", "something", "what", "behind", "it"})
            or first.word in lists.ADJECTIVES
            or _is_a_participle(first.word)
            or (first.inflected and self._is_plain(first.word) and words[1] not in lists.DETERMINERS)
            or words[1] in ("is", "'s", "have")
            or words[1] in lists.PAST
            or (self._is_plain(first.word) and words[1].endswith("ed") and len(words) > 2)
            or (self._is_plain(first.word) and tokens[1].inflected and len(words) > 2)
            or bool(_OPENER.match(_said(tokens)))
        )

    def _is_an_opening(self, tokens: Sequence[Token], end: str) -> bool:
        """Before the rule there may also be a title, a cheer or a question that expects no answer."""
        if end == "?" and re.fullmatch(lists.GRUMBLES, _said(tokens)):
            return True
        if end == "?":
            feeling = len(tokens) <= 2 and tokens[0].word in lists.ADJECTIVES
            return (feeling or bool(_RHETORICAL.match(_said(tokens)))) and self._is_harmless(tokens)
        if self._is_a_statement(tokens):
            is_a_lead_in = tokens[0].word in lists.PREPOSITIONS  # "At the end of the day: ..."
            return end in "!.…" or (not is_a_lead_in and (len(tokens) > 2 or tokens[0].word == "you"))
        if not self._is_harmless(tokens) or _SUBJECT.match(_said(tokens)):
            return False
        words = {token.word for token in tokens}
        is_a_title = len(tokens) <= _MOST_IN_A_TITLE and not words & (lists.DETERMINERS | {"you", "it", "yourself"})
        is_an_order = self._is_a_doing(tokens) and len(tokens) > 2 and tokens[0].word not in lists.PERFORMANCES
        # With a full stop, one word may be a keyword, and "Sing loudly." is an order.
        is_a_name = len(tokens) > 1 and not words & lists.PREPOSITIONS and not tokens[-1].word.endswith("ly")
        is_a_name &= tokens[-1].word in lists.HARMLESS or len(words - {","}) == 1  # "Clomp, clomp."
        return (is_a_title and (end in ("!", "-") or (end == "." and is_a_name))) or is_an_order

    def tellings(self, tokens: Sequence[Token], end: str, opening: bool) -> Iterator[Telling]:
        """The ways to take a story out of a sentence, the least first. `opening` says that no rule has come yet."""
        yield from self._with_scenery(tokens)
        yield from self._with_a_reason(tokens)
        for place, token in enumerate(tokens[:_MOST_WORDS] if opening else ()):
            if token.word in _JOINS and 0 < place < len(tokens) - 1:
                yield from self._after_a_story(tokens, place)
        if opening and self._is_an_opening(tokens[:-1] if tokens[-1].word == "?" else tokens, end):
            yield Telling((), [tokens])
        if not opening and self._is_a_send_off(tokens, end):
            yield Telling((), [tokens])

    def _is_a_send_off(self, tokens: Sequence[Token], end: str) -> bool:
        """After a rule, a sentence is likelier to qualify it: "It is slippery", "With a twist", "Flying!"."""
        first = tokens[0].word
        if not _POINTERS.isdisjoint(token.word for token in tokens) or first in lists.PREPOSITIONS or end not in "!.…":
            return False
        if end != "!" and _SUBJECT.match(_said(tokens)):
            return False  # "You fall asleep." may be what comes of the rule
        if len(tokens) == 1 or (len(tokens) == 2 and tokens[1].word in lists.OCCASIONS):
            return end == "!" and self._is_harmless(tokens) and not first.endswith(("ly", "ing", "ed"))
        return self._is_a_statement(tokens) or (first == "enjoy" and self._is_a_doing(tokens))

    def _after_a_story(self, tokens: Sequence[Token], place: int) -> Iterator[Telling]:
        """The word at `place` joins a story to the rule."""
        join, rest = tokens[place].word, tokens[place + 1 :]
        story = tokens[: place - (tokens[place - 1].word == ",")]
        if join == "and":
            yield from self._with_one_subject(story, rest)
        if not story or not self._is_an_opening(story, join):
            return
        if join == "and" and not self._is_a_doing(story):
            if rest[0].inflected and _said(rest[1:2]) == "you" and not _SUBJECT.match(_said(story)):
                rest = [replace(story[0], word=SCENERY), *rest]  # "A monkey grabs you and throws you back 3"
            elif rest[0].word not in ("you", "your", "everyone", "all"):
                return  # in "The dogs bark and go back 2", it is the dogs that go
        told = [*story, tokens[place]] if join == "?" else story
        yield Telling(rest, [told])
        yield from (Telling(one.rule, [told, *one.stories]) for one in self._with_scenery(rest))

    def _with_one_subject(self, before: Sequence[Token], rest: Sequence[Token]) -> Iterator[Telling]:
        """ "The leader trips on a root and goes back 2" """
        for length in range(1, len(before) if _CONDITIONS.isdisjoint(_said(before).split()) else 0):
            if before[length - 1].word in _ENDS_A_SUBJECT and self._is_a_doing(_as_yours(before[length:])):
                yield Telling([*before[:length], *rest], [before[length:]])

    def _with_a_reason(self, tokens: Sequence[Token]) -> Iterator[Telling]:
        """As in "Miss a turn while you dry off". After a price, "to ..." would be what it buys."""
        for place, token in enumerate(tokens):
            start = place + (2 if _said(tokens[place : place + 2]) == "while you" else 1)
            is_a_purpose = token.word == "to" and _PRICES.isdisjoint(_said(tokens[:place]).split())
            if (start == place + 2 or is_a_purpose) and self._is_an_errand(tokens[start:]):
                yield Telling(tokens[:place], [tokens[place:]])

    def _is_an_errand(self, tokens: Sequence[Token]) -> bool:
        return self._is_harmless(tokens) and tokens[0].word in lists.ERRANDS and _said(tokens[:2]) != "get a"

    def _with_scenery(self, tokens: Sequence[Token]) -> Iterator[Telling]:
        """A thing that the game does not have becomes one word, which only some of its phrases take."""
        for start, token in enumerate(tokens):
            if token.word not in lists.DETERMINERS:
                continue
            for end in range(start + 2, min(start + _MOST_IN_A_THING, len(tokens)) + 1):
                thing = tokens[start:end]
                inside = {one.word for one in thing[1:]}
                if inside & (_FUNCTION_WORDS - {"of"}):
                    break
                if self._is_plain(thing[-1].word) and self._is_harmless(thing):
                    word = Token(SCENERY, token.start, thing[-1].end)
                    yield Telling([*tokens[:start], word, *tokens[end:]], [thing])
