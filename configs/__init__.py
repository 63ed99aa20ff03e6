"""The shipped studies, and the sheets that stand in for the games' missing components."""

from pathlib import Path

STUDIES = Path(__file__).parent / "studies"
SHEETS = Path(__file__).parent / "sheets"
CUSTOM = Path(__file__).parent / "custom"  # the game in Python that `init custom` writes
TEMPLATES = Path(__file__).parent / "templates"  # a folder for each card game in words
RULES = "rules.md"


def templates() -> list[str]:
    return sorted(path.parent.name for path in TEMPLATES.glob(f"*/{RULES}"))
