"""The part of a report that fixes and fair prices start from, without its other experiments."""

from dataclasses import replace
from pathlib import Path

from tabletune.analysis import load_study
from tabletune.analysis.experiments.budget import plan_budget
from tabletune.analysis.experiments.items import measure_items
from tabletune.analysis.experiments.prices import measure_dear_items
from tabletune.analysis.experiments.survey import Survey
from tabletune.analysis.experiments.worth_targets import weigh_for_targets
from tabletune.analysis.fixing.allowance import plan_allowance
from tabletune.analysis.fixing.fair_prices import fair_prices
from tabletune.analysis.results.card_list import card_list_of
from tabletune.analysis.runner.runner import Runner
from tabletune.reports.findings.fixes import with_fixes
from tabletune.reports.pages.balance import findings_of

STALL = Path(__file__).with_name("stall_game.py")


def short_survey(game, settings, effort="standard"):
    study = load_study(game, settings)
    with Runner(jobs=1) as runner:
        budget, card_list = plan_budget(runner, study, effort), card_list_of(study)
        survey = Survey(runner.results([study], budget.headline, "")[0], effort)
        if "items" in budget.shares:
            survey.items = measure_items(runner, survey.headline, card_list, budget)
        weigh_for_targets(runner, survey.headline, survey.items)
        if "dear_items" in budget.shares:
            survey.dear_items = measure_dear_items(runner, study, card_list, budget)
    return survey


def fixed(survey, only=None, **allowed):
    """Its findings with their fixes. With `only`, that subject's comes first, and no other is sought."""
    findings = findings_of(survey)
    with Runner(jobs=1) as runner:
        allowance = replace(plan_allowance(runner, survey), **allowed)
        if only:
            findings.sort(key=lambda finding: finding.subject != only)
            allowance = replace(allowance, findings=1)
        return list(with_fixes(runner, survey, findings, findings_of, allowance))


def prices_of(survey):
    with Runner(jobs=1) as runner:
        return fair_prices(runner, survey)
