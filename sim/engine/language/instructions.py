"""The instructions that programs are made of, and a writer of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .machine import FIRST_REGISTER, MAX_FRAME, OPERANDS
from .tree import Refusal

# Those up to WITH_BIT work out a number from their first two operands.
ADD, SUBTRACT, MULTIPLY, DIVIDE, LESSER, GREATER, WITH_BIT = range(7)
# These skip as many instructions as their third operand says, if their first two are so.
IF_EQUAL, IF_UNEQUAL, IF_LESS, IF_BIT = range(7, 11)
END, SEAT_AFTER, OPTION, ASK, AT_RANDOM, ROLL, STEP, TARGET, DETAIL, CANCEL = range(11, 21)
LAST, UNTIL, WITH_VALUES, FIRE, DISCARD = range(21, 26)
CALL = 26  # and on: one for each function of the vocabulary

LARGEST = 10**9  # products stop here, far short of overflow


@dataclass(frozen=True)
class Register:
    word: int  # of the frame


class Label:
    index = -1


Operand = int | Register | Label
Instruction = tuple[int, ...]


class Writer:
    """In the table an operand is twice a constant, or one more than twice a word of the frame."""

    def __init__(self) -> None:
        self._lines: list[tuple[int, Register | None, tuple[Operand, ...]]] = []
        self._free = FIRST_REGISTER + 1  # the first takes the results that nobody wants
        self.frame = self._free

    def register(self) -> Register:
        self._free += 1
        self.frame = max(self.frame, self._free)
        if self.frame > MAX_FRAME:
            raise Refusal(None, "This has too much to keep in mind at once. Split it into simpler sentences.")
        return Register(self._free - 1)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Registers taken inside are free again afterwards."""
        free = self._free
        yield
        self._free = free

    def emit(self, operation: int, *operands: Operand, to: Register | None = None) -> None:
        self._lines.append((operation, to, operands))

    def compute(self, operation: int, *operands: Operand) -> Register:
        result = self.register()
        self.emit(operation, *operands, to=result)
        return result

    def set(self, register: Register, value: Operand) -> None:
        self.emit(ADD, value, 0, to=register)

    def jump(self, label: Label) -> None:
        self.emit(IF_EQUAL, 0, 0, label)

    def place(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.index = len(self._lines)
        return label

    @contextmanager
    def block(self) -> Iterator[Label]:
        """Gives the label of its end."""
        end = Label()
        with self.scope():
            yield end
        self.place(end)

    def table(self) -> tuple[Instruction, ...]:
        def encoded(operand: Operand, index: int) -> int:
            if isinstance(operand, Label):
                return 2 * (operand.index - index - 1)
            return 2 * operand.word + 1 if isinstance(operand, Register) else 2 * operand

        return tuple(
            (
                operation,
                to.word if to else FIRST_REGISTER,
                *(encoded(one, index) for one in operands),
                *[0] * (OPERANDS - len(operands)),
            )
            for index, (operation, to, operands) in enumerate(self._lines)
        )
