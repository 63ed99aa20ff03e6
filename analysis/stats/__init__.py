"""Exact totals, the metrics that are made from them, and their intervals."""
