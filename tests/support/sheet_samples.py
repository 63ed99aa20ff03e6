"""Every kind of sheet as rows of text, and ways to save and read them."""

import csv
import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from tabletune.analysis import InputError, load_study
from tabletune.analysis.inputs.sheets.reading import read_sheet
from tabletune.configs import CUSTOM
from tabletune.sim import Deck, Flags, Floats, Ints, column, sheet
from tabletune.sim.games import shipped_games


class Loot(Deck):
    """A custom game's sheet with no column of words, so that any row of numbers could be a card."""

    gold: Ints = column("What it pays", blank=0, low=-5000, high=5000)
    chance: Floats = column("Its odds", blank=0.0, low=0, high=10_000)
    cursed: Flags = column("It cannot be sold", blank=False)


LOOT = sheet(Loot, "loot.csv", group="loot")
LOOT_ROWS = [
    ["name", "count", "gold", "chance", "cursed"],
    ["Épée", "4", "12", "0.5", "no"],
    ["Idol, cracked", "2", "-3", "1.125", "yes"],
    ["Crown", "1", "1200", "2", "no"],
]


HIGH_CARD = """
from tabletune.sim import *

class Cards(Deck):
    cost: Ints = column("Cost", blank=0)
    vp: Ints = column("Points", blank=0)

class Design(GameDesign):
    cards: Cards = sheet(Cards, "cards.csv", group="deck")

class State(GameState):
    deck: Pile = pile("cards")

def apply(state, design, action):
    card = draw(state, state.deck)
    state.score[state.seat] = design.cards.cost[card] + design.cards.vp[card]
    if state.seat == 1:
        highest_score_wins(state)
    end_turn(state, design)

GAME = Game(title="High card", state=State, design=Design, apply=apply, scored=True)
"""


def _shipped():
    for study in map(load_study, [*shipped_games(), CUSTOM]):
        for name, spec in study.game.sheets.items():
            text = (study.files(name) or [spec.example])[0].read_text(encoding="utf-8")
            yield Path(spec.file or spec.example).stem, (spec, list(csv.reader(text.splitlines())))


SAMPLES = dict(_shipped()) | {"loot": (LOOT, LOOT_ROWS)}
DECK, BOARD = SAMPLES["deck"][0], SAMPLES["board"][0]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def typed(cell):
    try:
        return float(cell)
    except (TypeError, ValueError):
        return {"yes": True, "no": False, "": None}.get(cell, cell)


def workbook(**tabs):
    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(list(map(typed, row)))
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def edited(data, old, new):
    """A workbook as another program would have written it."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(result, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return result.getvalue()


def read(data, spec=DECK, tab=None):
    """The rows of the one table in a file."""
    (table,) = read_sheet(data.encode() if isinstance(data, str) else data, "sheet", spec, tab)
    return table.rows


def refusal(data, spec=DECK, tab=None):
    with pytest.raises(InputError) as error:
        read(data, spec, tab)
    return str(error.value)


def through_libreoffice(paths, kind, folder, *options):
    """Open each file in LibreOffice, and save it in `folder` as another kind."""
    soffice = shutil.which("soffice")
    if not soffice:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice (soffice) is not installed")
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", *options, "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{kind.partition(':')[0]}" for path in paths]
