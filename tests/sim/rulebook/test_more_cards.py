"""Cards that were written without sight of the grammar, added to two templates. Each is played in a set position."""

from functools import cache
from pathlib import Path

import pytest
from rules_files import failed_examples, rows_of, rules_of, study_in

from tabletune.configs import TEMPLATES
from tabletune.sim.engine.schema.errors import InputError

SHEETS = {
    name: rows_of(Path(__file__).with_name(f"more_{name.replace('-', '_')}_cards.csv"))
    for name in ("deck-builder", "duel")
}
CARDS = [(template, row["name"]) for template, rows in SHEETS.items() for row in rows if row["expect"]]
# Both players have nothing but a deck of one kind of card, and the first is given the card to try.
POSITIONS = {
    "deck-builder": "Each player trashes their hand and their deck. Each player gains 8 Huts to their deck. "
    "Put a {name} from the supply in your hand.",
    "duel": "Each player trashes their hand and their deck. Set your opponent's armor to 0. "
    "Each player puts 12 Jabs from the trash in their deck. Take a {name} from the trash.",
}
CHANGES = {"deck-builder": {"cards.hut.count": 30}, "duel": {"cards.jab.count": 12, "rules.energy": 9}}


def _study(folder, template, rows, examples=""):
    added = [{key: row[key] for key in ("name", "kind", "cost", "text")} | {"count": 4} for row in rows]
    cards = rows_of(TEMPLATES / template / "cards.csv") + added
    return study_in(folder, rules_of(template) + examples, cards, **CHANGES[template])


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    @cache
    def tried(template):
        rows = [row for row in SHEETS[template] if row["expect"]]
        examples = "## Examples\n" + "".join(
            f"### {row['name']}\nGiven: {POSITIONS[template].format(**row)} {row['given']}\n"
            f"Moves: {row['moves']}.\nExpect: {row['expect']}\n"
            for row in rows
        )
        study = _study(tmp_path_factory.mktemp("cards"), template, rows, examples)
        first = rules_of(template).count("\n") + 2
        return study, {rows[(problem.line - first) // 4]["name"]: problem.text for problem in failed_examples(study)}

    return tried


@pytest.mark.parametrize(("template", "name"), CARDS)
def test_a_card_does_what_it_says(tried, template, name):
    assert tried(template)[1].get(name) is None


@pytest.mark.parametrize("template", SHEETS)
def test_each_read_back_reads_as_the_same_card(tried, template):
    study = tried(template)[0]
    (table,) = study.tables["cards"]
    words = study.game.sheets["cards"].text.vocabulary_for(table)
    assert len(table.readings) > 30
    for reading in table.readings.values():
        assert words.read(reading.read_back).program == reading.program, reading.read_back


def test_the_one_that_cannot_be_played_is_refused_at_its_word(tmp_path):
    rows = [row for row in SHEETS["deck-builder"] if not row["expect"]]
    assert (len(CARDS), len(rows)) == (64, 1)
    with pytest.raises(InputError, match=r'Sealed Wager.*at "Secretly"'):
        _study(tmp_path, "deck-builder", rows)
