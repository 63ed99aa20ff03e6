"""`tune`: say what you want, and get the smallest change that achieves it."""

from pathlib import Path
from typing import Unpack, overload

from ...sim.engine.schema.limits import MAX_GAMES
from ...sim.engine.schema.params import Param
from ..runner.loading import StudyLike, prepared
from ..runner.resuming import runner_and_folder
from ..runner.runner import Options
from ..storage.folder import Folder
from ..storage.manifest import TUNED
from .bots import BotTuner
from .designs import DesignTuner
from .outcomes import BotFit, Tuning
from .saving import refuse_to_replace_the_study, study_files


class TuneOptions(Options, total=False):
    budget: int | None
    games: int | None
    seed: int | None
    out: str | Path | None
    overwrite: bool


@overload
def tune(study: StudyLike, *, bot: None = None, **options: Unpack[TuneOptions]) -> Tuning: ...
@overload
def tune(study: StudyLike, *, bot: str, **options: Unpack[TuneOptions]) -> BotFit: ...
def tune(
    study: StudyLike,
    *,
    bot: str | None = None,
    budget: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Tuning | BotFit:
    """Find the smallest change to the keys in `[tune]` that meets `[targets]`, or fit the weights of `bot`.

    `budget` is the most games in all, and `games` a full run of one design at one player count.
    `out` is a result folder: the same call resumes from it, and the tuned study is written to `out/tuned`.
    """
    from threadpoolctl import threadpool_limits

    study = prepared(study, games, seed)
    if budget is not None:
        budget = int(Param(1, "", 1, MAX_GAMES).validate(budget, "--budget") or 0)
    tuner = DesignTuner(study, budget) if bot is None else BotTuner(study, bot, budget)
    if out is not None:
        refuse_to_replace_the_study(study, Path(out))
    asks = {"bot": tuner.bot if isinstance(tuner, BotTuner) else None}
    with (
        runner_and_folder(out, "tune", {"study": study}, asks, overwrite, options) as (runner, folder),
        # The model's matrices are small: more threads only wait for each other, and could round differently.
        threadpool_limits(1, "blas"),
    ):
        done = tuner.run(runner)
        if folder:
            files = _bot_files(done) if isinstance(done, BotFit) else _design_files(done, folder)
            placed = {f"{TUNED}/{name}": data for name, data in files.items()}
            folder.files.write(placed, outdated=lambda name: name.startswith(f"{TUNED}/"))
            done.path = folder.path / TUNED / "study.toml"
    return done


def _bot_files(fit: BotFit) -> dict[str, bytes]:
    heading = f"{fit.name} is {fit.bot} with its weights fitted to win at this table."
    return study_files(fit.study, heading) | {"bot.toml": fit.toml.encode()}


def _design_files(tuning: Tuning, folder: Folder) -> dict[str, bytes]:
    folder.write_frame("results", tuning.table)
    files: dict[str, bytes] = {}
    for number, design in enumerate([tuning.best, *tuning.alternatives]):
        verdict = "It meets every target." if design.met else "It was NOT shown to meet every target."
        if design.harms:
            verdict += f" It makes these worse: {', '.join(dict.fromkeys(h.guard.metric for h in design.harms))}."
        heading = "\n".join([f"Tuned from {tuning.study.name}. {verdict}", *map(str, design.changes)])
        place = f"alternative-{number}/" if number else ""
        files |= {place + name: data for name, data in study_files(design.study, heading).items()}
    return files
