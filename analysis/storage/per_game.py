"""A table with a row for each game, written as the games are played."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...sim.engine.loop import job as col
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator
from ..stats.column_map import column_map_of
from ..stats.metrics import DRAMA
from .ownership import OwnFiles
from .unrecorded import is_per_game_table
from .writing import draft_of, has_parquet, to_csv

if TYPE_CHECKING:
    import pandas as pd

# pyarrow makes a row group of each write, and keeps a note of every one until the file is closed.
_CELLS_AT_ONCE = {".parquet": 2**22, ".csv": 2**18}


def per_game_frame(simulator: Simulator, first: int, rows: Words) -> "pd.DataFrame":
    import pandas as pd

    game, at = simulator.game, simulator.columns.blocks
    finished = rows[:, col.FINISHED] == 1

    def named(codes: Words, names: Sequence[str]) -> Any:
        return pd.Categorical.from_codes(codes, pd.Index(names))

    def where(known: Any, values: Words) -> Any:
        return pd.arrays.IntegerArray(values.astype(np.int64), ~known)

    shares, turns = rows[:, at["shares"] : at["shares"] + simulator.players], rows[:, col.TURNS_PLAYED]
    table: dict[str, Any] = {"game": np.arange(first, first + len(rows))}
    if simulator.variants:
        table[game.variant] = named(rows[:, col.VARIANT], simulator.variants)
    table["winner"] = where(shares.max(axis=1) == col.WHOLE_WIN, shares.argmax(axis=1) + 1)
    table |= {"draw": rows[:, col.DRAW] == 1, "unfinished": ~finished}
    table |= {"turns": turns, "rounds": rows[:, col.ROUNDS_PLAYED]}
    if game.timed:
        table["minutes"] = rows[:, col.TIME_PLAYED] / col.PER_SECOND / 60
    ratios = column_map_of(simulator).ratios
    for name in (name for name in DRAMA if name in ratios):
        top, bottom, unit, *_ = ratios[name]
        counts = rows[:, bottom] == 1
        table[name] = where(counts, rows[:, top]) if unit == 1 else np.where(counts, rows[:, top] / unit, np.nan)
    for seat in range(simulator.players):
        table[f"win_share.{seat + 1}"] = shares[:, seat] / col.WHOLE_WIN
        table[f"place.{seat + 1}"] = where(finished, rows[:, at["places"] + seat])
        table[f"bot.{seat + 1}"] = named(rows[:, at["seated_bots"] + seat], simulator.bots)
        if game.scored:
            table[f"score.{seat + 1}"] = where(finished, rows[:, col.SCORES + seat])
        if game.roles:
            table[f"role.{seat + 1}"] = named(rows[:, at["seated_roles"] + seat], game.roles)
    table |= {f"counters.{name}": rows[:, entry.column] for name, entry in simulator.columns.counters.items()}
    return pd.DataFrame(table)


@contextmanager
def per_game_writer(path: str | Path, simulator: Simulator) -> Iterator[Callable[[int, Words], None]]:
    path = Path(path)
    if path.suffix.lower() not in _CELLS_AT_ONCE:
        raise InputError(f"--per-game is {path}, but must end in .parquet or .csv.")
    if path.suffix.lower() == ".parquet" and not has_parquet():
        raise InputError(f"--per-game is {path}, but Parquet needs pyarrow, which is not installed. End it in .csv.")
    if path.is_file() and not is_per_game_table(path):
        raise InputError(f"--per-game would replace {path}, which is not a per-game table. Choose another name.")
    files = OwnFiles(path.parent)
    files.check([path.name])
    with draft_of(path) as draft, ExitStack() as closing:
        file = closing.enter_context(draft.open("wb"))
        parquet: Any = None
        waiting: list[Words] = []
        written = 0

        def flush() -> None:
            nonlocal parquet, written
            frame = per_game_frame(simulator, written, np.concatenate(waiting))
            waiting.clear()
            if path.suffix.lower() == ".csv":
                file.write(to_csv(frame, written == 0).removeprefix("\ufeff").encode())
            else:
                import pyarrow.parquet

                table = pyarrow.Table.from_pandas(frame, preserve_index=False, nthreads=1)
                if parquet is None:
                    writer = pyarrow.parquet.ParquetWriter(file, table.schema, write_statistics=False)
                    parquet = closing.enter_context(writer)
                parquet.write_table(table)
            written += len(frame)

        def write(first: int, rows: Words) -> None:
            assert first == written + sum(map(len, waiting)), "rows come in order"
            waiting.append(rows)
            if sum(part.size for part in waiting) >= _CELLS_AT_ONCE[path.suffix.lower()]:
                flush()

        yield write
        if waiting:
            flush()
        closing.close()
        files.write({path.name: draft})
