"""Whether a sheet says what its cards do in columns or in words, and which of its columns its texts bring in."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....sim.engine.schema.params import key_of, show
from .cells import text_of, word_of
from .grid import Tab
from .headers import Header, Matcher, column_key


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
        cells = _under(tab, header, index).values()
        if title and header.headers[index] == wanted and 2 * sum(len(cell.split()) > 2 for cell in cells) > len(cells):
            yield f"If {show(title)} says in words what each does, set {column_key(spec, 'text')} = {show(title)}."
