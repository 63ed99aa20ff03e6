"""Findings, charts and pages."""

from .figures import plot_length, plot_sweep, plot_win_share
from .findings import Finding
from .publishing import Report, write_replay, write_report

__all__ = ["Finding", "Report", "plot_length", "plot_sweep", "plot_win_share", "write_replay", "write_report"]
