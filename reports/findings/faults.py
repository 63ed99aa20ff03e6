"""From a finding to the fault that a search can measure."""

from ...analysis.experiments.items import too_strong
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.ways import DOMINANT
from ...analysis.fixing.card_faults import OutOfLine
from ...analysis.fixing.off_putting import ASPECTS, OffPutting
from ...analysis.fixing.off_worth import OffWorth
from ...analysis.fixing.one_way import OneWay
from ...analysis.fixing.target_faults import OffTarget, UnevenRoles
from ...analysis.results.card_list import card_list_of
from ...analysis.stats.metrics import weighed_card
from ...analysis.study.targets import Verdict
from ...analysis.watching.limits import limits_of, status_of
from .finding import Finding
from .side_effects import is_a_gap_between_roles

AnyFault = OffTarget | OutOfLine


def _over_their_limits(survey: Survey, aspect: str) -> list[Verdict]:
    """The one that has the verdict comes first."""
    if (found := survey.experience) is None:
        return []
    limits = {name: limit for name, limit in limits_of(found).items() if name.partition(".")[0] == aspect}
    names = sorted(limits, key=lambda name: status_of(found, name) != "watch")
    return [Verdict(name, survey.study.players, (0, limits[name].edge), found.figures[name]) for name in names]


def _card_at_fault(finding: Finding, survey: Survey) -> str | None:
    """Of a pair that is too strong together, it is the stronger."""
    if (card_list := card_list_of(survey.study)) is None:
        return None
    names = {card_list.key(name): name for name in card_list.rows}
    in_pair = (name for name in too_strong(survey.items) if f"+{card_list.key(name)}+" in f"+{finding.subject}+")
    return names.get(finding.subject) or next(in_pair, None)


def table_for(finding: Finding, survey: Survey) -> Survey:
    """The games that a verdict rests on. One on a card may be from a table of learners."""
    skilled = survey.skilled
    if finding.subject == "strategies":
        return survey.on_cards
    if skilled is None or (name := _card_at_fault(finding, skilled)) is None:
        return survey
    is_theirs_alone = name in too_strong(skilled.items) and name not in too_strong(survey.items)
    return skilled if survey.on_cards is skilled or is_theirs_alone else survey


def fault_of(finding: Finding, survey: Survey, fresh_games: int) -> AnyFault | None:
    """None where a finding is not about the design, such as one on the bots."""
    if not finding.calls_for_action:
        return None
    if finding.goals:
        kind = OffWorth if weighed_card(finding.subject) else OffTarget
        return (UnevenRoles if is_a_gap_between_roles(finding) else kind)(survey, finding.goals, fresh_games)
    if finding.subject in ASPECTS and (goals := _over_their_limits(survey, finding.subject)):
        return OffPutting(survey, goals, fresh_games)
    if finding.subject == "strategies" and survey.ways and survey.ways.best:
        goal = Verdict(finding.subject, survey.study.players, (0, DOMINANT), survey.ways.lead)
        return OneWay(survey, [goal], fresh_games)
    card_list, name = card_list_of(survey.study), _card_at_fault(finding, survey)
    return OutOfLine(survey, card_list, name) if card_list and name else None
