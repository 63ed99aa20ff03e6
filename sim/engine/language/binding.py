"""Give a game its own copy of the interpreter, which calls that game's functions directly."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from ..compiler.inlining import inline
from . import decoding, interpreter
from .instructions import CALL
from .machine import JUMP
from .words import Event, Function, Verb, parameters

_DETAILS = "abc"
_HERE = "state, design, frame, at"


def _written(source: Sequence[str], scope: dict[str, Any]) -> Any:
    """One function with a branch for each word compiles many times faster than a chain of closures would."""
    scope["__name__"] = __name__
    exec(compile("\n".join(source), "<the vocabulary>", "exec"), scope)
    return scope["dispatch"]


def calling(functions: Mapping[Function, int], verbs: Iterable[Verb], quiet: Container[Function] = ()) -> Any:
    """The `quiet` functions never start a frame, ask a question or end the game, so nothing is checked after them."""
    silent = {verb.does for verb in verbs if not verb.gives} | set(filter(_gives_nothing, functions))
    source = ["def dispatch(state, design, operation, frame, at):"]
    for function, number in functions.items():
        call = f"f{number}({', '.join(['state', 'design', *_operands(function)])})"
        if function not in quiet:
            made = call if function in silent else f"giving({_HERE}, int({call}))"
            steps = [f"keep_place({_HERE})", made, "return INTERRUPTED"]
        elif function in silent:
            steps = [call, "return following(design, at)"]
        else:
            steps = [f"return {'testing' if can_test(function) else 'giving'}({_HERE}, int({call}))"]
        source += [f"    if operation == {CALL + number}:", *(f"        {step}" for step in steps)]
    scope = vars(decoding) | {f"f{number}": function for function, number in functions.items()}
    return inline(_written([*source, "    promise(False)", "    return INTERRUPTED"], scope))


def _operands(function: Function) -> Iterator[str]:
    fixed = fixed_operands(function)
    for index in range(len(parameters(function))):
        yield f"constant(design, at, {index})" if index in fixed else f"operand({_HERE}, {index})"


def fixed_operands(function: Function) -> list[int]:
    annotations = getattr(function, "__annotations__", {})
    return [index for index, name in enumerate(parameters(function)) if annotations.get(name) is decoding.Fixed]


def _gives_nothing(function: Function) -> bool:
    return getattr(function, "__annotations__", {}).get("return", int) is None


def can_test(function: Function) -> bool:
    """Whether a call of this quiet function has a result, and operands to spare for a test of it."""
    return len(parameters(function)) <= JUMP and not _gives_nothing(function)


def concluding(events: Iterable[Event]) -> Any:
    source, scope = ["def dispatch(state, design, event, cancelled, who, a, b, c):"], dict[str, Any]()
    for event in events:
        operands = {"who": "who", **dict(zip(event.details, _DETAILS, strict=False))}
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
