"""Whether a sheet says what its cards do in columns or in words, and which of its columns its texts bring in."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ....sim.engine.schema.errors import InputError, Problem, did_you_mean
from ....sim.engine.schema.params import key_of, show
from .cells import text_of, word_of
from .grid import Tab
from .headers import Header, Matcher, column_key, places

_ALWAYS_NUMBERS = re.compile(r"cost|start|points|count(?![a-z]).*")
_ALWAYS_WORDS = ("kind", "type")
_NUMBER = re.compile(r"[-+−–($€£]*\d[\d.,]*\W*")


def _under(tab: Tab, header: Header, index: int) -> dict[int, str]:
    """The filled cells of a column, by row."""
    rows = {number: row for number, row in tab.cells.items() if number > header.row and index < len(row)}
    return {number: text for number, row in rows.items() if (text := text_of(row[index]))}


def _filled(tab: Tab, header: Header, column: str) -> dict[int, str]:
    return _under(tab, header, header.headers.index(column)) if column in header.headers else {}


def has_cards_in_words(tab: Tab, matcher: Matcher) -> bool:
    """Whether there are texts and no column of effects, or some row has a text and no effect."""
    header, effect = Header("", tab.cells, matcher), matcher.spec.effect
    if effect not in header.headers:
        return "text" in header.headers
    return bool(_filled(tab, header, "text").keys() - _filled(tab, header, effect).keys())


def fitted_to_its_texts(tab: Tab, matcher: Matcher) -> Matcher:
    """A text may name any column, as {steps}. And with no effect column, one called Color is the designer's own."""
    spec, header = matcher.spec, Header("", tab.cells, matcher)
    named = {key_of(name) for name in re.findall(r"\{([^{}]+)\}", " ".join(_filled(tab, header, "text").values()))}
    chosen = {key_of(title): title for title in header.ignored if key_of(title) in named - matcher.columns.keys()}
    spec = replace(spec, own=tuple(chosen))
    if spec.effect not in header.headers:
        chosen |= {column: "" for column in spec.replaced if column not in named}
    return Matcher(spec, {**chosen, **matcher.chosen}, matcher.stored)


def fitted_to_its_rules(tab: Tab, matcher: Matcher) -> Matcher:
    """With each column that the game's rules or a card's text mention, as whole numbers or as words."""
    spec, header = matcher.spec, Header("", tab.cells, matcher)
    texts = " ".join(_filled(tab, header, "text").values()).lower().replace("_", " ")

    def is_mentioned(title: str) -> bool:
        assert spec.text and spec.text.mentions
        words = re.escape(key_of(title).replace("_", " ").removesuffix("s"))
        return spec.text.mentions(title) or bool(words and re.search(rf"(?<!\w){words}s?(?!\w)", texts))

    chosen = dict(matcher.chosen)
    for column in (column for column in chosen if column not in matcher.columns):
        if chosen[column] and not is_mentioned(column.replace("_", " ")):
            key = column_key(spec, column)
            text = f"{key} is set, but neither the rules nor a card mention {show(column)}."
            raise InputError(Problem(text + did_you_mean(column, matcher.columns), key))
    for index, (title, given) in enumerate(zip(header.titles, header.headers, strict=True)):
        # "Count (3 players)" is a column of its own, where "Count (copies)" is the count.
        is_free = given is None or (given == "count" and given not in chosen and re.search(r"\d", title))
        # Sentences under another header are likely the cards' texts. Left unread, they are warned of.
        may_be_texts = "text" not in header.headers and _are_sentences(_under(tab, header, index).values())
        if title and is_free and not may_be_texts and key_of(title) not in matcher.columns and is_mentioned(title):
            chosen.setdefault(key_of(title), title)
    own = tuple(column for column, title in chosen.items() if title and column not in matcher.columns)

    def holds_words(column: str) -> bool:
        cells = [cell for at in places(chosen[column], header.titles) for cell in _under(tab, header, at).values()]
        cells = [cell for cell in cells if cell.strip("-–—")]
        mostly_words = 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) < len(cells)
        return column in _ALWAYS_WORDS or (mostly_words and not _ALWAYS_NUMBERS.fullmatch(column))

    return Matcher(replace(spec, own=own, own_words=tuple(filter(holds_words, own))), chosen, matcher.stored)


def _are_sentences(cells: Collection[str]) -> bool:
    return 2 * sum(len(cell.split()) > 2 for cell in cells) > len(cells)


def unplayed_titles(ignored: tuple[str, ...]) -> list[str]:
    """In a sheet that is played by its effects, the columns that would otherwise give its texts."""
    return [title for title in ignored if word_of(title) == "text"]


def likely_texts(tab: Tab, matcher: Matcher) -> Iterator[str]:
    """For a sheet that is refused: how to have a column of sentences played, if it has them in place of effects."""
    spec, header = matcher.spec, Header("", tab.cells, matcher)
    if "text" in header.headers:
        return
    wanted = spec.effect if spec.effect in header.headers else None
    for index, title in enumerate(header.titles):
        if title and header.headers[index] == wanted and _are_sentences(_under(tab, header, index).values()):
            yield f"If {show(title)} says in words what each does, set {column_key(spec, 'text')} = {show(title)}."
