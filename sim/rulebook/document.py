"""A rules file as Markdown: its title, its keys, and under each heading its paragraphs and nested lists."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..engine.language.tokens import MAX_NUMBER
from ..engine.schema.errors import InputError, Problem
from ..engine.schema.params import Param, key_of

_HEADING = re.compile(r"\s{0,3}(#{1,6})\s*(.*?)[\s#:]*$")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_IDLE = re.compile(r"\s*(>.*|[-*_=\s]*)$")  # a remark, a rule across the page, or nothing
_EMPHASIS = re.compile(r"\*\*|__|`|\\$")
_KEY = re.compile(r"\{\s*([^{}=]*?)\s*=\s*([^{}]*?)\s*\}")
_ENDS_A_SENTENCE = re.compile(r"[.!:][\s*)\"”]*$")
_DEEPEST = 8


@dataclass
class Line:
    """A sentence or a few. If it ends in a colon, its `block` is the list below it."""

    text: str
    start: int  # in the file
    indent: int = -1  # of its bullet
    block: list["Line"] = field(default_factory=list)


@dataclass
class Section:
    name: str
    start: int
    level: int
    lines: list[Line] = field(default_factory=list)


class Document:
    def __init__(self, text: str, file: str) -> None:
        self.text = text = "\n".join(text.splitlines())
        self.file = file
        self.title = ""
        self.keys: dict[str, Param] = {}  # by their names in braces
        self.sections = [Section("", 0, 2)]  # the first has what stands before any heading
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open: list[Line] = []  # the last line, after each line whose list it is in
        self._wraps = False
        for start, line in zip(self._line_starts, text.split("\n"), strict=True):
            self._add(_EMPHASIS.sub(lambda mark: " " * len(mark.group()), line), start)

    def line_of(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def problem(self, position: int, message: str, key: str | None = None) -> Problem:
        line = self.line_of(position)
        return Problem(f"{self.file}, line {line}: {message}", key, file=self.file, line=line)

    def source(self, line: int) -> str:
        return self.text[self._line_starts[line - 1] :].partition("\n")[0].strip()

    def _add(self, text: str, start: int) -> None:
        if _IDLE.match(text):
            self._wraps = False
        elif heading := _HEADING.match(text):
            self._open, self._wraps = [], False
            if len(heading[1]) == 1 and not self.title and len(self.sections) == 1:
                self.title = heading[2]
            else:
                self.sections.append(Section(heading[2], start, len(heading[1])))
        else:
            self._add_words(_KEY.sub(lambda found: self._declare(found, start), text), start)

    def _add_words(self, text: str, start: int) -> None:
        bullet = _BULLET.match(text)
        if self._wraps and not bullet:
            last = self._open[-1]
            last.text = last.text.ljust(start - last.start) + text
        else:
            skipped = bullet.end() if bullet else 0
            spaces = text[: len(text) - len(text.lstrip())]
            line = Line(text[skipped:], start + skipped, len(spaces.expandtabs(4)) if bullet else -1)
            if not bullet and spaces and self._open:  # a further sentence of a list's item
                line.indent = self._open[-1].indent
            self._nest(line)
        self._wraps = not _ENDS_A_SENTENCE.search(text)

    def _nest(self, line: Line) -> None:
        while self._open and (self._open[-1].indent >= line.indent or not self._open[-1].text.rstrip().endswith(":")):
            if 0 <= self._open[-1].indent < line.indent:
                message = "This is indented under a line that does not end in a colon."
                raise InputError(self.problem(line.start, message))
            self._open.pop()
        (self._open[-1].block if self._open else self.sections[-1].lines).append(line)
        self._open.append(line)
        if len(self._open) > _DEEPEST:
            raise InputError(self.problem(line.start, f"This is nested more than {_DEEPEST} levels deep."))

    def _declare(self, found: re.Match[str], start: int) -> str:
        """Note a key's default, and leave its name in its place."""
        name, value = key_of(found[1]), found[2]
        if not re.fullmatch(r"\w+", name) or not re.fullmatch(r"[0-9]{1,5}", value) or int(value) > MAX_NUMBER:
            message = f"{found.group()} must be a name and a whole number up to {MAX_NUMBER:,}, as in {{hand = 5}}."
            raise InputError(self.problem(start, message))
        meaning = _KEY.sub(r"{\1}", self.source(self.line_of(start)).lstrip("-*+ "))
        key = self.keys.setdefault(name, Param(int(value), meaning.rstrip(".:"), 0, MAX_NUMBER, key=f"rules.{name}"))
        if key.default != int(value):
            message = f"{{{name}}} is {key.default} above, and {value} here. Give its number once."
            raise InputError(self.problem(start, message))
        return f"{{{name}}}".ljust(len(found.group()))


def all_lines(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from all_lines(line.block)
