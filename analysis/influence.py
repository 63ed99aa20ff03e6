"""Which of a sweep's keys move a metric."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .sweeping import Sweep

if TYPE_CHECKING:
    import pandas as pd

_MOST_TERMS = 3


def _terms(values: "pd.Series[Any]") -> Any:
    """Columns that can draw a key's effect: one for each of its words, or a cubic in its number."""
    import pandas as pd

    levels = values.nunique()
    if levels <= _MOST_TERMS + 1 or not pd.api.types.is_numeric_dtype(values):
        return pd.get_dummies(values, drop_first=True).to_numpy(float)
    scaled = (values.to_numpy(float) - values.mean()) / values.std()
    return np.stack([scaled**power for power in range(1, _MOST_TERMS + 1)], axis=1)


def influence(sweep: Sweep, metric: str) -> "pd.DataFrame":
    """A row a key, strongest first, from a least-squares fit in which the keys' effects add up.

    `swing` is how far the metric moves over the key's values, from `lowest_at` to `highest_at`. `clear` says
    whether that stands out from what the fit leaves unexplained, allowing for the number of keys.
    """
    import pandas as pd
    from scipy.special import fdtrc

    table = sweep.table.dropna(subset=[metric])
    blocks = {key: _terms(table[key]) for key in sweep.keys if table[key].nunique() > 1}
    figures = table[metric].to_numpy()

    def fit(keys: list[str]) -> tuple[Any, float, int]:
        design = np.hstack([np.ones((len(table), 1)), *(blocks[key] for key in keys)])
        weights, _, rank, _ = np.linalg.lstsq(design, figures)
        return weights[1:], float(((figures - design @ weights) ** 2).sum()), int(rank)

    weights, unexplained, rank = fit(list(blocks))
    spare, rows = len(table) - rank, []
    # Points share their luck, so a fit can be closer than any one figure is known.
    noise = float(((table[f"{metric}.high"] - table[f"{metric}.low"]) / 2).median())
    for key, block in blocks.items():
        effect, weights = block @ weights[: block.shape[1]], weights[block.shape[1] :]
        _, without, lesser = fit([other for other in blocks if other != key])
        clear = spare > 0 and rank > lesser and np.ptp(effect) > max(noise, 1e-12)
        if clear:
            ratio = (without - unexplained) / (rank - lesser) / max(unexplained / spare, 1e-30)
            clear = fdtrc(rank - lesser, spare, ratio) < 0.05 / len(blocks)
        rows.append(
            (key, np.ptp(effect), table[key].iloc[effect.argmin()], table[key].iloc[effect.argmax()], bool(clear))
        )
    ranking = pd.DataFrame(rows, columns=["key", "swing", "lowest_at", "highest_at", "clear"], dtype=object)
    return ranking.astype({"swing": float, "clear": bool}).sort_values("swing", ascending=False, ignore_index=True)
