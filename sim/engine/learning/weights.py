"""A network as plain arrays, and as the record that a kernel reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.vectors import WIDTH
from ..schema.records import Words
from .network import first_slot
from .records import ROW_BITS, SLOTS


class Hold(NamedTuple):
    """An action of its guide's that it puts off, until the leader has come so far."""

    action: int
    instead: int
    until: float


@dataclass(frozen=True, eq=False)
class Network:
    """A row for each feature. The first is for the value of a position, and its tag means nothing."""

    tags: Words
    weights: NDArray[np.float32]
    scales: NDArray[np.float64]
    is_input: NDArray[np.bool_]  # and not a feature of an action
    sharpness: float = 1.0  # by which its logits are multiplied when it plays its best
    # Added to the logit of its guide's choice: in most decisions, and in those whose options it samples.
    trust: tuple[float, float] = (0.0, 0.0)
    holds: tuple[Hold, ...] = ()

    @staticmethod
    def blank() -> "Network":
        return Network(np.zeros(1, np.int64), np.zeros((1, WIDTH), np.float32), np.ones(1), np.zeros(1, bool))

    def load_into(self, net: Any) -> None:
        rows = len(self.tags)
        net.weights[:rows], net.scales[:rows], net.slots[:] = self.weights, self.scales, 0
        net.sharpness, net.trust[:] = self.sharpness, self.trust
        index_rows(net, self.tags[1:].tolist(), 1)
        set_holds(net, self.holds)


def set_holds(net: Any, holds: Sequence[Hold]) -> None:
    net.holds = len(holds)
    for index, hold in enumerate(holds):
        net.held[index], net.instead[index], net.until[index] = hold


def index_rows(net: Any, tags: Sequence[int], first_row: int) -> None:
    slots = net.slots
    for row, tag in enumerate(tags, first_row):
        slot = first_slot(tag)
        while slots[slot]:
            slot = (slot + 1) % SLOTS
        slots[slot] = tag << ROW_BITS | row
