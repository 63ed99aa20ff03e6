"""What a change makes worse, in sentences."""

from collections.abc import Sequence

from ...analysis.results.harm import Guard, Harm
from ...analysis.stats.experience import ASPECTS
from ...analysis.study.study import Study
from ..labels import card_name, named
from ..words import brief, counted, full, listing, sentence
from .experience import metric_for
from .finding import Finding


def harm_clause(study: Study, guard: Guard) -> str:
    """As it follows "it"."""
    if guard.kind == "experience":
        return f"worsens the figure for “{ASPECTS[guard.metric].label}”"
    name = card_name(study, guard.card)
    clauses = {
        "figure": f"worsens {named(study, guard.metric)}",
        "unused": f"takes {name} out of use, by these bots",
        "rarer": f"keeps {name} within its limit only by making it rarer",
        "too strong": f"makes {name} too strong",
    }
    at = f" with {counted(guard.players, 'player')}" if guard.players != study.players else ""
    return clauses[guard.kind] + at


def harm_clauses(study: Study, guards: Sequence[Guard]) -> str:
    return listing(dict.fromkeys(harm_clause(study, guard) for guard in guards), 4)


def harm_finding(study: Study, harm: Harm, section: str) -> Finding:
    guard = harm.guard
    unit = metric_for(guard.metric) if guard.kind == "experience" else guard.metric
    before, after = brief(harm.before, unit, short=True), full(harm.after, unit, short=True)
    evidence = {
        "figure": f"It goes from {before} to {after}.",
        "experience": f"It goes from {before if harm.before else 'none'} to {after}.",
        "unused": f"Its uses in a game go from {before} to {after}.",
        "rarer": f"Each use was worth {before}, and is now worth {after}."
        if harm.after
        else "It is no longer used at all.",
        "too strong": f"Its worth to a player goes from {before} to {after} of win chance.",
    }
    lead = sentence(f"this change {harm_clause(study, guard)}.")
    return Finding.of("watch", guard.metric, lead, evidence[guard.kind], section, 1)
