"""The training that learners get where designs are set side by side, so that none is favoured by it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ...sim.engine.schema.params import show
from ..study.practice import ONE_TRAINING, adapted, learners_of
from ..study.study import Study
from .retraining import retrained, trainings_of

_AMOUNTS = ("games", "trainings", "adapts_from", "adapts_for")


def about_trainings(study: Study) -> str:
    if (count := trainings_of(study)) < 2:
        return ONE_TRAINING
    return (
        f"Each design has {count}, trained apart, so intervals include the noise of training. That part narrows with "
        "bot.learner.trainings, and not with more games."
    )


def trained_alike(a: Study, b: Study, asked: Collection[str]) -> tuple[Study, Study, list[str]]:
    """Two designs to compare, and a note if B's training had to be made A's. Keys that are `asked` for stay."""
    changes = {
        key: a.param(key).default
        for bot in set(learners_of(a)) & set(learners_of(b))
        for amount in _AMOUNTS
        if (key := f"bot.{bot}.{amount}") not in asked and a.param(key).default != b.param(key).default
    }
    # Where nothing else differs, it is the trainings that are being compared.
    if changes and b.set(changes | {"seed": a.seed}).identity != a.identity:
        said = ", ".join(f"{key} = {show(value)}" for key, value in sorted(changes.items()))
        return retrained(a), retrained(b.set(changes)), [f"Both have A's {said}, so that their training is equal."]
    return retrained(a), retrained(b), []


def learners_adapt(study: Study, keys: Iterable[str]) -> bool:
    """Whether a sweep's learners start from the study's own. They cannot where it varies the bots or whole sheets.

    The study must ask for it, since short practice does not find a new way to play that a price has opened.
    """
    asked = {key.rpartition(".")[2] for key in study.given if key.startswith("bot.")}
    if "adapts_for" not in asked or "adapts_from" in asked:
        return False
    changed = [key for key in keys if key not in ("players", "seed")]
    return bool(changed) and not any(
        key == "bots" or key.startswith("bot.") or key.endswith((".file", ".sheet")) for key in changed
    )


def for_a_point(study: Study, changes: Mapping[str, Any]) -> Study:
    """One design of a sweep. `study` has that design's number of players."""
    if learners_of(study) and learners_adapt(study, changes):
        return adapted(retrained(study), changes)
    return retrained(study.set(changes))
