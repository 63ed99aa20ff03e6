"""Give a game its own copy of the interpreter, which calls that game's functions directly."""

from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any

from ..compiler.inlining import inline
from . import interpreter
from .words import Event, Function, Verb, parameters

_OPERANDS = "abcde"


def _written(source: Sequence[str], scope: dict[str, Any]) -> Any:
    """One function with a branch for each word compiles many times faster than a chain of closures would."""
    scope["__name__"] = __name__
    exec(compile("\n".join(source), "<the vocabulary>", "exec"), scope)
    return scope["dispatch"]


def calling(functions: Mapping[Function, int], verbs: Iterable[Verb]) -> Any:
    silent = {verb.does for verb in verbs if not verb.gives}
    source = ["def dispatch(state, design, function, a, b, c, d, e):"]
    for function, number in functions.items():
        call = f"f{number}({', '.join(['state', 'design', *_OPERANDS[: len(parameters(function))]])})"
        source += [
            f"    if function == {number}:",
            f"        {call}; return 0" if function in silent else f"        return int({call})",
        ]
    return inline(
        _written([*source, "    return 0"], {f"f{number}": function for function, number in functions.items()})
    )


def concluding(events: Iterable[Event]) -> Any:
    source, scope = ["def dispatch(state, design, event, cancelled, who, a, b, c):"], dict[str, Any]()
    for event in events:
        operands = {"who": "who", **dict(zip(event.details, _OPERANDS, strict=False))}
        for test, function in (("not cancelled", event.then), ("cancelled", event.cancelled)):
            if function:
                scope[name := f"f{len(scope)}"] = function
                arguments = ", ".join(["state", "design", *(operands[one] for one in parameters(function))])
                source += [f"    if event == {event.number} and {test}:", f"        {name}({arguments})"]
    return inline(_written([*source, "    return"], scope))


def bound(**own: Any) -> dict[str, Any]:
    """The interpreter's globals, with these in place of its stand-ins."""
    scope = dict(vars(interpreter))
    for name, function in vars(interpreter).items():
        if isinstance(function, FunctionType) and function.__module__ == interpreter.__name__:
            scope[name] = FunctionType(function.__code__, scope, name)
            scope[name].__dict__.update(function.__dict__)
    scope.update({name: value for name, value in own.items() if value is not None})
    return scope
