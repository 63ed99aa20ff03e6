"""What real plays say of the simulator, in sentences that a page and a terminal share."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ...analysis.playtests.agreement import Figure
from ...analysis.playtests.comparing import Playtests
from ...analysis.stats.estimates import Estimate, Z
from ...sim.engine.schema.params import show
from ..words import brief, counted, full, listing, roughly, sentence
from .finding import Finding

_AN_EDGE = 0.05  # in a seat's wins, that a designer would want to know of
_FOUR_IN_FIVE = 0.84  # standard errors
_MANY_OUTSIDE = 0.3  # of the plays, where 1 in 20 is expected


def metric_for(name: str) -> str:
    """The metric whose unit and digits a figure of the plays has."""
    return "win_share" if name.startswith("wins") else "score.mean" if name in ("score", "pace") else f"{name}.mean"


def title_for(name: str) -> str:
    titles = {
        "minutes": "Typical length",
        "pace": "Length, given the rounds",
        "rounds": "Typical rounds",
        "score": "A player's average score",
        "wins": "Games won",
    }
    return titles.get(name) or f"Won by seat {name.removeprefix('wins.')}"


def real_of(figure: Figure) -> str:
    if figure.name == "pace":
        return _times(figure.real)
    said = brief if math.isinf(figure.real.high) else full  # one play has no interval
    return said(figure.real, metric_for(figure.name), short=True)


def simulated_of(figure: Figure) -> str:
    if figure.name.startswith("wins"):
        return f"{figure.simulated:.0%}"
    unit = f" {figure.name}" if figure.name in ("minutes", "rounds") else ""
    return "the clock's" if figure.name == "pace" else roughly(figure.simulated, 3) + unit


def _times(factor: Estimate) -> str:
    if math.isinf(factor.high):
        return f"{factor.value:.2f} times"
    low, high = math.floor(100 * factor.low) / 100, math.ceil(100 * factor.high) / 100
    return f"{factor.value:.2f} times ({low:.2f} to {high:.2f})"


def could_find(figure: Figure) -> str:
    if figure.name.startswith("wins"):
        room = max(figure.simulated, 1 - figure.simulated)
        return f"{100 * figure.could_find:.0f} points" if figure.could_find < room else "none"
    if figure.name == "score":
        return roughly(figure.could_find, 2)
    return f"{roughly(100 * (figure.could_find - 1), 2)}% more"


def _beside(figure: Figure) -> str:
    real, simulated = real_of(figure), simulated_of(figure)
    if figure.name == "pace":
        return f"For their rounds, they take {real} as long as the clock says."
    if figure.name.startswith("wins"):
        who = "The table" if figure.name == "wins" else f"Seat {figure.name.removeprefix('wins.')}"
        return f"{who} won {real} of {counted(figure.plays, 'play')}, against {simulated} of simulated games."
    what = "A player scores" if figure.name == "score" else "They typically take"
    return f"{what} {real}, against {simulated} in simulated games with as many players."


def limits(done: Playtests) -> Iterator[str]:
    """How little so few plays can prove."""
    figures = done.figures
    length = figures.get("minutes") or figures.get("rounds")
    if length and not length.differs and length.could_find > 1.01:
        yield (
            f"With {counted(length.plays, 'play')}, real games would have to be "
            f"{roughly(100 * (length.could_find - 1), 2)}% longer than simulated ones to show reliably."
        )
    wins = figures.get("wins") or figures.get("wins.1")
    if wins and not wins.differs:
        needed = ((Z + _FOUR_IN_FIVE) / _AN_EDGE) ** 2 * wins.simulated * (1 - wins.simulated)
        if needed > wins.plays:
            who = "the table" if wins.name == "wins" else "seat 1"
            yield f"To see {who} win {100 * _AN_EDGE:.0f} points more often takes about {roughly(needed)} plays."
    for figure in (figures[name] for name in ("minutes", "rounds", "score") if name in figures):
        if not figure.differs and figure.outside >= max(4, _MANY_OUTSIDE * figure.plays):
            yield (
                f"The plays vary more in {figure.name} than simulated games do: {figure.outside} of {figure.plays} lie "
                "outside the range that holds 19 in 20 of those."
            )


def verdict(done: Playtests) -> Finding:
    plays = counted(len(done.plays), "real play")
    one = len(done.plays) == 1
    if done.agrees is None:
        lead = "The playtests cannot be compared with the simulation."
        evidence = "They have no figure that the game has too. Write down each play's rounds and its winner's seat."
        return Finding.of("unsettled", "playtests", lead, evidence if done.plays else " ".join(done.notes), "playtests")
    if done.agrees:
        lead = f"{plays} {'is' if one else 'are'} in line with the simulation, which is not proof that it is right."
        evidence = " ".join([_beside(next(iter(done.figures.values()))), *limits(done)])
        return Finding.of("fine", "playtests", lead, evidence, "playtests", 1)
    off = {name: figure for name, figure in done.figures.items() if figure.differs}
    if "minutes" in off:
        off.pop("pace", None)
    evidence = " ".join([*map(_beside, off.values()), "Luck alone would put them so far out under 1 time in 20."])
    if done.fit:
        evidence += f" To bring the study nearer to them, set {settings(done.fit)}."
    lead = f"{plays} {'does' if one else 'do'} not agree with the simulation."
    return Finding.of("watch", "playtests", lead, evidence, "playtests", 3)


def settings(values: Mapping[str, Any]) -> str:
    return listing(f"{key} = {show(value)}" for key, value in values.items())


def about_skill(done: Playtests) -> str:
    skill = done.skill
    if skill is None:
        return "Skill is not fitted: that takes each play's rounds or scores. Minutes cannot tell it from pace."
    own, *others = skill.levels
    possible = [level.name for level in others if level.agreement.agrees]
    shown = listing("scores" if name == "score" else name for name in own.agreement.figures)
    finer = "" if skill.by_degrees else " To fit skill by degrees, seat the learner with bots = learner."
    if skill.chosen is own:
        alike = f" They would also fit {listing(possible, 12)}." if possible else ""
        return f"The plays' {shown} give no reason to change the bots.{alike}"
    if skill.chosen is None:
        tried = f"nor any of the {counted(len(others), 'other')} tried" if others else "and there are no others to try"
        return (
            f"The plays' {shown} do not fit the study's bots, {tried}. Check that the table and the study have the "
            f"same rules, and count a round as one turn for each player.{finer}"
        )
    also = [name for name in possible if name != skill.chosen.name]
    others_fit = f" They also fit {listing(also, 12)}." if also else "" if possible else " Even that is not a full fit."
    return (
        f"The plays' {shown} do not fit the study's bots, and are most like those of {skill.chosen.name}: "
        f"{settings(skill.chosen.set)}.{others_fit} "
        f"A rule that is played differently at the table could look the same.{finer}"
    )


def about_the_clock(done: Playtests) -> str:
    clock = done.clock
    if clock is None:
        return "The clock is not fitted: " + ("no play has its minutes." if done.study.game.timed else "there is none.")
    level = done.skill and done.skill.chosen
    beside = f"simulated games{f' with {level.name}' if level and level.set else ''}"
    said = (
        f"{'for as many rounds, ' if clock.by_rounds else ''}the plays take {_times(clock.factor)} as long as {beside}."
    )
    if not clock.set:
        return f"{sentence(said)} No values of the clock's assumed times give that, within their ranges and the rules."
    said = f"{sentence(said)} The clock that fits is {settings(clock.set)}."
    if clock.factor.low <= 1 <= clock.factor.high and not done.figures["minutes"].differs:
        said += " The present one may be right too."
    elif done.skill and not level and "rounds" in done.figures and done.figures["rounds"].differs:
        said += " That makes up for the difference in rounds too, so it is not the table's true pace."
    return said
