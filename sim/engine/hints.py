"""Numba's compile errors, as the author's file and line with a plain hint."""

import linecache
import re
from pathlib import Path

from .errors import did_you_mean

_PLACE = re.compile(r'File "([^"]+)", line (\d+)|(?:at|location:) (\S.*?\.py) \((\d+)\)')
_SUBSET = "Rules can use numbers, tuples, lists, the state's arrays, math, and functions of your own."
_HINTS = {
    r"NameError: name '(\w+)' is not defined": "{} is not defined. Is it misspelt, or not imported?",
    r"Untyped global name '(\w+)'.*<class 'dict'>": "{} is a dict, which rules cannot read. Use a list or a tuple.",
    r"Untyped global name '(\w+)'": "{} is not something that rules can use. " + _SUBSET,
    r"Cannot unify (\S+) and (\S+) for '(\w+)": "{2} is sometimes {0} and sometimes {1}. Keep it to one kind of value.",
    r"Can't unify return type": "This function must return the same kind of value on every path.",
    r"(?:missing a required argument|too many positional arguments|got an unexpected keyword)[^\n]*": (
        "A function is called with the wrong arguments."
    ),
    r"(?:etitem)>\) found for signature:\s+>>> \w*[gs]etitem\(array\([^\n]*float": (
        "An index must be a whole number. Divide with // rather than /, or use int()."
    ),
    r">>> \w*[gs]etitem\((?:int|float|bool)": (
        "This is a single number, and cannot be indexed. Declare it with array(...)."
    ),
    r">>> \w*setitem\(readonly": "A global list cannot be changed. Keep what changes in the state.",
    r"Cannot (?:resolve setattr|cast) [^\n]*?(unicode_type|Literal\[str\]|none|None)": (
        "Fields and actions hold numbers, not text or None. Number the things that you need."
    ),
    r"STORE_GLOBAL": "Rules cannot change a global. Keep what changes in the state.",
    r"(?:closure|generator|yield)": "Generator expressions are not supported. Use a for loop or a list.",
    r"cannot type infer runaway recursion": "A recursive function needs a path that returns without recursing.",
}


def _place(text: str) -> tuple[str, int] | None:
    """The first line named that is not in a library or the engine."""
    for match in _PLACE.finditer(text):
        path = Path(match[1] or match[3]).resolve()
        if path.is_file() and path.parent != Path(__file__).resolve().parent and "numba" not in path.parts:
            return str(path), int(match[2] or match[4])
    return None


def _hint(text: str) -> str:
    field = re.search(
        r"(?:Unknown attribute|Field|[fF]ield named|Cannot resolve setattr: \(Record\(.*\)\)\.) ?'?(\w+)",
        text,
    )
    if field:
        known = set(re.findall(r"[(,]([a-z]\w*)\[type=", text))
        if field[1] not in known:
            return f"There is no field or method named {field[1]}.{did_you_mean(field[1], known)}"
    for pattern, hint in _HINTS.items():
        if match := re.search(pattern, text):
            return hint.format(*match.groups())
    said = [line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    return f"{_SUBSET} Numba says: {re.sub(r'Record[(].*[)]', 'a record', said[0])[:300]}"


def explain_compile_error(error: Exception) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = _place(text)
    if place is None:
        return (
            f"The game does not compile. {_hint(text)}\n"
            "Check that each function takes the arguments that the game interface gives it, "
            "and that each bot returns a whole number on every path."
        )
    return f"{place[0]}, line {place[1]} does not compile. {_hint(text)}\n  {linecache.getline(*place).strip()}"
