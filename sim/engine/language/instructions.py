"""The instructions that programs are made of, and a writer of them."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .machine import FIRST_REGISTER, JUMP, MAX_FRAME, OPERANDS, WORD_BITS, ZERO
from .tree import Refusal

# Those up to WITH_BIT work out a number from their first two operands.
ADD, SUBTRACT, MULTIPLY, DIVIDE, LESSER, GREATER, WITH_BIT = range(7)
# These skip as many instructions as their third operand says, if their first two are so.
IF_EQUAL, IF_UNEQUAL, IF_LESS, IF_BIT = range(7, 11)
# This gives its first operand plus 1, and skips if that is less than its second.
COUNT = 11
END, SEAT_AFTER, OPTION, OPTIONS, SEAT_OPTIONS = range(12, 17)
ASK, AT_RANDOM, ROLL, STEP, TARGET, DETAIL, CANCEL = range(17, 24)
LAST, UNTIL, WITH_VALUES, FIRE, DISCARD = range(24, 29)
CALL = 29  # and on: one for each function of the vocabulary

LARGEST = 10**9  # products stop here, far short of overflow
_BEYOND = 2**52  # any number


@dataclass(frozen=True)
class Register:
    word: int  # of the frame


class Label:
    index = -1


Operand = int | Register | Label
Instruction = tuple[int, ...]


class Writer:
    testers: Container[int] = ()  # the calls that can test their own results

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

    @contextmanager
    def loop(self, start: int, stop: Operand) -> Iterator[tuple[Register, Label]]:
        """Gives its counter, and the label that goes on to the next. One that only lists options is one instruction."""
        with self.block() as end:
            counter, top, following = self.register(), Label(), Label()
            self.emit(COUNT, start - 1, stop, top, to=counter)
            self.jump(end)
            self.place(top)
            yield counter, following
            *tests, (operation, _, operands) = self._lines[top.index :] or [(END, None, ())]
            if operation == OPTION and tests == [(SEAT_AFTER, operands[0], (counter, 0, following))]:
                self._lines[-2:] = [(SEAT_OPTIONS, None, (start, stop))]
                self.place(following)
            elif operation == OPTION and operands == (counter,) and not any(counter in read for _, _, read in tests):
                self._lines[-1] = (OPTIONS, None, (start, stop))
                self.place(following)
            else:
                self.place(following)
                self.emit(COUNT, counter, stop, top, to=counter)

    def table(self) -> tuple[Instruction, ...]:
        return tuple(self._encoded(index) for index in range(len(self._lines)))

    def _encoded(self, index: int) -> Instruction:
        (operation, to, operands), following = self._lines[index], index + 1
        if operation != ASK:  # its prompt is looked for just before where its frame waits
            following = self._landing(following)
        if operation in self.testers:
            following, *test = self._test_of(to, following) or (following, 0, 1, 0)
            operands = (*(*operands, 0, 0)[:JUMP], *test)

        def encoded(operand: Operand) -> int:
            if isinstance(operand, Label):
                operand = self._landing(operand.index) - index - 1
            return operand.word if isinstance(operand, Register) else operand << WORD_BITS | ZERO

        words = [*map(encoded, operands), *[ZERO] * (OPERANDS - len(operands))]
        return operation, to.word if to else FIRST_REGISTER, following - index, *words

    def _landing(self, index: int) -> int:
        """Where a program that comes to a line goes on, past any plain jumps. They may form a ring."""
        for _ in self._lines:
            operation, _, operands = self._lines[index] if 0 <= index < len(self._lines) else (END, None, ())
            if operation != IF_EQUAL or operands[:2] != (0, 0) or not isinstance(target := operands[JUMP], Label):
                break
            index = target.index
        return index

    def _test_of(self, result: Register | None, index: int) -> tuple[int, Operand, int, int] | None:
        """If a line compares a result with a number: where it goes outside a range and within it, and the range."""
        operation, _, operands = self._lines[index]
        if operation not in (IF_EQUAL, IF_UNEQUAL, IF_LESS):
            return None
        first, second, target = operands
        number = second if first == result else first if second == result else None
        if not isinstance(number, int) or not isinstance(target, Label):
            return None
        onward = Label()
        onward.index = index + 1
        if operation == IF_UNEQUAL:
            return self._landing(target.index), onward, number, number
        if operation == IF_EQUAL:
            return self._landing(onward.index), target, number, number
        low, high = (-_BEYOND, number - 1) if first == result else (number + 1, _BEYOND)
        return self._landing(onward.index), target, low, high
