"""One cell, as a spreadsheet or a person spells it, turned into the value that its column wants."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ....sim.engine.schema.errors import InputError, did_you_mean
from ....sim.engine.schema.params import Param, Value, key_of, show
from .grid import UnsavedFormula

_YES = {"yes", "y", "x", "true", "t", "1", "on", "✓", "✔", "☑", "✅", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"no", "n", "false", "f", "0", "off", "☐", "falsch", "faux", "falso", "nein", "non"}
_DASHES = {"-", "–", "—"}
_NOTHING = _DASHES | {"n/a"}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)"
)
_DATE = re.compile(rf"\d+[-/. ]+{_MONTH}\b.*|{_MONTH}[-/. ]+\d+.*|\d+[-/]\d+[-/]\d+.*|\d\d?\.\d\d?\.\d*", re.I)
_ACCOUNTANTS_MINUS = re.compile(r"^\((.*)\)$|^([\d.,]+)-$")
_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!|CALC!)|Err:\d{3}")
# Our own exports mark text that a spreadsheet would otherwise run as a formula.
_GUARDED = re.compile(r"'(?='*[=+\-@])")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1.250 is a fraction in London, and over a thousand in Berlin
_LONGEST_NUMBER = 100
_NOISE = 1e-9  # a formula's result is off by less than this, which no spreadsheet shows


class BadCell(Exception):
    """What a cell holds in place of a value, and what to do about it."""

    def __init__(self, found: str, advice: str = "") -> None:
        super().__init__(found, advice)
        self.found, self.advice = found, advice


def text_of(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return _tidied(str(cell))


@lru_cache(maxsize=8192)
def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def lines_of(cell: object) -> str:
    """A card's text, in which a line break may end a sentence."""
    text = "\n".join(filter(None, map(text_of, str(cell).splitlines())))
    return text[1:] if _GUARDED.match(text) else text


def word_of(cell: object) -> str:
    """A header or a choice, whatever its case, spacing or punctuation."""
    return _as_a_word(text_of(cell))


@lru_cache(maxsize=8192)
def _as_a_word(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower()).replace("colour", "color")


def decimal_mark(numbers: Iterable[object]) -> str:
    """The decimal point or comma, if some of these cells show beyond doubt which it is and none disagrees."""
    texts = [text_of(cell) for cell in numbers if isinstance(cell, str)]
    fractions = [re.fullmatch(r"[+-]?\d*([.,])\d+", text) for text in texts if not _EITHER.fullmatch(text)]
    marks = {fraction[1] for fraction in fractions if fraction}
    return marks.pop() if len(marks) == 1 else ""


def read_cell(cell: object, column: Param, mark: str = "") -> Value:
    """`mark` is the sheet's decimal point or comma, where that is known."""
    text = text_of(cell)
    _refuse_accidents(cell, text, column)
    means_blank = text.lower() in _NOTHING and text not in column.choices
    if not text or (means_blank and not column.required):
        if column.required:
            why = "Some card tools read a blank as 0 and others as 1." if column.key == "count" else ""
            raise BadCell("blank", why)
        return False if means_blank and column.kind is bool else column.default
    text = text[1:] if _GUARDED.match(text) else text
    if column.kind is str:
        return text
    if column.kind is bool:
        return not means_blank and _flag(text, column)
    value: object = _choice(text, column) or text
    if column.takes_numbers and value not in column.choices:
        value = _without_noise(cell if isinstance(cell, int | float) else _number(text, column, mark), column)
    try:
        return column.validate(value, "")
    except InputError:
        if text in _DASHES and column.takes_numbers:
            raise BadCell(show(text), "If a dash means 0, type 0, in a format other than Accounting.") from None
        raise BadCell(show(value), did_you_mean(text, column.choices).strip()) from None


def doubt_about(cell: object, column: Param, value: Value) -> str:
    """How a cell was read, if its designer may well mean something else."""
    text = text_of(cell)
    if not column.takes_numbers or text in column.choices:
        return ""
    if has_footnote(text):
        return f"a footnote in {column.key} was played as part of the number. Type the number alone, and play again"
    if text in _DASHES and value != 0:
        default = "a blank" if value is None else f"its default, {show(value)}"
        return f"a dash in {column.key} is read as {default}. If it means 0, type 0, in a format other than Accounting"
    if isinstance(value, int | float) and value < 0 and _ACCOUNTANTS_MINUS.match(text):
        return f"a number such as (2) or 2- in {column.key} is read as negative. If it is not, type it plainly"
    return ""


def is_error(cell: object) -> bool:
    return isinstance(cell, UnsavedFormula) or bool(_ERROR.fullmatch(text_of(cell)))


def _refuse_accidents(cell: object, text: str, column: Param) -> None:
    if isinstance(cell, UnsavedFormula):
        advice = "Open the file in a spreadsheet, recalculate it and save it."
        raise BadCell(f"the formula {cell}, with no saved value", advice)
    if _ERROR.fullmatch(text):
        raise BadCell(f"the spreadsheet error {text}", "Mend its formula.")
    dated = isinstance(cell, datetime.date | datetime.time | datetime.timedelta)
    if dated or (column.takes_numbers and _DATE.fullmatch(text[:_LONGEST_NUMBER])):
        advice = "Spreadsheets turn some entries into dates: format the cell and type it again."
        raise BadCell(f"{text.removesuffix(' 00:00:00')}, which looks like a date", advice)


def _without_noise(value: float | str, column: Param) -> float | str:
    """A formula may give 7.000000000000001 for a whole number, or for the end of a range."""
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    low, high = column.bounds
    meant = round(value) if column.kind is int else min(max(value, low), high)
    return meant if abs(value - meant) < _NOISE else value


def _flag(text: str, column: Param) -> bool:
    flag = re.sub(r"[.,]0+$|\ufe0f", "", unicodedata.normalize("NFKC", text).lower())
    if flag not in _YES | _NO | {column.key}:
        raise BadCell(show(text))
    return flag not in _NO


def _choice(text: str, column: Param) -> str | None:
    """Punctuation is overlooked only in words, and only where it does not tell two choices apart."""
    found = [choice for choice in column.choices if key_of(choice) == key_of(text)]
    if not found and text[0].isalpha() and text[-1] not in "+-":
        found = [choice for choice in column.choices if word_of(choice) == word_of(text)]
    return found[0] if len(found) == 1 else None


def _plain(text: str) -> str:
    """A number without its currency, its spaces and apostrophes between thousands, or an accountant's minus."""
    digits = re.sub(r"[\s'’$€£¥]", "", unicodedata.normalize("NFKC", text))
    digits = re.sub(r'^="(.*)"$', r"\1", re.sub("[−–—]", "-", digits))
    return _ACCOUNTANTS_MINUS.sub(lambda match: f"-{match[1] or match[2]}", digits)


def has_footnote(text: str) -> bool:
    """A raised or lowered sign, or a circled digit beside another. Made plain, it would pass for part of a number."""
    forms = [unicodedata.decomposition(character).partition(" ")[0] for character in text]
    return "<super>" in forms or "<sub>" in forms or ("<circle>" in forms and len(text) > 1)


def _number(text: str, column: Param, mark: str) -> float | str:
    """The text itself, if it is no number."""
    two_numbers = re.search(r"\d\s+(?!\d{3}\b)\d", text)
    if two_numbers or len(text) > _LONGEST_NUMBER:
        return text
    digits = _plain(text)
    if has_footnote(text) and re.search(r"\d", digits):
        raise BadCell(show(text), "A footnote or a power is not read: type the number alone.")
    if either := _EITHER.fullmatch(digits):
        whole, fraction = int(digits.replace(either[1], "")), float(digits.replace(",", "."))
        low, high = column.bounds
        if mark:
            return fraction if either[1] == mark else whole
        if not low <= whole <= high:
            return fraction
        raise BadCell(f"{text}, which could mean {whole} or {fraction:g}", f"Write {whole} or {text}0.")
    if re.fullmatch(r"[+-]?\d{1,3}((,\d{3})+\.\d+|(\.\d{3})+,\d+)", digits):
        digits = re.sub(r"[.,](?=.*[.,])", "", digits)
    elif re.fullmatch(r"[+-]?\d{1,3}((,\d{3}){2,}|(\.\d{3}){2,})", digits):
        digits = re.sub(r"[.,]", "", digits)
    match = re.fullmatch(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+))([eE][+-]?\d+|%|)", digits)
    return float(match[1].replace(",", ".") + match[2].replace("%", "e-2")) if match else text
