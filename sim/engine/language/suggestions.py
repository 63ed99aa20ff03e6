"""The nearest sentences to a refused one that would be understood."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from .tokens import NUMBER, Token

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

_MOST, _MOST_MENDED, _MOST_TRIED = 3, 2, 12
_ALIKE = 0.3
_CONDITIONS = ("if", "unless", "when", "whenever", "while", "until")  # what follows one of these is no flavour
_JOINS = (",", "and", ":", "-", "(", "?", "so")


def nearest(
    vocabulary: "Vocabulary", text: str, tokens: Sequence[Token], misfit: Token, is_understood: Callable[[str], bool]
) -> tuple[str, ...]:
    sentence = text[tokens[0].start : tokens[-1].end]
    tried = islice(dict.fromkeys(_mendings(vocabulary, text, tokens, misfit)), _MOST_TRIED)
    mended = [one + "." for one in islice(filter(is_understood, tried), _MOST_MENDED)]
    words = [token.word for token in tokens]
    if not mended and NUMBER not in words and not vocabulary.grammar.words.issuperset(words):
        mended = [f"*{sentence}{text[tokens[-1].end :][:1].strip()}*"]
    likeness = _likeness(sentence[:200], vocabulary.examples)
    ranked = sorted(likeness, key=lambda example: -likeness[example])
    # One that has little in common with it would only mislead, unless there is nothing else to offer.
    alike = [example for example in ranked[:_MOST_TRIED] if likeness[example] >= _ALIKE]
    numbers = [token.value for token in tokens if token.word == NUMBER and isinstance(token.value, int)]
    alike = [_with_number(example, numbers[0]) for example in alike] if numbers else alike
    alike = list(islice(filter(is_understood, alike), _MOST)) or ([] if mended else ranked[:1])
    return tuple(dict.fromkeys([*mended, *alike]))[:_MOST]


def _with_number(example: str, number: int) -> str:
    """The designer's own, since a click on it must not change what a card is worth."""
    if number == 1:
        return re.sub(r"\d+ (\w+?)s\b|\d+", lambda found: f"1 {found[1]}" if found[1] else "1", example, count=1)
    return re.sub(r"\d+", str(number), example, count=1)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W\d_]{4,}", text.lower())}


def _likeness(sentence: str, examples: Sequence[str]) -> dict[str, float]:
    """From 0 to 1, by the words that they share. The fewer examples have a word, the more it counts."""
    stems = {example: _stems(example) for example in examples}
    times = Counter(stem for its in stems.values() for stem in its)
    own = _stems(sentence) & times.keys()

    def weight(words: set[str]) -> float:
        return sum(math.log(1 + len(stems) / times[word]) ** 2 for word in sorted(words))

    return {example: weight(own & its) / (math.sqrt(weight(own) * weight(its)) or 1) for example, its in stems.items()}


def _mendings(vocabulary: "Vocabulary", text: str, tokens: Sequence[Token], misfit: Token) -> Iterator[str]:
    """The sentence with a word spelt otherwise, with its end or its start as flavour."""
    start, end, index = tokens[0].start, tokens[-1].end, [token.start for token in tokens].index(misfit.start)
    before, after = text[start : misfit.start], text[misfit.end : end]
    if misfit.word not in vocabulary.grammar.words:
        for word in difflib.get_close_matches(misfit.word[:40], sorted(vocabulary.grammar.words), n=3, cutoff=0.75):
            yield before + (word + "s" if misfit.inflected else word) + after
    # Flavour is cut off only where a clause ends, lest the advice hide a part of the rule.
    for place in range(index, 0, -1):
        if tokens[place].word in _JOINS or (place == index and misfit.word not in vocabulary.grammar.words):
            yield f"{text[start : tokens[place - 1].end]} *{text[tokens[place].start : end]}*"
    for place in range(index, len(tokens) - 1) if tokens[0].word not in _CONDITIONS else ():
        if tokens[place].word in _JOINS:
            yield f"*{text[start : tokens[place].end]}* {text[tokens[place + 1].start : end]}"
