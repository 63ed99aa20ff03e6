"""The shipped studies, and the sheets that stand in for the games' missing components."""

from pathlib import Path

STUDIES = Path(__file__).parent / "studies"
SHEETS = Path(__file__).parent / "sheets"
TEMPLATE = Path(__file__).parent / "template"
