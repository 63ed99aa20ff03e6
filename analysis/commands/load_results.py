"""Open a result folder without playing a game."""

from contextlib import closing
from pathlib import Path

from ...sim.engine.schema.errors import InputError
from ..results.result import Result
from ..runner.loading import stored_study
from ..storage.ledger import Ledger
from ..storage.manifest import LEDGER, MANIFEST, NOTHING_STORED, is_result_folder, read_manifest, stored_results
from .compare import Comparison, stored_comparison
from .points import Sweep
from .run import stored_run
from .sweep import stored_sweep


def load_results(folder: str | Path) -> Result | Sweep | Comparison:
    """What `run`, `sweep` or `compare` stored with `out`."""
    folder = Path(folder).absolute()
    folder = stored_results(folder) or folder
    if not is_result_folder(folder):
        raise InputError(f"{folder} is not a result folder: it has no {MANIFEST} of tabletune's.")
    manifest = read_manifest(folder)
    if manifest["kind"] == "tune":
        raise InputError(
            f"{folder} holds a tuning, whose report is {folder / 'index.html'}. "
            f"For the tuned design, name {folder / 'tuned'}."
        )
    if not (folder / LEDGER).exists():
        raise InputError(NOTHING_STORED)
    study = stored_study(folder, "study")
    with closing(Ledger(folder / LEDGER)) as ledger:
        if manifest["kind"] == "compare":
            return stored_comparison(study, stored_study(folder, "b"), manifest, ledger)
        if manifest["kind"] == "sweep":
            return stored_sweep(study, folder, manifest, ledger)
        return stored_run(study, manifest, ledger)
