"""The balance report of one study."""

from collections.abc import Iterable, Iterator

from ...analysis.experiments.survey import Survey
from ...analysis.results.card_list import card_list_of
from ...analysis.results.result import Result
from ...analysis.runner.retraining import trainings_of
from ...analysis.study.practice import ONE_TRAINING
from ..findings.experience import experience_findings
from ..findings.finding import Finding, worst_first
from ..findings.play import has_drama, play_findings
from ..findings.playtests import verdict as playtests_verdict
from ..findings.second_opinion import with_second_opinion
from ..render.document import Block, Document, KeyFigures, Note, Viewer, section
from ..words import brief, counted, length_unit, listing, sentence
from . import basics, combinations, counters, items, play
from .common import HOW_TO_READ, subtitle, targets_table, what_it_rests_on
from .experience import experience
from .playtests import playtests
from .sheets import notice, reminders, sheet_tables

_EXPERIMENTS = {
    "items": "what each card or item is worth",
    "counts": "other numbers of players",
    "rulings": "other readings of the rules",
    "other_bots": "other bots",
    "prices": "other prices",
    "search": "a bot that searches ahead",
    "exploiter": "a learner that practises against the bots",
    "combinations": "pairs of cards",
    "ways": "the ways to win",
}


def findings_of(survey: Survey) -> list[Finding]:
    real = [playtests_verdict(survey.playtests)] if survey.playtests else []
    felt = experience_findings(survey.experience, any(least > 0 for least, _ in survey.gains.values()))
    return worst_first([*with_second_opinion(survey), *play_findings(survey), *real, *felt])


def _key_figures(result: Result) -> KeyFigures:
    unit = length_unit(result)
    metrics = {"for a typical game": f"{unit}.p50", "or more for 1 game in 20": f"{unit}.p95"}
    if result.sides == "together":
        metrics["of games are won"] = "win_rate.1"
    elif result.value("unfinished") < 0.5:
        metrics[f"won by the first of {result.study.players} players"] = f"{result.wins_metric}.1"
    if result.value("unfinished") >= 0.01:
        metrics["of games never finish"] = "unfinished"
    elif has_drama(result):
        metrics["of winners came from behind"] = "comeback"
    return KeyFigures({what: brief(result[m], m, short=True) for what, m in metrics.items() if result[m]})


def _how_to_read(survey: Survey) -> Note:
    said = [HOW_TO_READ]
    if not survey.effort:
        said.append("This page is drawn from stored results: tabletune report on the study adds the experiments.")
    for effort in ("standard", "deep"):
        if added := listing(what for name, what in _EXPERIMENTS.items() if survey.left_out.get(name) == effort):
            said.append(f"With --effort {effort}, the report also tests {added}.")
    if trainings := trainings_of(survey.study):
        several = f"The learner was trained {trainings} times, and intervals include how much those differ."
        said.append(several if trainings > 1 else ONE_TRAINING)
    return Note(" ".join(said))


def _replays(survey: Survey) -> Iterator[Block]:
    if survey.replays and survey.story:
        yield Viewer(survey.replays)
        yield Note(f"Chosen from the first {counted(survey.story.games, 'game')}.")


def _contents(survey: Survey) -> Iterator[tuple[str, str, Iterable[Block]]]:
    result, study, card_list = survey.headline, survey.study, card_list_of(survey.study)
    yield "length", "How long it takes", basics.length(result)
    yield "playtests", "Playtests", playtests(survey.playtests)
    yield "seats", "Winning" if result.sides == "together" else "Does going first win?", basics.seats(result)
    yield "roles", "Roles", basics.roles(result)
    yield "players", "Number of players", basics.player_counts(result)
    yield "variants", f"{sentence(study.game.variant)}s", basics.variants(result)
    if card_list:
        yield "sheets", f"What the {card_list.sheet} do", sheet_tables(study)
        yield "items", f"What the {card_list.sheet} are worth", items.items(survey.on_cards, card_list)
        yield "pairs", "Combinations", combinations.absences(survey.on_cards)
        yield "ways", "Ways to win", combinations.ways(survey.on_cards)
    happenings = "The economy" if card_list and card_list.priced else "What happens in a game"
    yield "counters", happenings, counters.counters(result)
    if card_list:
        yield "prices", "Prices", items.prices(survey, card_list)
    yield "maps", "Where on the board", counters.heat_maps(result)
    yield "experience", "What it is like to play", experience(survey.experience)
    yield "drama", "Drama", play.drama(survey)
    yield "skill", "Skill or luck", play.skill(survey)
    yield "replays", "Replays", _replays(survey)
    yield "robustness", "How much the assumptions matter", play.robustness(survey)
    yield "targets", "Targets", [targets_table(result)]
    yield "assumptions", "What this rests on", what_it_rests_on(study, with_sheets=False)


def balance_page(survey: Survey) -> Document:
    result, study, findings, sections = survey.headline, survey.study, findings_of(survey), []
    for name, title, content in _contents(survey):
        # Each verdict stands again beside its chart, so that a section can be read, or printed, alone.
        sections += section(name, title, [*(finding for finding in findings if finding.section == name), *content])
    heading = subtitle(study, counted(result.games, "game"))
    opening: list[Block] = [*notice(study.notes, study.warnings), _key_figures(result), _how_to_read(survey)]
    return Document(study.title, heading, findings, sections, opening=opening, reminders=reminders(study))
