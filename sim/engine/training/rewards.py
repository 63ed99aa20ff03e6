"""What the games so far show of how a game is won: who wins together, and how score and progress lead to it."""

from typing import Any

import numpy as np

from ..learning.records import PROGRESS_LEAD, SCORE_LEAD, WON
from .tables import Outcomes

_MEMORY = 0.99
# A lead of so many standard deviations is rewarded with most of a win.
_LARGE_LEAD = 2.0
# A measure that goes with winning less than this tells nothing about how to win.
_TELLING = 0.2


class Rewards:
    """`shared_win` is what the game declares, if anything."""

    def __init__(self, shared_win: str, for_the_margin: bool) -> None:
        self._shared_win, self._for_the_margin = shared_win, for_the_margin
        self._split = self._sole = 0  # games that only some seats won, and that only one did
        self._moments = np.zeros((4, 4))  # of 1, the win, and the two leads

    @property
    def has_rivals(self) -> bool:
        return self._split > 0

    def add(self, outcomes: Outcomes) -> None:
        winners, had_rivals = outcomes[:, :, WON].sum(axis=1), self.has_rivals
        split = winners[(winners > 0) & (winners < outcomes.shape[1])]
        self._split += len(split)
        self._sole += int((split == 1).sum())
        seats = outcomes[:, :, [WON, WON, SCORE_LEAD, PROGRESS_LEAD]].reshape(-1, 4)
        seats[:, 0] = 1
        # Once there are rivals, a lead means something else.
        is_comparable = had_rivals == self.has_rivals
        self._moments = (_MEMORY * self._moments + np.einsum("ij,ik->jk", seats, seats)) * is_comparable

    def terms(self) -> dict[str, Any]:
        """Values for a brief's fields."""
        is_tie = self._shared_win == "tie" or (not self._shared_win and 5 * self._sole > 3 * self._split)
        terms = {"has_rivals": self.has_rivals, "splits_ties": self.has_rivals and is_tie}
        weights, usual = self._weights() if self._moments[0, 0] else (np.zeros(2), 0.0)
        return terms | {"for_the_margin": self._for_the_margin, "lead_weights": weights, "usual_lead": usual}

    def _weights(self) -> tuple[Any, float]:
        means = self._moments[0, 1:] / self._moments[0, 0]
        covariance = self._moments[1:, 1:] / self._moments[0, 0] - np.outer(means, means)
        spreads = np.sqrt(np.maximum(covariance.diagonal(), 0))
        varies, spreads = spreads > 1e-6, np.maximum(spreads, 1e-6)
        # Until somebody has won, more is taken to be better. In some games the lowest score wins.
        telling = covariance[0, 1:] / spreads[0] / spreads[1:] if varies[0] else np.ones(2)
        if self._for_the_margin:
            signs = np.array([-1.0 if telling[0] < -_TELLING else 1.0, 0]) * varies[1:]
        else:
            signs = np.sign(telling) * (abs(telling) > _TELLING) * varies[1:] / _LARGE_LEAD
        weights = signs / spreads[1:] / max(np.count_nonzero(signs), 1)
        return weights, float((weights * means[1:]).sum())
