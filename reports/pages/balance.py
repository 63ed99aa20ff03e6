"""The balance report of one study."""

from collections.abc import Iterator

from ...analysis.survey.conduct import Survey
from ..document import Block, Document, Note, Viewer, section
from ..findings import Finding, basic_findings, worst_first
from ..item_findings import item_findings
from ..play_findings import play_findings
from ..words import counted, length_unit, sentence
from . import basics, experiments
from .common import subtitle, targets_table, what_it_rests_on
from .counters import counters


def findings_of(survey: Survey) -> list[Finding]:
    length = f"{length_unit(survey.headline)}.mean"
    return worst_first([*basic_findings(survey), *item_findings(survey, length), *play_findings(survey)])


def _left_out(survey: Survey) -> Iterator[Block]:
    if not survey.effort:
        yield Note("This page is drawn from stored results. `tabletune report` on the study adds the experiments.")
    elif not survey.ladder:
        yield Note("At --effort standard, the report also tests each card or item, other bots and other rulings.")


def balance_page(survey: Survey) -> Document:
    result, study = survey.headline, survey.study
    sheet = next((name for name, spec in study.game.sheets.items() if spec.named), "items")
    sections = [
        *section("length", "How long it takes", basics.length(result)),
        *section("seats", "Does going first win?" if study.players > 1 else "Winning", basics.seats(result)),
        *section("roles", "Roles", basics.roles(result)),
        *section("players", "Number of players", basics.player_counts(survey.counts, result)),
        *section("variants", f"{sentence(study.game.variant)}s", basics.variants(result)),
        *section("items", f"What the {sheet} do", experiments.items(survey)),
        *section("prices", "Prices", experiments.prices(survey)),
        *section("counters", "What happens in a game", counters(result)),
        *section("drama", "Drama", experiments.drama(survey)),
        *section("skill", "Skill or luck", experiments.skill(survey)),
        *section("replays", "Replays", [Viewer(survey.replays)] if survey.replays else []),
        *section("targets", "Targets", [targets_table(result)]),
        *section(
            "assumptions",
            "What this rests on",
            [*what_it_rests_on(study), *experiments.assumptions(survey), *_left_out(survey)],
        ),
    ]
    return Document(study.title, subtitle(study, counted(result.games, "game")), findings_of(survey), sections)
