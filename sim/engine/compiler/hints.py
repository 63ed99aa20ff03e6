"""Numba's compile errors, as the author's file and line with a plain hint."""

import re
import traceback
from collections.abc import Iterator
from pathlib import Path

from numba.core import ir, types

from ..schema.errors import Problem, did_you_mean, is_in_the_engine, source_line

_PLACE = re.compile(r'File "([^"]+)", line (\d+)|(?:at|location:|from) (\S.*?\.py) \((\d+)\)')
_SUBSET = "Rules can use numbers, tuples, lists, the state's arrays, much of math, and functions of your own."
_HINTS = {
    r"a fraction is stored as": (
        "This holds whole numbers, and would lose a fraction. Use int() or round(), or divide whole numbers with //."
    ),
    r"fractions are stored as": (
        "This array holds whole numbers, and would lose a fraction. Write it as in `gold[:] = np.round(gold * 1.5)`."
    ),
    r"an array is stored as": "This field holds one number, but is given an array. Is an index missing?",
    r"Cannot bind .* to signature '(\(.*?\))'": "A function that takes {} is called with other arguments.",
    r"Untyped global name '(\w+)'.*<class 'dict'>": "{} is a dict, which rules cannot read. Use a list or a tuple.",
    r"reflected set.*?variable '(\w+)'": "{} is a set, which rules cannot read. Use a list or a tuple.",
    r"lowering \"[^\n]*global\((\w+): \(+\[": (
        "The lists in {} differ in length or in kind. Make them alike, filling the short ones with -1."
    ),
    r"Untyped global name 'reversed'": "Rules have no reversed(). Count down, as in range(count - 1, -1, -1).",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        "{1}.{0} is not something that rules can use. Write it as a function of your own, or work it out in prepare()."
    ),
    r"Cannot capture the non-constant|unexpected keyword argument 'key'": (
        "Rules cannot hand on a function like this, as for key=. Use a for loop."
    ),
    r"Untyped global name 'breakpoint'": "breakpoint() works only with --no-jit.",
    r"Untyped global name '(\w+)'": "{} is not something that rules can use. " + _SUBSET,
    r"Cannot unify .*? for '(\w+)": "{} holds different kinds of value at different times. Keep it to one.",
    r"Can't unify return type": "This function must return the same kind of value on every path.",
    r">>> \w*[gs]etitem\(array\([^\n]*float": (
        "An index must be a whole number. Divide with // rather than /, or use int()."
    ),
    r">>> \w*[gs]etitem\((?:int|float|bool)": (
        "This is a single number, and cannot be indexed. Drop an index, or declare it with array(...)."
    ),
    r">>> \w*setitem\(readonly": "A global list cannot be changed. Keep what changes in the state.",
    r"Unknown attribute '(index|count)' of type (?:readonly )?array": (
        "In the rules this is an array, which has no {0}. Write list(...).{0}(...)."
    ),
    r"Unknown attribute '(?:append|pop|remove|insert|extend|clear)' of type readonly array": (
        "A global list cannot be changed. Keep what changes in the state."
    ),
    r"Unknown attribute '(append|pop|remove|insert|extend|clear)' of type array": (
        "This is an array of fixed size, which has no {}. For a list that grows, keep an array and a count."
    ),
    r">>> len\(Record": "len() is for arrays and lists. A pile has `left` and `discarded`, and a sheet has `rows`.",
    r"Cannot cast [^\n]* to array": "This field is an array. Set one entry, or all of them with [:].",
    r"Cannot (?:resolve setattr|cast) [^\n]*?(?:unicode_type|Literal\[str\]|none|None)": (
        "Fields and actions hold numbers, not text or None. Number the things that you need."
    ),
    r">>> \w+\([^\n]*\bnone\b": "A function returns nothing, where a number is needed. Is a return missing?",
    r"yield in a closure|generator\(": (
        "Generator expressions are not supported. Put it in square brackets, as in any([...]), or use a for loop."
    ),
    r"cannot be determined, operation: unknown operation": (
        "Numba can stumble on := in a loop. If you use it there, assign on a line of its own."
    ),
    r"cannot type infer runaway recursion": "A recursive function needs a path that returns without recursing.",
}


def _locals(error: Exception) -> Iterator[object]:
    """What the compiler had in hand when it failed, innermost first."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        yield from list(frame.f_locals.values())


def _place(error: Exception, text: str) -> tuple[str, int] | None:
    """The innermost line that is not in a library or the engine."""
    places = [(match[1] or match[3], int(match[2] or match[4])) for match in _PLACE.finditer(text)]
    # An unknown field is a bare KeyError, which names no line.
    at_work = (value for value in _locals(error) if type(value).__name__.endswith(("Constraint", "Lower")))
    locations = (getattr(value, "loc", None) for value in at_work)
    places += [(location.filename, location.line) for location in locations if isinstance(location, ir.Loc)]
    for file, line in places:
        path = Path(file).resolve()
        if path.is_file() and not is_in_the_engine(path) and "numba" not in path.parts:
            return str(path), line
    return None


def _hint(error: Exception, text: str) -> str:
    record = next((value for value in _locals(error) if isinstance(value, types.Record)), None)
    if isinstance(error, KeyError) and record is not None:
        name = str(error.args[0])
        advice = " Declare it in the class. If it is a method, make it a function that takes the state."
        known = [field for field in record.fields if not field.startswith("_")]
        return f"There is no field named {name}.{did_you_mean(name, known) or advice}"
    # `gold *= 1.5` on an array of whole numbers trips Numba up, with no word of why.
    raised_in = Path(traceback.extract_tb(error.__traceback__)[-1].filename).name
    if isinstance(error, AttributeError) and raised_in == "npydecl.py":
        return _HINTS["fractions are stored as"]
    for pattern, hint in _HINTS.items():
        if match := re.search(pattern, text):
            return hint.format(*match.groups())
    said = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    words = " ".join(said[:2] if said[:1] and said[0].endswith(":") else said[:1]) or type(error).__name__
    return f"{_SUBSET} Numba says: {re.sub(r'Record[(].*[)]', 'a record', words)[:300]}"


def explain_compile_error(error: Exception) -> Problem:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place, hint = _place(error, text), _hint(error, text)
    if place is None:
        return Problem(
            f"The game does not compile. {hint}\n"
            "Check that progress() returns a number on every path, and each bot a whole number."
        )
    file, line = place
    return Problem(f"{file}, line {line} does not compile. {hint}\n  {source_line(file, line)}", file=file, line=line)
