"""Cut a text into sentences, words and flavour."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from .flavour import CLOSING_CRY, OPENING_CRY, is_a_picture
from .tree import Refusal

# The words of the grammar that stand for any number, die and column.
NUMBER, DIE, COLUMN = "#number", "#die", "#column"
SCENERY = "#scenery"  # a thing that is only in the story, as "the escalator" is
MAX_NUMBER = 10_000

_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_NUMBERS = {word: value for value, word in enumerate(_NUMBER_WORDS.split())}
_SPELT_OUT = {
    "cannot": "can not",
    "can't": "can not",
    "cant": "can not",
    "don't": "do not",
    "dont": "do not",
    "doesn't": "does not",
    "doesnt": "does not",
    "didn't": "did not",
    "isn't": "is not",
    "aren't": "are not",
    "haven't": "have not",
    "hasn't": "has not",
    "won't": "will not",
    "it's": "it is",
    "that's": "that is",
    "there's": "there is",
    "who's": "who is",
    "whoever's": "whoever is",
    "everything's": "everything is",
    "what's": "what is",
    "he's": "he is",
    "she's": "she is",
    "nobody's": "nobody is",
    "here's": "here is",
    "wont": "will not",
    "couldn't": "could not",
    "mustn't": "must not",
    "gonna": "going to",
    "[": "(",
    "]": ")",
    "→": ":",
    "&": "and",
    "×": "times",
    "–": "-",
    "—": "-",
}
_ENDINGS = {"'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_INFLECTED = {"is": "is", "has": "have", "does": "do", "goes": "go", "was": "was"}
_SAME = {
    "an": "a",
    "are": "is",
    "were": "was",
    "colour": "color",
    "coloured": "colored",
    "neighbour": "neighbor",
    "neighbouring": "neighboring",
    "everybody": "everyone",
    "anybody": "anyone",
    "somebody": "someone",
    "furthest": "farthest",
    "thru": "through",
    "till": "until",
    "til": "until",
    "fwd": "forward",
    "favourite": "favorite",
    "1st": "first",
}
_NOT_PLURAL = {"as", "its", "yours", "theirs", "'s", "yes", "themselves", "always"}
_PIECE = re.compile(
    r"""(?P<flavour>\*[^*]*\*)
      | (?P<bullet>[.;]?\s*(?:•|\n\s*-(?=\s)))
      | (?P<stop>[.!…]+(?!\d)|\n|(?<=\s)[:;]-?[()DP](?=\s+[A-Z]|\s*$))
      | (?P<column>\{[^{}]*\})
      | (?P<die>[dD][0-9]+(?!\w))
      | (?P<number>(?:(?<![\w)])[-−])?[0-9]+(?![.,]?\w))
      | (?P<word>\w+(?:[.,][0-9]+)*(?:['’]\w*)?)
      | (?P<hyphen>(?<=[^\W\d])-(?=\w))
      | (?P<unseen>[\u200b-\u200d\u2060\ufe0f\ufeff\U0001f3fb-\U0001f3ff])
      | (?P<mark>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    word: str  # as the grammar has it
    start: int
    end: int
    inflected: bool = False  # it had a plural or third-person -s
    value: int | str | None = None


@dataclass
class Passage:
    sentences: list[list[Token]] = field(default_factory=list)
    flavour: list[str] = field(default_factory=list)


@lru_cache(maxsize=4096)
def stem(word: str) -> tuple[str, bool]:
    """A word without its -s, and whether it had one."""
    if word in _INFLECTED:
        return _INFLECTED[word], True
    bare = word
    if word.endswith("ies") and len(word) > 4:
        bare = word[:-3] + "y"
    elif word.endswith(("sses", "shes", "ches", "xes")):
        bare = word[:-2]
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in _NOT_PLURAL and len(word) > 2:
        bare = word[:-1]
    return _SAME.get(bare, bare), bare != word


def spelt_out(written: str) -> list[str]:
    word = unicodedata.normalize("NFKC", written).lower().replace("’", "'")
    if word in _SPELT_OUT:
        return _SPELT_OUT[word].split()
    if word.endswith("s'"):
        return [word[:-1], "'s"]
    for ending, meaning in _ENDINGS.items():
        if word.endswith(ending) and word != ending:
            return [word.removesuffix(ending), meaning]
    return [word]


def _tokens(piece: re.Match[str], holes: Mapping[str, str]) -> Iterator[Token]:
    written, token = piece.group(), Token(piece.group(), piece.start(), piece.end())
    if written in holes:
        yield replace(token, word=f"#{holes[written]}", value=written.strip("{}"))
    elif piece.lastgroup == "column":
        yield replace(token, word=COLUMN, value=written[1:-1].strip())
    elif piece.lastgroup in ("die", "number"):
        value = int(written.lstrip("dD").replace("−", "-"))
        yield replace(token, word=DIE if piece.lastgroup == "die" else NUMBER, value=value)
    elif piece.lastgroup == "bullet":
        yield replace(token, word=";")
    elif written.lower() in _NUMBERS:
        # "One" is also a word of its own, as in "choose one".
        yield replace(token, word="one" if written.lower() == "one" else NUMBER, value=_NUMBERS[written.lower()])
    else:
        for word in spelt_out(written):
            bare, inflected = stem(word)
            yield replace(token, word=bare, inflected=inflected)


def numbers_in(text: str) -> list[Token]:
    """What looks like a number, in a text that may not be understood."""
    tokens = (token for piece in _PIECE.finditer(text) for token in _tokens(piece, {}))
    return [token for token in tokens if token.word in (NUMBER, "one")]


def _cry_at(text: str, start: int, opening: bool, own: Collection[str]) -> re.Match[str] | None:
    cry = (OPENING_CRY if opening else CLOSING_CRY).match(text, start)
    return cry if cry and not any(stem(word)[0] in own for word in re.findall(r"\w+", cry.group().lower())) else None


def cut(
    text: str, holes: Mapping[str, str], own: Collection[str] = (), emoji: Mapping[str, str] | None = None
) -> Passage:
    """`holes` gives the type of each slot that the text may hold, as a definition does.

    A designer's `own` words are never cries. `emoji` gives the word for each that has one, and makes pictures flavour.
    """
    passage, depth, resume = Passage(), 0, 0
    sentence: list[Token] = []
    trailing: Token | None = None  # flavour after the start of this sentence
    for piece in _PIECE.finditer(text):
        kind, here = piece.lastgroup, Token(piece.group(), piece.start(), piece.end())
        if piece.start() < resume or kind in ("hyphen", "unseen"):
            continue
        last = sentence[-1].word if sentence else ""
        if not depth and last in ("?", ":") and (cry := _cry_at(text, piece.start(), True, own)):
            passage.flavour.append(cry.group().strip(" -–—"))
            resume = cry.end()
        elif not depth and (cry := _cry_at(text, piece.start(), not sentence, own)):
            passage.flavour.append(cry.group().strip(" -–—") if not sentence else cry.group().strip(" ,-–—"))
            resume, trailing = cry.end(), here if sentence else None
        elif emoji and sentence and not trailing and piece.group() in emoji:
            sentence += [replace(here, word=emoji[piece.group()])] * (last != emoji[piece.group()])
        elif emoji is not None and last not in (NUMBER, "one") and is_a_picture(piece.group()):
            passage.flavour.append(piece.group())
            trailing = here if sentence else None
        elif kind == "flavour":
            if piece.group().strip("* "):
                passage.flavour.append(piece.group().strip("* "))
            trailing = here if sentence else None
        elif piece.group() == "*":
            raise Refusal(here, "This asterisk has no partner. Flavour goes between two.")
        elif kind == "stop" and depth:
            if not text[piece.end() :].lstrip().startswith((")", "]")):
                sentence.append(replace(here, word=";"))
        elif kind == "stop":
            if sentence and not (piece.group() == "\n" and sentence[-1].word in (",", ":", "-", ";")):
                passage.sentences.append(sentence)
                sentence, trailing = [], None
        elif trailing:
            raise Refusal(trailing, "Flavour can open or close a sentence, but cannot stand in the middle of one.")
        elif not (kind == "bullet" and (not sentence or sentence[-1].word in (":", "-"))):
            sentence += _tokens(piece, holes)
            depth = max(0, depth + {"(": 1, ")": -1}.get(sentence[-1].word, 0))
            if sentence[-1].word == ")" and not depth and text[: piece.start()].rstrip().endswith((".", "!")):
                passage.sentences.append(sentence)
                sentence = []
    if sentence:
        passage.sentences.append(sentence)
    return passage
