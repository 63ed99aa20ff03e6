"""The tree that a text is parsed into, and the refusal that any stage of reading may raise."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any


class Node:
    """An operation with named parts. A part that is left out is None. Where it was written makes no difference."""

    __slots__ = ("_hash", "_inside", "at", "op", "parts")

    def __init__(self, op: str, at: Any = None, /, **parts: Any) -> None:
        self.op, self.at = op, at
        self.parts = {name: part for name, part in parts.items() if part is not None}
        self._hash = hash((op, frozenset(self.parts.items())))
        self._inside: tuple[Node, ...] | None = None

    def __getitem__(self, name: str) -> Any:
        return self.parts.get(name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self is other or (self._hash == other._hash and self.op == other.op and self.parts == other.parts)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Node, self.op, **self.parts), ()  # its hash holds only in this process

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(f'{name}={part!r}' for name, part in self.parts.items())})"

    def but(self, **changes: Any) -> "Node":
        return Node(self.op, self.at, **self.parts | changes)

    def children(self) -> Iterator["Node"]:
        for part in self.parts.values():
            for item in part if isinstance(part, tuple) else (part,):
                if isinstance(item, Node):
                    yield item

    def walk(self) -> Iterator["Node"]:
        """Every node of the tree, each after those inside it."""
        if self._inside is None:  # a card's tree outlasts edits to the rest of its sheet, and is walked many times
            self._inside = tuple(node for child in self.children() for node in child.walk())
        return chain(self._inside, (self,))

    def rebuilt(self, change: Callable[["Node"], "Node"]) -> "Node":
        """A copy with `change` applied to every node, from the leaves up."""

        def visit(part: Any) -> Any:
            if isinstance(part, tuple):
                return tuple(map(visit, part))
            return part.rebuilt(change) if isinstance(part, Node) else part

        return change(Node(self.op, self.at, **{name: visit(part) for name, part in self.parts.items()}))


YOU = Node("you", kind="player")
# Whoever a verb is said of, as "their" is in "each opponent returns to their starting space".
SUBJECT = Node("subject", kind="player")


class Refusal(Exception):
    """A text is not understood. `at` is the token at fault, if one is."""

    def __init__(self, at: Any, message: str, *suggestions: str) -> None:
        super().__init__(message)
        self.at, self.message, self.suggestions = at, message, suggestions


class Misparse(Refusal):
    """One way to parse a sentence is not how English works. Another way will have more to say."""
