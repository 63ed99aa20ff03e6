"""A network while it is trained: its rows grow with the features that it meets, and Adam moves them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..compiler.vectors import WIDTH
from ..learning.network import VALUE_ROW
from ..learning.records import MAX_ROWS
from ..learning.weights import Network, index_rows

_MOMENTUM, _MEMORY = 0.9, 0.995
_SPREAD = 0.1  # of an input's first weights
# Inputs that are met after so many steps start at zero: the hidden units already differ, and noise would only mislead.
_RANDOM_STEPS = 10
# A row that is seldom used takes smaller steps than Adam would give it, since one game would otherwise decide it.
_CAUTION = 0.1
_SCALE_MEMORY = 0.995
# All of a decision's inputs push a hidden unit the same way, so with more than this, each takes a smaller step.
_USUAL_INPUTS = 30
_FOR_OUTPUTS = 2  # times the rate, for the rows of actions and of the value


class Pupil:
    """`net` is the record that the kernels read, and is changed in place."""

    def __init__(self, net: Any, seed: Sequence[int], start: Network | None = None) -> None:
        self._is_new = start is None
        start = replace(start or Network.blank(), sharpness=1.0, trust=(0.0, 0.0), holds=())
        start.load_into(net)
        self._net, self._random = net, np.random.default_rng(seed)
        self._tags: list[int] = start.tags.tolist()
        self._known = set(self._tags)
        self._is_input = np.zeros(MAX_ROWS, bool)
        self._is_input[: len(start.tags)] = start.is_input
        self._momentum = np.zeros((MAX_ROWS, WIDTH), np.float32)
        self._variance = np.zeros((MAX_ROWS, WIDTH), np.float32)
        self._sizes = np.zeros((MAX_ROWS, 2))
        self._mean = np.zeros((MAX_ROWS, WIDTH), np.float32)
        self._steps = self._remembered = 0

    def network(self) -> Network:
        rows = len(self._tags)
        weights, scales = np.array(self._net.weights[:rows]), np.array(self._net.scales[:rows])
        return Network(np.array(self._tags), weights, scales, self._is_input[:rows].copy())

    def step(self, traces: Sequence[Any], rate: float, rescale: bool) -> None:
        """Learn what the traces hold, and empty them. They are summed in order, so threads change nothing."""
        rows = len(self._tags)
        gradient, sizes = np.zeros((rows, WIDTH), np.float32), self._sizes[:rows]
        sizes *= _SCALE_MEMORY
        for trace in traces:
            gradient += trace.gradient[:rows]
            sizes += trace.sizes[:rows]
            trace.gradient[:rows], trace.sizes[:rows] = 0, 0
        self._steps += 1
        is_input = self._is_input[:rows]
        inputs = sizes[is_input, 0].sum() / max(sizes[VALUE_ROW, 0], 1)
        self._move(
            gradient, np.where(is_input, rate / max(inputs / _USUAL_INPUTS, 1), rate * _FOR_OUTPUTS).astype(np.float32)
        )
        if rescale and self._is_new:
            used = np.flatnonzero(sizes[:, 0] > 0.5)
            self._net.scales[used] = np.sqrt(sizes[used, 0] / sizes[used, 1])
        for trace in traces:
            if trace.novelties:
                self._add_rows(trace.novel[: trace.novelties])
                trace.novelties = 0

    def lead(self, magnet: Any, part: float) -> None:
        """Move another net's weights so much of the way to its own."""
        rows = len(self._tags)
        magnet.weights[:rows] += np.float32(part) * (self._net.weights[:rows] - magnet.weights[:rows])

    def remember(self) -> None:
        """Count its present weights towards their mean."""
        rows, self._remembered = len(self._tags), self._remembered + 1
        self._mean[:rows] += (self._net.weights[:rows] - self._mean[:rows]) / self._remembered

    def settle(self) -> None:
        """Take that mean. Self-play circles round a good mix of choices, and seldom stands on it."""
        if self._remembered:
            self._net.weights[: len(self._tags)] = self._mean[: len(self._tags)]

    def _move(self, gradient: Any, rates: Any) -> None:
        momentum, variance = self._momentum[: len(gradient)], self._variance[: len(gradient)]
        # The constant keeps an idle row's averages from fading into numbers so small that they slow the processor.
        gradient += np.float32(1e-12)
        variance += (1 - _MEMORY) * (np.square(gradient) - variance)
        momentum *= _MOMENTUM
        momentum += gradient
        spread = np.sqrt((variance + _CAUTION * variance.mean()) / (1 - _MEMORY**self._steps)) + 1e-6
        sizes = rates * ((1 - _MOMENTUM) / (1 - _MOMENTUM**self._steps))
        self._net.weights[: len(gradient)] += momentum / spread * sizes[:, None]

    def _add_rows(self, novel: Any) -> None:
        """Features that come when the net is full count for nothing."""
        first = len(self._tags)
        if first == MAX_ROWS:
            return
        is_input = {tag: kind for tag, kind in novel.tolist() if tag not in self._known}
        tags = list(is_input)[: MAX_ROWS - first]
        self._tags += tags
        self._known.update(tags)
        index_rows(self._net, tags, first)
        inputs = [row for row, tag in enumerate(tags, first) if is_input[tag]]
        self._is_input[inputs] = True
        if self._is_new and self._steps <= _RANDOM_STEPS:
            self._net.weights[inputs] = self._random.uniform(-_SPREAD, _SPREAD, (len(inputs), WIDTH))
        self._net.scales[first : len(self._tags)] = 1
