"""The manual's examples for the race: each in the phrasebook is read and played, and each unclear one is refused."""

import re
from pathlib import Path

from race_designs import write_sheet

from tabletune.analysis import load_study, run
from tabletune.sim.games.shapes_and_colors.words import VOCABULARY

DOCS = Path(__file__).parents[4] / "docs"


def table_cells(page, heading, column):
    section = (DOCS / page).read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = [line.split("|")[column] for line in section.splitlines() if line.startswith("|")]
    return [text for cell in cells for text in re.findall("`([^`]+)`", cell)]


def test_every_example_in_the_phrasebook_is_read_and_played(tmp_path):
    texts = table_cells("phrasebook.md", "Shapes and Colors", 2)
    cards = [(f"Card {n}", 1, "yes" if text.startswith("Play") else "no", text) for n, text in enumerate(texts)]
    write_sheet(tmp_path / "deck.csv", [("name", "count", "secret", "text"), *cards])
    study = load_study(
        "shapes-and-colors", {"deck.file": str(tmp_path / "deck.csv"), "bots": ["random", "balanced"] * 2}
    )
    result = run(study, games=300)
    assert len(texts) > 40
    assert [text for n, text in enumerate(texts) if not result.value(f"counters.played.card_{n}")] == []
    assert result.value("unfinished") == 0
    for text in texts:
        reading = VOCABULARY.read(text, held=text.startswith("Play"))
        assert VOCABULARY.read(reading.read_back, held=text.startswith("Play")).program == reading.program, text


def test_every_text_that_the_manual_calls_unclear_is_parsed_and_then_refused():
    texts = table_cells("cards.md", "What is refused as unclear", 1)
    assert len(texts) >= 5
    for text in texts:
        (problem,) = VOCABULARY.read(text).problems
        assert "asterisks" not in problem.message, text
