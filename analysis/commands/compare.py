"""`compare`: what a change did, measured on paired games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ...sim.engine.schema.errors import InputError
from ..inputs.toml import flatten
from ..results.paired import Difference
from ..results.result import WORTHS, Result, Timing, as_json
from ..results.worth import copies_of
from ..runner.fair_training import about_trainings, trained_alike
from ..runner.loading import StudyLike, attempt, prepared
from ..runner.precision import check_precision, fill
from ..runner.request import Request
from ..runner.resuming import runner_and_folder
from ..runner.runner import Options
from ..runner.weighing import restore_worths, unless_bars_break_the_rules, weigh
from ..stats.estimates import Estimate
from ..stats.metrics import SINGLE, SPREADS, card_sheet
from ..storage.ledger import Ledger
from ..storage.manifest import NOTHING_STORED
from ..study.edits import edits_from_keys, find_edits
from ..study.probe import asked_cards, card_names, cards_to_weigh, worth_asking
from ..study.study import Study, at_players
from ..study.targets import can_bar

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Alone:
    """One of several edits, made by itself. If that design is invalid, it has an `error` instead."""

    edit: str
    difference: Difference | None
    error: str | None = None


@dataclass(frozen=True)
class Comparison:
    """`difference[metric]` is B's figure minus A's, and `changes` says what differs between the studies."""

    difference: Difference
    changes: list[str]
    alone: list[Alone]
    notes: list[str]

    @property
    def a(self) -> Result:
        return self.difference.a

    @property
    def b(self) -> Result:
        return self.difference.b

    @property
    def different(self) -> bool:
        """Whether any figure differs beyond noise, allowing for how many were looked at."""
        return bool(self.difference.real)

    @property
    def table(self) -> "pd.DataFrame":
        """A row a metric: a, b, their difference with its low and high, and whether it is `real`."""
        import pandas as pd

        rows = {}
        for name in self.difference.metrics:
            a, b, change = self.a[name], self.b[name], self.difference[name]
            if a and b and change:
                rows[name] = [a.value, b.value, *vars(change).values(), name in self.difference.real]
        columns = ["a", "b", "difference", "low", "high", "real"]
        return pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis("metric")

    def to_json(self) -> dict[str, Any]:
        alone = [
            {"edit": one.edit, "error": one.error, "difference": one.difference and _json(one.difference)}
            for one in self.alone
        ]
        fields = {"a": self.a.to_json(), "b": self.b.to_json(), "difference": _json(self.difference)}
        return fields | {
            "changes": self.changes,
            "different": self.different,
            "real": self.difference.real,
            "alone": alone,
        }


def _json(difference: Difference) -> dict[str, Any]:
    known = set(difference.metrics)

    def of(name: str) -> dict[str, float | None] | None:
        return as_json(difference[name]) if name in known else None

    fields: dict[str, Any] = {name: of(name) for name in SINGLE}
    fields |= {name: of(f"{name}.mean") for name in SPREADS}
    fields |= {family: list(map(as_json, _by_seat(difference, family))) for family in ("win_share", "win_rate")}
    worths = [f"{family}." for family in WORTHS] if difference.a.worths.keys() & difference.b.worths.keys() else []
    for family in ("bots.", "roles.", "counters.", *worths):
        fields[family[:-1]] = {
            name.removeprefix(family): of(name) for name in difference.metrics if name.startswith(family)
        }
    return fields


def _by_seat(difference: Difference, family: str) -> list[Estimate | None]:
    return [difference[name] for name in difference.metrics if name.startswith(f"{family}.")]


def _changes_in_wins(request: Request) -> list[Estimate | None]:
    difference = request.differences()[0].as_trained
    return _by_seat(difference, difference.a.wins_metric)


def _changed_cards(a: Study, b: Study) -> list[str]:
    """The keys of those that both have in play, but with other cells."""
    sheet = card_sheet(a.game)
    if sheet is None or sheet != card_sheet(b.game):
        return []
    before, after = (study.tables_in_words[sheet][0] for study in (a, b))
    rows = [{card: table.rows[index] for card, index in table.index.items()} for table in (before, after)]
    changed = [card for card, row in rows[1].items() if _filled(row) != _filled(rows[0].get(card, {}))]
    return [card for card in changed if copies_of(a, card) and copies_of(b, card)]


def _filled(row: Mapping[str, Any]) -> dict[str, Any]:
    return {header: cell for header, cell in row.items() if cell is not None}


def _cards_to_weigh(a: Study, b: Study, worth: str | Sequence[str] | None) -> dict[str, list[str]]:
    """For each side. A card with a target on either is measured on both."""
    asked = asked_cards([a, b], worth) if worth is not None else worth_asking(b, _changed_cards(a, b))
    wanted = {*asked, *cards_to_weigh(a), *cards_to_weigh(b)}
    sides = {"a": a, "b": b} if wanted else {}
    return {
        side: [card for card in card_names(study) if card in wanted and can_bar(study.game)]
        for side, study in sides.items()
    }


class _Pairing:
    """A, B, and where there are several edits, A with each alone: all on the same games."""

    def __init__(self, a: Study, b: Study, keys: Sequence[str]) -> None:
        both_own = a.source.files and b.source.files and a.source.is_python == b.source.is_python
        if not both_own and a.game is not b.game:
            raise InputError(f"{a.game.title} and {b.game.title} are different games, so their games cannot be paired.")
        self.notes = [] if a.seed == b.seed else [f"Both are played with A's seed, {a.seed}, so that their games pair."]
        if a.learns or b.learns:
            self.notes.append(
                f"Each design's learners are trained afresh on it. {about_trainings(a if a.learns else b)}"
            )
        self.a, self.b = a, b.set({"seed": a.seed, "games": a.games})
        self.edits = edits_from_keys(a, self.b, keys) if keys else find_edits(a, self.b)
        self.alone = [attempt(edit.apply, a) for edit in self.edits] if len(self.edits) > 1 else []
        self.request = Request([a, self.b, *(study for study in self.alone if isinstance(study, Study))], a.games)

    @property
    def described(self) -> dict[str, Any]:
        """For a result folder: what each of the request's designs is."""
        alone = [
            {"edit": edit.text, "error": made} if isinstance(made, str) else {"edit": edit.text}
            for edit, made in zip(self.edits, self.alone, strict=False)
        ]
        return {"changes": [edit.text for edit in self.edits], "alone": alone, "notes": self.notes}


def compare(
    a: StudyLike,
    b: StudyLike | None = None,
    *,
    vs: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    worth: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Comparison:
    """Compare two studies or result folders, or one with itself changed by `vs`.

    With `precision`, it plays until the difference in each win share is known to within that.
    `worth` names cards whose worth to measure, or "*" for all. By default it is those that differ, if one or two do.
    """
    if b is None and not vs:
        raise InputError("There is nothing to compare with. Name a second study, or add --vs KEY=VALUE.")
    check_precision(precision)
    first, changes = prepared(a, games, seed), flatten(vs or {}, "--vs")
    second = first if b is None else prepared(b, games, seed)
    if "players" in changes:
        second = at_players(second, int(second.param("players").validate(changes["players"], "--vs: players") or 0))
    keys = list(changes) if b is None else []
    first, second, equalised = trained_alike(first, second.set(changes, "--vs"), changes)
    pairing = _Pairing(first, second, keys)
    pairing.notes += equalised
    pairing.b.simulator()
    studies = {"study": pairing.a, "b": pairing.b}
    cards = _cards_to_weigh(pairing.a, pairing.b, worth)
    described = pairing.described | ({"worth": cards, "named": worth is not None} if cards else {})
    with runner_and_folder(out, "compare", studies, keys, overwrite, options) as (runner, folder):
        cap = None if games is None else first.games
        fill(runner, pairing.request, precision, cap, _changes_in_wins, folder, **described)
        done = _comparison(pairing.request, described, runner.timing)
        with unless_bars_break_the_rules(runner, bool(worth) or first.targets.has_worths or second.targets.has_worths):
            for side, its in cards.items():
                weigh(runner, getattr(done, side), its, f"{pairing.request.key} {side}")
        if folder:
            stored = stored_comparison(pairing.a, pairing.b, folder.manifest, folder.ledger)
            folder.write_frame("differences", stored.table.reset_index())
        return done


def stored_comparison(a: Study, b: Study, manifest: dict[str, Any], ledger: Ledger) -> Comparison:
    """The edits are as the folder lists them: a later release might find them in another order."""
    design = manifest["designs"][-1] if manifest["designs"] else None
    totals = ledger.best(design["key"], design["games"]) if design else None
    if design is None or totals is None:
        raise InputError(NOTHING_STORED)
    pairing = _Pairing(a, b, manifest["asks"])
    remade = {edit.text: made for edit, made in zip(pairing.edits, pairing.alone, strict=False)}
    played = [one["edit"] for one in design["alone"] if "error" not in one]
    # A study only lends a result its names and targets, so A can stand in for one that cannot be made again.
    studies = [
        made if isinstance(made := remade.get(edit), Study) else at_players(a, tally.column_map.players)
        for edit, tally in zip(played, totals.tallies[2:], strict=True)
    ]
    done = _comparison(Request([a, b, *studies], totals.games, totals=totals), design)
    for side, cards in design.get("worth", {}).items():
        restore_worths(ledger, getattr(done, side), cards, f"{design['key']} {side}")
    return done


def _comparison(request: Request, described: Mapping[str, Any], timing: Timing | None = None) -> Comparison:
    together, *apart = request.differences(timing)
    alone = [
        Alone(one["edit"], None if "error" in one else apart.pop(0), one.get("error")) for one in described["alone"]
    ]
    for side, cards in described["worth"].items() if described.get("named") else ():
        getattr(together, side).asked = cards
    return Comparison(together, described["changes"], alone, described["notes"])
