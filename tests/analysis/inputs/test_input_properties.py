"""Whatever is typed or saved, the readers give a result or a message, and never a traceback."""

import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sheet_samples import DECK, SAMPLES, as_csv, read, saved, workbook

from tabletune.analysis import InputError, load_study
from tabletune.analysis.inputs.sheets.cells import text_of
from tabletune.analysis.inputs.sheets.reading import read_sheet
from tabletune.analysis.inputs.toml import parse_settings, parse_vary
from tabletune.analysis.study.axes import grid, read_axes
from tabletune.sim.games import shipped_games

pytestmark = pytest.mark.slow


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


AWKWARD = [
    "",
    " ",
    "0",
    "-1",
    "1.5",
    "1,000",
    "1e999",
    "nan",
    "inf",
    "9" * 5000,
    "0x" + "f" * 5000,
    "²",
    "٣",
    "true",
    "Total",
    "GO",
    "#",
    "-",
    "'",
    "'=",
    '"',
    "[",
    "[]",
    "[[1]]",
    "[1, 2]",
    "{a=1}",
    "{}",
    "2026-01-01",
    "12:00:00",
    "1..3",
    "..",
    "1..3:0",
    "0..1e9",
    "\0",
    "\n",
    "\u200b",
    "~",
    "~nobody/x",
    "a" * 300,
    "random",
    "search",
    "name",
    "\ud800",
]
TEXT = st.sampled_from(AWKWARD) | st.text(max_size=8) | st.text("0123456789.,-:e[]\"' ", max_size=8)
STUDIES = [load_study(game) for game in shipped_games()]
OTHER_KEYS = [
    "game",
    "bots",
    "roles",
    "bot",
    "bot.x",
    "bot.x.base",
    "bot.search.rollout",
    "bot.random.base",
    "targets",
    "targets.seat_gap",
    "targets.for_players",
    "targets.2_players.turns.p50",
    "sweep.players",
    "tune.players",
]


@st.composite
def keyed(draw):
    """A study, and a key that it has or nearly has."""
    study = draw(st.sampled_from(STUDIES))
    cells = [
        f"{name}.{row}.{header}"
        for name, spec in study.game.sheets.items()
        if spec.named
        for row in list(study.tables[name][0].index)[:2]
        for header in spec.columns
    ]
    groups = [group for group in (study.values, study.bot_keys, cells, OTHER_KEYS) if group]
    return study, draw(st.one_of(*(st.sampled_from(list(group)) for group in groups), TEXT))


@seeded(400)
@given(keyed(), TEXT)
def test_set(keyed, value):
    study, key = keyed
    with suppress(InputError):
        load_study(study, parse_settings([f"{key}={value}"]))


@seeded(400)
@given(keyed(), st.lists(TEXT, min_size=1, max_size=3), st.sampled_from([",", "..", ":"]), st.booleans())
def test_vary(keyed, values, between, fine):
    study, key = keyed
    with suppress(InputError):
        axes = read_axes(study, parse_vary([f"{key}={between.join(values)}"]), "--vary", fine)
        load_study(study, grid(axes)[-1])


@seeded(300)
@given(keyed(), st.lists(TEXT, min_size=1, max_size=3), st.sampled_from(["{} = {}", '"{}" = "{}"', "[{}]\n{}"]))
def test_study_files(tmp_path_factory, keyed, values, line):
    study, key = keyed
    path = tmp_path_factory.getbasetemp() / "generated.toml"
    text = f'game = "{study.source.name}"\n' + line.format(key, "".join(values))
    path.write_bytes(text.encode(errors="surrogatepass"))
    with suppress(InputError):
        load_study(path)


@pytest.mark.parametrize("kind", SAMPLES)
@seeded(150)
@given(edits=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 8), TEXT), max_size=5), width=st.integers(1, 9))
def test_sheets_with_any_cells(kind, edits, width):
    spec, clean = SAMPLES[kind]
    rows = [list(row) for row in clean[:4]]
    rows[-1] = rows[-1][:width]
    for row, column, text in edits:
        rows[row][column % len(rows[row])] = text.replace("\ud800", "")
    with suppress(InputError):
        read(as_csv(rows), spec)


def spliced(data, at, cut, insert):
    at %= len(data)
    return data[:at] + insert + data[at + cut :]


SPLICES = st.tuples(st.integers(0, 10_000), st.integers(0, 30), st.binary(max_size=4) | st.sampled_from([b'"', b"9"]))
CLEAN_CSV, CLEAN_XLSX = as_csv(SAMPLES["deck"][1][:5]), saved(workbook(Deck=SAMPLES["deck"][1][:3]))


@seeded(300)
@given(st.sampled_from([CLEAN_CSV, CLEAN_CSV.decode().encode("utf-16"), CLEAN_XLSX]), SPLICES)
def test_damaged_files(data, splice):
    with suppress(InputError):
        read_sheet(spliced(data, *splice), "sheet", DECK)


@seeded(100)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml"]), SPLICES)
def test_workbooks_damaged_inside(part, splice):
    damaged = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(CLEAN_XLSX)) as source, zipfile.ZipFile(damaged, "w") as target:
        for name in source.namelist():
            target.writestr(name, spliced(source.read(name), *splice) if name == part else source.read(name))
    with suppress(InputError):
        read_sheet(damaged.getvalue(), "sheet", DECK)


@seeded(200)
@given(st.text(st.characters(exclude_categories=["C"]), min_size=1).filter(text_of), st.sampled_from(",;\t"))
def test_any_name_is_kept(name, delimiter):
    rows = [["name", "count", "effect"], [f"{name}.", "2", "move"], ["Nap and rest", "1", "skip"]]
    found = read(as_csv(rows, delimiter=delimiter))
    assert [row["name"].lstrip("'") for row in found] == [text_of(row[0]).lstrip("'") for row in rows[1:]]
