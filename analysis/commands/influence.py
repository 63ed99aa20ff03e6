"""Which of a sweep's keys move a metric."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..stats import estimates
from .points import Sweep

_MOST_TERMS = 3


def _terms(values: "pd.Series[Any]") -> Any:
    """Columns that can draw a key's effect: one for each of its words, or a cubic in its number."""

    if values.nunique() <= _MOST_TERMS + 1 or not pd.api.types.is_numeric_dtype(values):
        return pd.get_dummies(values, drop_first=True).to_numpy(float)
    scaled = (values.to_numpy(float) - values.mean()) / values.std()
    return np.stack([scaled**power for power in range(1, _MOST_TERMS + 1)], axis=1)


def influence(sweep: Sweep, metric: str) -> pd.DataFrame:
    """A row a key, strongest first, from a least-squares fit in which the keys' effects add up.

    `swing` is how far the metric moves over the key's values, from `lowest_at` to `highest_at`. `clear` says
    whether that stands out both from noise and from what the fit leaves unexplained.
    """
    from scipy.special import fdtrc

    frame = sweep.table[[*sweep.columns.values(), metric, f"{metric}.low", f"{metric}.high"]].dropna(subset=[metric])
    values = {key: frame[column] for key, column in sweep.columns.items()}
    blocks = {key: _terms(column) for key, column in values.items() if column.nunique() > 1}
    figures = frame[metric].to_numpy()

    def fit(keys: list[str]) -> tuple[Any, float, int]:
        design = np.hstack([np.ones((len(frame), 1)), *(blocks[key] for key in keys)])
        weights, _, rank, _ = np.linalg.lstsq(design, figures)
        return weights[1:], float(((figures - design @ weights) ** 2).sum()), int(rank)

    weights, unexplained, rank = fit(list(blocks))
    spare = len(frame) - rank
    # Points share their luck, so averaging over many may take away no noise at all.
    error = float((frame[f"{metric}.high"] - frame[f"{metric}.low"]).median()) / 2 / estimates.Z

    def is_clear(key: str, swing: float) -> bool:
        pairs = math.comb(blocks[key].shape[1] + 1, 2)
        if swing <= max(estimates.z_for(len(blocks) * pairs) * math.sqrt(2) * error, 1e-9):
            return False
        _, without, lesser = fit([other for other in blocks if other != key])
        if spare == 0 or lesser == rank:  # there are too few points to tell this key from the others
            return False
        ratio = (without - unexplained) / (rank - lesser) / max(unexplained / spare, 1e-30)
        return bool(fdtrc(rank - lesser, spare, ratio) < (1 - estimates.CONFIDENCE) / len(blocks))

    rows = []
    for key, block in blocks.items():
        effect, weights = block @ weights[: block.shape[1]], weights[block.shape[1] :]
        lowest, highest = (sweep.points[frame.index[at]].set[key] for at in (effect.argmin(), effect.argmax()))
        rows.append((key, np.ptp(effect), lowest, highest, is_clear(key, np.ptp(effect))))
    ranking = pd.DataFrame(rows, columns=["key", "swing", "lowest_at", "highest_at", "clear"], dtype=object)
    return ranking.astype({"swing": float, "clear": bool}).sort_values("swing", ascending=False, ignore_index=True)
