"""Give a game its own copy of every function that it runs, compiled or not, and a hash of them all.

Rules and engine are plain Python functions. Starting from one, this follows each global that it reads.
That is why authors need no decorator, why bounds checks reach every callee, and why the hash covers
helpers in other files and the values of constants, which Numba's own cache overlooks.
"""

import builtins
import contextlib
import enum
import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..schema.views import PlainArray
from .refusals import instructions, refuse_if_uncompilable, refuse_if_unsafe
from .stand_ins import STAND_INS
from .strict import RULES_MODULE, strict_constant

Wrap = Callable[[FunctionType], Any]

_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}
OURS = __name__.partition(".engine")[0] + "."
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def is_ours(function: Any) -> bool:
    """Whether a function is the engine's or a shipped game's, and not a designer's."""
    return str(getattr(function, "__module__", "")).startswith(OURS)


def _from_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


@cache
def _reads(code: CodeType) -> tuple[tuple[str, ...], ...]:
    """Each global that the code reads, with the attributes that it then takes: ("np", "sqrt")."""
    chains: list[list[str]] = []
    following = False
    for instruction in instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            chains.append([instruction.argval])
            following = True
        elif following and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chains[-1].append(instruction.argval)
        elif instruction.opname != "EXTENDED_ARG":
            following = False
    return tuple(dict.fromkeys(map(tuple, chains)))


def _describe(value: object) -> Iterator[bytes]:
    """Bytes that differ whenever a constant would compile differently."""
    yield type(value).__name__.encode()
    if isinstance(value, CodeType):
        yield value.co_code + value.co_exceptiontable
        yield repr((value.co_names, value.co_varnames, value.co_argcount)).encode()
        yield from _describe(value.co_consts)
    elif isinstance(value, np.ndarray) and value.dtype.hasobject:
        yield from _describe(value.tolist())
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, tuple | list):
        yield f"{len(value)}{getattr(value, '_fields', '')}".encode()
        for item in value:
            yield from _describe(item)
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(digest_of, value))).encode()
    elif isinstance(value, dict):
        yield from _describe(list(value.items()))
    elif isinstance(value, enum.EnumType):
        yield repr(value.__members__).encode()
    elif isinstance(value, type):
        shape = (getattr(value, "_fields", ""), getattr(value, "_field_defaults", ""))
        yield f"{value.__qualname__}{shape}".encode()
    elif isinstance(value, FunctionType | ModuleType):
        yield value.__name__.encode()
    elif isinstance(value, str | bytes | int | float):
        yield repr(value).encode()
    else:
        # Where an object is in memory differs from one process to the next.
        yield f"{getattr(value, '__module__', '')} {_ADDRESS.sub('', repr(value))}".encode()


def digest_of(value: object) -> str:
    digest = hashlib.sha256()
    for part in _describe(value):
        digest.update(len(part).to_bytes(8, "little") + part)
    return digest.hexdigest()


def _constant(items: Any) -> Any:
    """A global list in a form that compiles: an array where it can be one, and otherwise a tuple."""
    if any(hasattr(item, "_fields") for item in items):  # named tuples would lose their names
        return tuple(items)
    with contextlib.suppress(ValueError):
        numbers = np.array(items)
        if numbers.dtype.kind in "bif":
            numbers.flags.writeable = False
            return numbers
    return tuple(items)


class Specialiser:
    """Copies functions, with `replacements` put in wherever the originals are read.

    `wrap` turns each copy into what its callers call. Without it, the copies stay plain Python.
    """

    def __init__(self, replacements: Mapping[Any, Any], wrap: Wrap | None = None) -> None:
        self._replacements = replacements
        self._wrap = wrap
        self._results: dict[FunctionType, Any] = {}
        self._read_so_far: list[object] = []
        self._path: list[FunctionType] = []  # the functions being copied, outermost first
        self.copies: dict[FunctionType, FunctionType] = {}
        self.recursive: list[Any] = []
        self.globals_read: list[tuple[str, Callable[[], Any]]] = []  # by a designer's code, with a way to read each

    @property
    def fingerprint(self) -> str:
        """Worked out only on request. Ask before anything that the functions read can change."""
        return digest_of(self._read_so_far)

    def __call__(self, value: Any) -> Any:
        # A function that its author compiled is copied like any other, or it would escape the hash.
        value = getattr(value, "py_func", value)
        if isinstance(value, list | range) and value:
            value = _constant(value)
        if not isinstance(value, FunctionType) or _from_library(value.__module__):
            self._record(value)
            return value if self._wrap else self._in_plain_python(value)
        function = self._replacements.get(value, value)
        function = getattr(function, "py_func", function)
        if "native" in function.__dict__:
            self._record(function)
            return function.__dict__["native"] if self._wrap else function
        if function in self._path:
            self.copies[function].__dict__["recursive"] = True
            self.recursive += [self._results[caller] for caller in self._path[self._path.index(function) :]]
        elif function not in self._results:
            self._path.append(function)
            self._copy(function)
            self._path.pop()
        self._record(list(self._results).index(function))
        return self._results[function]

    @property
    def _in_a_designers_code(self) -> bool:
        return bool(self._path) and not is_ours(self._path[-1])

    def _in_plain_python(self, constant: Any) -> Any:
        if self._in_a_designers_code:
            return strict_constant(constant)
        return constant.view(PlainArray) if isinstance(constant, np.ndarray) else constant

    def _record(self, value: object) -> None:
        self._read_so_far.append(value)

    def _copy(self, function: FunctionType) -> None:
        if self._wrap and not is_ours(function):
            refuse_if_uncompilable(function)
        defaults = (function.__defaults__, sorted((function.__kwdefaults__ or {}).items()))
        self._record((function.__code__, defaults, "inline" in function.__dict__, function.__dict__.get("apart")))
        # Loading cached code imports each function's module by name, and a user's has no lasting name.
        scope: dict[str, Any] = {"__name__": RULES_MODULE, "__builtins__": vars(builtins)}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        copy.__dict__.update(function.__dict__, origin=function.__module__)
        self.copies[function] = copy
        # Registered before its globals are followed, so that recursion ends.
        self._results[function] = self._wrap(copy) if self._wrap else copy
        for name, cell, original in zip(function.__code__.co_freevars, cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._read(name, partial(getattr, original, "cell_contents"))
        for chain in _reads(function.__code__):
            if chain[0] in function.__globals__:
                refuse_if_unsafe(function, chain)
                self._follow(partial(function.__globals__.get, chain[0]), chain, scope)
            elif chain[0] in STAND_INS and self._wrap:
                scope[chain[0]] = self(STAND_INS[chain[0]])

    def _follow(self, read: Callable[[], Any], chain: tuple[str, ...], scope: dict[str, Any]) -> None:
        value, (name, *rest) = read(), chain
        if isinstance(value, ModuleType) and not _from_library(value.__name__):
            stand_in = scope.setdefault(name, ModuleType(value.__name__))
            if rest and hasattr(value, rest[0]):
                self._follow(partial(getattr, value, rest[0]), tuple(rest), vars(stand_in))
        else:
            scope[name] = self._read(name, read)

    def _read(self, name: str, read: Callable[[], Any]) -> Any:
        if self._in_a_designers_code:
            self.globals_read.append((name, read))
        return self(read())


def reached_from(functions: Iterable[Callable[..., Any]]) -> Specialiser:
    """Its `copies` and `globals_read` tell what some functions call and read, directly or not."""
    specialise = Specialiser({})
    for function in functions:
        specialise(function)
    return specialise
