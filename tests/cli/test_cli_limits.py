"""Each limit works just under it, and is refused just past it without much memory or work."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from cli_calls import COMMAND, tabletune
from openpyxl import Workbook

from tabletune.analysis import load_study
from tabletune.analysis.study.axes import grid, read_axes

MB = 2**20
RUN = "run shapes-and-colors --games 20"


def deck(kinds, copies=1):
    Path("deck.csv").write_text(
        "name,count,effect\n" + "".join(f"Card {n},{copies},move\n" for n in range(kinds)), encoding="utf-8"
    )
    return f"{RUN} --set deck.file=deck.csv"


def board(tiles):
    Path("board.csv").write_text("color,shape\n" + "red,star\n" * tiles, encoding="utf-8")
    return f"{RUN} --set board.file=board.csv"


def text_file(size):
    rows = "name,count,effect,art\n" + "".join(f"Card {n},1,move,{'x' * 41_000}\n" for n in range(500))
    Path("deck.csv").write_bytes(rows.ljust(size, "\n").encode())
    return f"{RUN} --set deck.file=deck.csv"


def packed_file(size):
    book, data = Workbook(), io.BytesIO()
    for row in (["name", "count", "effect"], ["Hop", 5, "move"]):
        book.active.append(row)
    book.save(data)
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/art.bmp", bytes(size - sum(part.file_size for part in archive.infolist())))
    Path("deck.xlsx").write_bytes(data.getvalue())
    return f"{RUN} --set deck.file=deck.xlsx"


def comments(rows):
    Path("deck.csv").write_text("name,count,effect\nHop,5,move\n" + "# to do\n" * (rows - 2), encoding="utf-8")
    return f"{RUN} --set deck.file=deck.csv"


def columns(count):
    Path("deck.csv").write_text(
        "art," * (count - 3) + "name,count,effect\n" + "," * (count - 3) + "Hop,5,move", encoding="utf-8"
    )
    return f"{RUN} --set deck.file=deck.csv"


# Each limit, a command for a given size, and the limit as its message shows it.
LIMITS = {
    "generated tiles": (2000, lambda n: f"{RUN} --set board.tiles={n} --set board.count=100", "2,000"),
    "tiles in a sheet": (2000, board, "2,000"),
    "kinds of card": (500, lambda n: deck(n, 10), "500"),
    "cards": (5000, lambda n: f"{deck(2)} --set cards.card_0.count={n - 1}", "5,000"),
    "bytes": (20 * MB, text_file, "20 MB"),
    "bytes unpacked": (20 * MB, packed_file, "20 MB"),
    "rows": (20_000, comments, "20,000"),
    "columns": (256, columns, "256"),
    "games": (10**12, lambda n: f"run shapes-and-colors --precision 0.05 --games {n}", "1,000,000,000,000"),
    "sweep points": (100_000, lambda n: f"sweep shapes-and-colors --vary board.seed=1..{n}", "100,000"),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def under_caps(line, cpu_seconds):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2000 * MB, 2000 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    # Each thread reserves addresses that it never uses, and those count against the cap.
    few_threads = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [*COMMAND, *line.split(), "--jobs", "2"]
    return subprocess.run(command, preexec_fn=cap, env=few_threads, capture_output=True, encoding="utf-8")


capped = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


@capped
@pytest.mark.slow
@pytest.mark.parametrize("name", LIMITS)
def test_just_past_a_limit_is_refused_in_2_gb_and_5_cpu_seconds(name):
    limit, command, shown = LIMITS[name]
    done = under_caps(command(limit + 1), cpu_seconds=5)
    assert (done.returncode, shown in done.stderr) == (2, True), done.stderr


@capped
@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in LIMITS if name != "sweep points"])
def test_at_a_limit_it_works_in_2_gb(name):
    limit, command, _ = LIMITS[name]
    tabletune(RUN)  # so that the capped process need not compile
    done = under_caps(command(limit), cpu_seconds=120)
    assert (done.returncode, "win share" in done.stdout) == (0, True), done.stderr


def test_a_grid_of_the_most_points_is_accepted():
    varied = {"board.seed": "1..1000", "board.tiles": "101..200"}
    assert len(grid(read_axes(load_study("shapes-and-colors"), varied, "--vary", fine=False))) == 100_000


def test_a_vast_grid_is_refused_before_it_is_made():
    line = "sweep shapes-and-colors --vary board.seed=0..1000000000 --vary seed=0..1000000000000"
    assert "the most is 100,000" in tabletune(line, code=2).stderr


def test_a_small_ods_file_that_stands_for_a_vast_table_is_refused():
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table"))
    cell = '<table:table-cell table:number-columns-repeated="200" office:value-type="float" office:value="1"/>'
    table = f'<table:table><table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row></table:table>'
    with zipfile.ZipFile("deck.ods", "w") as archive:
        archive.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    assert "more than 20,000 rows" in tabletune(f"{RUN} --set deck.file=deck.ods", code=2).stderr
