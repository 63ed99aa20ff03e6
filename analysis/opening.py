"""Open a result folder without playing a game."""

from contextlib import closing
from pathlib import Path

from ..sim.engine.errors import InputError
from .comparing import Comparison, stored_comparison
from .loading import stored_study
from .result import Result
from .running import NOTHING_STORED, stored_run
from .storage.folder import LEDGER
from .storage.manifest import MANIFEST, is_result_folder, read_manifest
from .sweeping import Sweep, stored_sweep
from .work.ledger import Ledger


def load_results(folder: str | Path) -> Result | Sweep | Comparison:
    """What `run`, `sweep` or `compare` stored with `out`."""
    folder = Path(folder).absolute()
    if not is_result_folder(folder):
        raise InputError(f"{folder} is not a result folder: it has no {MANIFEST} of tabletune's.")
    manifest = read_manifest(folder)
    if not (folder / LEDGER).exists():
        raise InputError(NOTHING_STORED)
    study = stored_study(folder, "study")
    with closing(Ledger(folder / LEDGER)) as ledger:
        if manifest["kind"] == "compare":
            return stored_comparison(study, stored_study(folder, "b"), manifest, ledger)
        return (stored_sweep if manifest["kind"] == "sweep" else stored_run)(study, manifest, ledger)
