"""The nearest sentences to a refused one that would be understood."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from .tokens import NUMBER, Token

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

_MOST, _MOST_MENDED, _MOST_TRIED = 3, 2, 12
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

    def likeness(example: str) -> float:
        return difflib.SequenceMatcher(None, sentence.lower()[:200], example.lower()).ratio() + sum(
            len(word) > 3 and word in example.lower() for word in words
        )

    return tuple(dict.fromkeys([*mended, *sorted(vocabulary.examples, key=likeness, reverse=True)]))[:_MOST]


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
