"""Which cards the learner practises doing without: most often, those that it misses."""

from typing import Any

import numpy as np

from ..learning.records import BAR, REWARD
from .tables import Outcomes

_MEMORY = 0.998
# A loss in reward of so much counts in full. Any card gets this part of the practice that such a one does.
_SORELY_MISSED, _LEAST = 0.08, 0.25
_DOUBT = 50  # games, which keep a card's first few from deciding


class Bars:
    def __init__(self, cards: int) -> None:
        # By card, and last for the seats with no bar.
        self._games, self._rewards = np.zeros(cards + 1), np.zeros(cards + 1)

    def add(self, outcomes: Outcomes) -> None:
        bars, rewards = outcomes[:, :, BAR].astype(int).ravel(), outcomes[:, :, REWARD].ravel()
        known = bars < len(self._games) - 1  # and not several at once
        rows = bars[known] % len(self._games)
        self._games = _MEMORY * self._games + np.bincount(rows, minlength=len(self._games))
        self._rewards = _MEMORY * self._rewards + np.bincount(rows, rewards[known], len(self._games))

    def odds(self) -> Any:
        """For each card, the chance that a bar falls on it or on an earlier one."""
        usual = self._rewards[-1] / max(self._games[-1], 1)
        losses = (usual * self._games[:-1] - self._rewards[:-1]) / (self._games[:-1] + _DOUBT)
        totals = np.cumsum(np.clip(losses / _SORELY_MISSED, _LEAST, 1))
        return totals / totals[-1] if len(totals) else totals
