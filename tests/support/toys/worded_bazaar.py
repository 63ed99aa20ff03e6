"""The bazaar, with a sheet that says what each card does in words or in columns."""

from dataclasses import replace
from pathlib import Path

import bazaar

from tabletune.sim import Deck, Flags, GameDesign, Ints, TextColumn, column, sheet
from tabletune.sim import language as words

SENTENCES = {"advance": "Advance {} spaces.", "gain": "Gain {} coins."}


class Cards(Deck):
    held: Flags = column("Kept in the hand", blank=False)
    effect: Ints = column("What it does", required=True, choices=tuple(SENTENCES))
    amount: Ints = column("Spaces or coins", blank=1, low=0, high=20)


def as_text(row):
    return {"text": SENTENCES[row["effect"]].format(row["amount"])}


def as_columns(row, reading):
    for number in reading.numbers[:1]:
        for effect, sentence in SENTENCES.items():
            if bazaar.VOCABULARY.read(sentence.format(number.value), held=row["held"]).program == reading.program:
                return {"effect": effect, "amount": number.value}
    return None


TEXTS = TextColumn(
    bazaar.VOCABULARY,
    held=lambda row: row["held"],
    replaces=("effect", "amount"),
    as_text=as_text,
    as_columns=as_columns,
)


class Design(GameDesign):
    cards: Cards = sheet(Cards, Path("worded_bazaar.csv"), group="deck", text=TEXTS)
    programs: words.Programs = words.programs()


def prepare(design, inputs):
    (table,) = inputs.tables["cards"]
    readings = [
        bazaar.VOCABULARY.read(as_text(row)["text"], held=row["held"]) if row["effect"] else table.readings.get(index)
        for index, row in enumerate(table.rows)
    ]
    words.load(design.programs, readings, design.cards.key)


GAME = replace(bazaar.GAME, design=Design, prepare=prepare)
