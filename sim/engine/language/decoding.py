"""Read the instruction that is `at` a place in the code, and find the one that follows it."""

from typing import Annotated, Any

from ..compiler.inlining import inline
from ..compiler.native import promise
from . import machine as m

# In place of the next instruction, after one that may have started a frame, asked a question or ended the game.
INTERRUPTED = -1
# For a function's parameter whose operand is always a constant, which is quicker to read.
Fixed = Annotated[int, "fixed"]


@inline
def constant(design: Any, at: int, index: int) -> int:
    return int(design.programs.code[at, m.FIRST_OPERAND + index] >> m.WORD_BITS)


@inline
def operand(state: Any, design: Any, frame: int, at: int, index: int) -> int:
    word = design.programs.code[at, m.FIRST_OPERAND + index] & (1 << m.WORD_BITS) - 1
    return int(state.script.stack[frame + word] + constant(design, at, index))


@inline
def following(design: Any, at: int) -> int:
    to: int = at + design.programs.code[at, m.STRIDE]
    promise(to >= 0)
    return to


@inline
def giving(state: Any, design: Any, frame: int, at: int, result: int) -> int:
    state.script.stack[frame + design.programs.code[at, m.RESULT]] = result
    return following(design, at)


@inline
def jumping(state: Any, design: Any, frame: int, at: int, jumps: bool) -> int:
    if not jumps:
        return following(design, at)
    # The store keeps this a branch, which a processor predicts. As a select, each instruction waits for the last.
    state.script.stack[frame + m.NEXT] = to = at + 1 + constant(design, at, m.JUMP)
    promise(to >= 0)
    return to


@inline
def testing(state: Any, design: Any, frame: int, at: int, result: int) -> int:
    """For a call that does the work of the test after it."""
    giving(state, design, frame, at, result)
    is_within = (constant(design, at, m.LOW) <= result) & (result <= constant(design, at, m.HIGH))
    return jumping(state, design, frame, at, is_within)


@inline
def keep_place(state: Any, design: Any, frame: int, at: int) -> None:
    state.script.stack[frame + m.NEXT] = following(design, at)
