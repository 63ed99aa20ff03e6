"""Mistakes that show in a function's bytecode, and that Numba would either compile or explain badly."""

import builtins
import dis
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

import numba

from ..schema.errors import GameError, at_line, did_you_mean

_UNCOMPILABLE = {
    "STORE_GLOBAL": "Rules cannot change a global. Keep what changes in the state.",
    "IMPORT_NAME": "Rules cannot import. Move this to the top of the file.",
}


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """A function's instructions, with those of the functions and comprehensions inside it."""
    yield from dis.get_instructions(code)
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from instructions(const)


def _refuse(function: FunctionType, instruction: dis.Instruction, why: str) -> NoReturn:
    code = function.__code__
    line = (instruction.positions and instruction.positions.lineno) or code.co_firstlineno
    raise GameError(at_line(code.co_filename, line, why))


def _interface() -> list[str]:
    """The names that games may import. That package holds this one, so it has loaded by the time any game does."""
    return list(sys.modules[__name__.partition(".engine")[0]].__all__)


def refuse_if_uncompilable(function: FunctionType) -> None:
    known = function.__globals__.keys() | vars(builtins).keys()
    for instruction in instructions(function.__code__):
        if instruction.opname in _UNCOMPILABLE:
            _refuse(function, instruction, _UNCOMPILABLE[instruction.opname])
        if instruction.opname == "LOAD_GLOBAL" and (name := instruction.argval) not in known:
            advice = " Import it from tabletune.sim." if name in _interface() else did_you_mean(name, sorted(known))
            _refuse(function, instruction, f"{name} is not defined.{advice}")


def refuse_if_unsafe(function: FunctionType, chain: tuple[str, ...]) -> None:
    """Refuse a global, read as a chain such as ("np", "random", "rand"), that would give wrong figures."""
    value = function.__globals__[chain[0]]
    for name in chain[1:]:
        value = getattr(value, name, None) if isinstance(value, ModuleType) else value
    if objection := _objection(value):
        read = next(i for i in instructions(function.__code__) if (i.opname, i.argval) == ("LOAD_GLOBAL", chain[0]))
        _refuse(function, read, f"{'.'.join(chain)} {objection}")


def _objection(value: Any) -> str:
    modules = (getattr(value, "__module__", None) or "", type(getattr(value, "__self__", value)).__module__)
    if any(module in ("random", "secrets") or module.startswith("numpy.random") for module in modules):
        return "would make games unrepeatable. Rules have roll(), pick() and draw(); bots, bot_pick() and bot_luck()."
    made_by_numba = type(value).__module__.startswith("numba.") and not isinstance(value, numba.types.Type)
    if made_by_numba and not hasattr(value, "py_func"):
        return "is compiled apart from the game, so an edit to it could go unnoticed. Make it a plain function."
    return ""
