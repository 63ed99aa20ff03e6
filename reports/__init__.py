"""Findings, charts and pages."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .figures import plot_length, plot_sweep, plot_win_share
    from .findings.finding import Finding
    from .publishing import Report, write_replay, write_report

__all__ = ["Finding", "Report", "plot_length", "plot_sweep", "plot_win_share", "write_replay", "write_report"]


def __getattr__(name: str) -> object:
    """Each is imported when it is first used, so that a command that only prints text starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "findings.finding" if name == "Finding" else "figures" if name.startswith("plot_") else "publishing"
    return getattr(import_module(f".{module}", __name__), name)
