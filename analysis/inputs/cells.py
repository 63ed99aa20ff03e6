"""One cell, as a spreadsheet or a person spells it, turned into the value that its column wants."""

import datetime
import re
import unicodedata

from ...sim.engine.errors import InputError
from ...sim.engine.params import Param, Value, show
from .workbooks import UnsavedFormula

_YES = {"yes", "y", "x", "true", "t", "1", "on", "✓", "✔", "☑", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"no", "n", "false", "f", "0", "off", "-", "☐", "falsch", "faux", "falso", "nein", "non"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+.*|\d+[-/]\d+([-/]\d+.*)?|\d\d?\.\d\d?\.\d*", re.I)
_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)")
# Our own exports mark text that a spreadsheet would otherwise run as a formula.
_GUARDED = re.compile(r"'(?='*[=+\-@])")


def text_of(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return unicodedata.normalize("NFC", " ".join(str(cell).translate(_INVISIBLE).split()))


def word_of(cell: object) -> str:
    """A header or a choice, whatever its case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", text_of(cell).lower()).replace("colour", "color")


def read_cell(cell: object, column: Param, where: str) -> Value:
    if isinstance(cell, UnsavedFormula):
        raise InputError(
            f"{where} is the formula {cell}, with no saved value. Open the file in a spreadsheet and save it."
        )
    text = text_of(cell)
    if _ERROR.fullmatch(text):
        raise InputError(f"{where} is the spreadsheet error {text}. Mend its formula.")
    dated = isinstance(cell, datetime.date | datetime.time | datetime.timedelta)
    if dated or (column.takes_numbers and _DATE.fullmatch(text)):
        raise InputError(
            f"{where} is {text.removesuffix(' 00:00:00')}, which looks like a date, but must be "
            f"{column.allowed}. Spreadsheets turn some entries into dates: format the cell and type it again."
        )
    if not text:
        if column.required:
            why = " Some card tools read a blank as 0 and others as 1." if column.key == "count" else ""
            raise InputError(f"{where} is blank, but must be {column.allowed}.{why}")
        return column.default
    if column.kind is str:
        return text[1:] if _GUARDED.match(text) else text
    return column.validate(_interpret(cell, text, column, where), where)


def _interpret(cell: object, text: str, column: Param, where: str) -> object:
    if column.kind is bool:
        flag = re.sub(r"[.,]0+$", "", text.lower())
        if flag not in _YES | _NO | {column.key}:
            raise InputError(f"{where} is {show(text)}, but must be yes or no.")
        return flag not in _NO
    for choice in column.choices:
        if word_of(choice) == word_of(text):
            return choice
    if not column.takes_numbers:
        return text
    return cell if isinstance(cell, int | float) else _number(text, where)


def _number(text: str, where: str) -> object:
    digits = re.sub(r"[\s'’$€£¥]", "", unicodedata.normalize("NFKC", text))
    digits = re.sub(r'^="(.*)"$', r"\1", re.sub("[−–—]", "-", digits))
    digits = re.sub(r"^\((.*)\)$|^([\d.,]+)-$", lambda match: f"-{match[1] or match[2]}", digits)
    if re.search(r"\d\s+(?!\d{3}\b)\d", text):
        return text  # two numbers, not thousands set apart
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", digits):
        whole, decimal = re.sub("[.,]", "", digits), float(digits.replace(",", "."))
        raise InputError(f"{where} is {text}, which could mean {whole} or {decimal:g}. Write it more plainly.")
    if re.fullmatch(r"[+-]?\d{1,3}(,\d{3})+\.\d+|[+-]?\d{1,3}(\.\d{3})+,\d+", digits):
        digits = re.sub(r"[.,](?=.*[.,])", "", digits)
    match = re.fullmatch(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?)(%?)", digits)
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else text
