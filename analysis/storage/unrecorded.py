"""Our files where there is no record of them: the first release kept none, and a copy may leave it behind."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ...sim.engine.schema.errors import InputError
from .manifest import JOURNAL, LEDGER, MANIFEST, TUNED, checksum, is_result_folder, read_manifest, table_files
from .writing import has_parquet

# In place of a checksum: we wrote the file, but cannot tell whether it has been edited since.
UNSURE = "?"
SIGNATURE = "Made with tabletune"  # in every page and Markdown file of ours


def record_from_manifest(folder: Path, recorded: Collection[str]) -> dict[str, list[str]]:
    """What a result folder itself says of its files, if its manifest is not among those `recorded`."""
    if MANIFEST in recorded or not is_result_folder(folder):
        return {}
    try:
        manifest = read_manifest(folder)
    except InputError:
        return {}
    pages = [name for name in ("index.html", "index.md") if looks_like_ours(folder, name)]
    charts = [f"index-charts/{path.name}" for path in sorted(folder.glob("index-charts/*"))]
    unsure = [LEDGER, JOURNAL, MANIFEST, *table_files(manifest["kind"]), *pages]
    unsure += [name for name in charts if looks_like_ours(folder, name)]
    record = {name: [UNSURE] for name in unsure if (folder / name).is_file()}
    for part, study in manifest["studies"].items():
        record |= {f"{part}/{name}": [digest] for name, digest in study["files"].items()}
    record |= {sheet["copy"]: [sheet["checksum"]] for sheet in manifest["sheets"].values()}
    return record | _tuned_files(folder, list(manifest["studies"]["study"]["files"]))


def _tuned_files(folder: Path, names: list[str]) -> dict[str, list[str]]:
    """The first release listed the checksums of these, but not their names: a designer's copy of one has the same."""
    listing = folder / TUNED / ".written"
    if not listing.is_file():
        return {}
    listed = listing.read_bytes()
    places = [TUNED, *(f"{TUNED}/{path.name}" for path in (folder / TUNED).glob("alternative-[0-9]"))]
    paths = [f"{place}/{name}" for place in places for name in (*names, "bot.toml")]
    digests = listed.decode(errors="replace").split()
    record = {path: digests for path in paths if (folder / path).is_file()}
    # A sheet that the tuner wrote anew has a name that the manifest does not give.
    for path in (path for place in places for path in (folder / place).glob("*.csv")):
        if checksum(path.read_bytes()) in digests:
            record.setdefault(path.relative_to(folder).as_posix(), [UNSURE])
    return record | {f"{TUNED}/.written": [UNSURE]}


def looks_like_ours(folder: Path, name: str) -> bool:
    """A signed page, a chart that such a page links to, or a table of games."""
    path, top = folder / name, PurePosixPath(name).parts[0]
    if not path.is_file():
        return False
    if top != name and top.endswith("-charts"):
        page = top.removesuffix("-charts") + ".md"
        return looks_like_ours(folder, page) and f"({name})".encode() in (folder / page).read_bytes()
    if path.suffix.lower() in (".csv", ".parquet"):
        return top == name and is_per_game_table(path)
    return top == name and SIGNATURE.encode() in path.read_bytes()


def is_per_game_table(path: Path) -> bool:
    """So that a slip of the tab key cannot replace the designer's deck, or a table of other results."""
    with path.open("rb") as file:
        start = file.read(200)
    if not start.startswith(b"PAR1") or not has_parquet():
        return not start or (start.startswith(b"game,") and b",winner,draw," in start)
    import pyarrow.parquet

    with suppress(pyarrow.ArrowException, OSError), path.open("rb") as file:
        return {"game", "winner", "draw"} <= set(pyarrow.parquet.read_schema(file).names)
    return False
