"""Verdicts on length, seats, roles, player counts, boards and the study's other targets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ...analysis.experiments.items import MATTERS
from ...analysis.experiments.variations import LOOKS
from ...analysis.results.result import FIXED_SEATS, MANY_UNFINISHED, Result
from ...analysis.stats.metrics import weighed_card
from ...analysis.study.targets import Verdict
from ...sim.engine.schema.params import key_of
from ..words import amount, counted, length_unit, listing, percent, points, quote, roughly, sentence
from .finding import (
    BY_STATUS,
    MEDIAN_LENGTHS,
    Finding,
    Severity,
    against_target,
    calibration,
    is_vague,
    judged,
    opening,
    size_of,
    target_name,
    topic,
)
from .worth import worth_findings

FAIR_GAP = 0.02
_LOPSIDED_MATCHUP = 0.1
_MANY_TIES = 0.1
_UNEVEN_COUNTS = 0.1
# Boards are uneven when the mean length on one is this much more than on another.
_UNEVEN_VARIANTS = 0.1
# Games drag when 1 in 20 takes this many times the most that the target allows.
_LONG_TAIL = 1.25
_STANDINGS = {"met": "is on target", "missed": "misses its target", "too close to call": "is at the edge of its target"}


def _length(result: Result, metric: str, verdict: Verdict | None) -> Finding:
    median, longest = result[metric], metric.replace("p50", "p95")
    severity = BY_STATUS[verdict.status] if verdict else "fine"
    if median is None:
        evidence = "More than half of the games are stopped before anyone can win."
        severity = "problem" if verdict else "watch"
        return Finding.of(severity, metric, "There is no typical length.", evidence, "length", 1)
    tail = (
        f"At the long end, 1 game in 20 takes {quote(result, longest)} or more."
        if result[longest]
        else "Over 1 game in 20 is unfinished."
    )
    if verdict is None:
        lead = f"A game takes about {amount(roughly(median.value, 2), metric)}."
        evidence = f"The median is {quote(result, metric)}, and the study sets no target for it. {tail}"
        if is_vague(median, metric):
            severity, lead = "unsettled", "Too few games were played to tell the length."
        return Finding.of(severity, metric, lead, evidence, "length", 2)
    if severity == "problem":
        lead = "The game runs too long." if median.value > verdict.wanted[1] else "The game is over too soon."
    elif severity == "unsettled":
        lead = "The length is at the edge of its target."
    elif result.value(longest) <= _LONG_TAIL * verdict.wanted[1]:
        lead = "The length is on target."
    else:
        lead, severity = "The length is on target, but some games drag.", "watch"
    size = 2 if verdict.status == "met" else size_of(verdict)
    return Finding.of(severity, metric, lead, f"{judged(verdict, result.games)} {tail}", "length", size)


def _who_is_favoured(result: Result, ranked: list[int]) -> str:
    best, next_best = (result.estimate(f"{result.wins_metric}.{seat}", len(ranked)) for seat in ranked[:2])
    if not (best and next_best) or best.low <= next_best.high:
        return "The seats are uneven."
    order = {len(ranked): "last", 1: "first", 2: "second"}.get(ranked[0])
    if order and result.sides != "teams":
        return f"Going {order} is an advantage."
    return f"Seat {ranked[0]} has an advantage."


def _seats(result: Result, verdict: Verdict) -> Finding:
    study, gap, severity = result.study, verdict.estimate, BY_STATUS[verdict.status]
    if gap is None:
        return Finding.of("unsettled", "seat_gap", "The seats cannot be compared.", "Nobody won a game.", "seats")
    ranked = sorted(range(1, study.players + 1), key=lambda seat: -result.value(f"{result.wins_metric}.{seat}"))
    if gap.high < verdict.wanted[0]:
        lead = "The seats are more even than the target asks."
    elif severity == "problem":
        lead = _who_is_favoured(result, ranked)
    elif severity == "unsettled":
        lead = "It is not yet clear whether the seats are fair."
    elif gap.low > 0 and gap.value <= FAIR_GAP:
        lead = "The seats are close to even."
    elif gap.low > 0:
        lead = "The seats differ, but the target allows it."
    else:
        lead = "No seat has a measurable advantage."
    evidence = judged(verdict, result.games)
    if gap.low > 0:
        best, worst = (
            f"{seat} wins {quote(result, f'{result.wins_metric}.{seat}')}" for seat in (ranked[0], ranked[-1])
        )
        all_won = result.value("draws") + result.value("unfinished") < 0.001
        evidence = (
            f"Seat {best} of games and seat {worst}. {'That' if all_won else 'Among games that someone wins, that'} "
            f"is a gap of {points(gap)}, {against_target(verdict, result.games)}."
        )
    if result.seats_are_confounded:
        lead = "The seats, with the bots and roles fixed to them, are uneven." if severity == "problem" else lead
        evidence += f" {FIXED_SEATS}"
    return Finding.of(severity, "seat_gap", lead, evidence, "seats", 1.5 if severity == "fine" else size_of(verdict))


def _unfinished(result: Result, verdict: Verdict) -> Finding:
    severity, share = BY_STATUS[verdict.status], result.value("unfinished")
    if not share:
        caution = " That is too few to rule out rare endless games." if severity == "unsettled" else ""
        evidence = f"None of the {counted(result.games, 'game')} had to be stopped.{caution}"
        return Finding.of(severity, "unfinished", "Every game finished.", evidence, "length", -5)
    leads = {"problem": "Too many games never finish.", "unsettled": "Some games never finish."}
    lead = "No game finished." if share == 1 else leads.get(severity, "Nearly every game finishes.")
    if share < verdict.wanted[0] and severity == "problem":
        lead = "More games finish than the target asks."
    elif severity == "fine" and MANY_UNFINISHED < share < 1:
        lead = "Some games never finish, but the target allows it."
    evidence = (
        f"{quote(result, 'unfinished')} of games were stopped, {against_target(verdict, result.games)}. They reached "
        f"{counted(result.study.values['max_rounds'], 'round')} (max_rounds), or a turn that would not end. "
        f"{result.about_loops}"
    ).strip()
    return Finding.of(severity, "unfinished", lead, evidence, "length", size_of(verdict))


def _on_target(result: Result, verdict: Verdict) -> Finding:
    if verdict.metric in MEDIAN_LENGTHS:
        return _length(result, verdict.metric, verdict)
    if verdict.metric == "seat_gap":
        return _seats(result, verdict)
    if verdict.metric == "unfinished":
        return _unfinished(result, verdict)
    about = sentence(topic(verdict.metric))
    lead = f"{about} {_STANDINGS[verdict.status]}."
    section = "roles" if verdict.metric.startswith(("roles.", "matchups.")) else "targets"
    evidence = judged(verdict, result.games).replace(about, "It", 1)
    return Finding.of(BY_STATUS[verdict.status], verdict.metric, lead, evidence, section, size_of(verdict))


def _goals(result: Result, verdict: Verdict) -> tuple[Verdict, ...]:
    """A length is not fine while some games drag."""
    if verdict.metric not in MEDIAN_LENGTHS:
        return (verdict,)
    longest = verdict.metric.replace("p50", "p95")
    return verdict, Verdict(longest, verdict.players, (0, _LONG_TAIL * verdict.wanted[1]), result[longest])


def _targets(headline: Result) -> Iterator[Finding]:
    for verdict in headline.verdicts:
        result = headline.by_count[verdict.players]
        if weighed_card(verdict.metric) or (verdict.metric == "seat_gap" and result.sides == "together"):
            continue
        finding = replace(_on_target(result, verdict), goals=_goals(result, verdict))
        if caveat := calibration(result.study, verdict):
            finding = replace(finding, text=f"{finding.text} {caveat}")
        if verdict.players == headline.study.players:
            yield finding
        elif finding.severity != "fine":
            lead = f"With {counted(verdict.players, 'player')}, {finding.lead[0].lower()}{finding.lead[1:]}"
            yield replace(finding, text=f"{lead} {finding.evidence}", lead=lead, section="players")


def _always_reported(result: Result) -> Iterator[Finding]:
    """Length and wins, even where the study sets no target for them."""
    players = result.study.players
    targeted = {verdict.metric for verdict in result.verdicts if verdict.players == players}
    if not targeted.intersection(MEDIAN_LENGTHS):
        yield _length(result, f"{length_unit(result)}.p50", None)
    if result.sides == "together":
        rate = result.value("win_rate.1")
        lead = {0.0: "No game was won.", 1.0: "Every game was won."}.get(rate, "The game can be won, but not always.")
        evidence = f"The {'player' if players == 1 else 'table'} wins {quote(result, 'win_rate.1')} of games."
        severity: Severity = "fine"
        if is_vague(result["win_rate.1"], "win_rate.1"):
            severity, lead = "unsettled", "It is not yet clear how often it is won."
        yield Finding.of(severity, "win_rate.1", lead, evidence, "seats", 1.5)
    elif "seat_gap" not in targeted:
        goal = Verdict("seat_gap", players, (0, FAIR_GAP), result["seat_gap"])
        finding = replace(_seats(result, goal), goals=(goal,))
        # The limit is ours and not the designer's, so passing it is only something to watch.
        yield replace(finding, severity="watch") if finding.severity == "problem" else finding


def _shared_wins(result: Result) -> Iterator[Finding]:
    ties = result["ties"]
    if doubt := result.doubt_about_sides:
        yield Finding.of("watch", "ties", "Are shared wins ties, or teams' wins?", doubt, "seats", 1)
    elif ties and ties.low > _MANY_TIES and not any(verdict.metric == "ties" for verdict in result.verdicts):
        who = "all the teams" if result.sides == "teams" else "rivals"
        evidence = f"In {percent(ties)} of games, {who} share the win."
        goal = Verdict("ties", result.study.players, (0, _MANY_TIES), ties)
        yield replace(Finding.of("watch", "ties", "Ties are common.", evidence, "seats", 0.6), goals=(goal,))


def _spread(figures: Sequence[tuple[Result, str]]) -> tuple[float, float]:
    """The least and the most that the highest of several metrics could exceed the lowest by."""
    sure = [found for result, metric in figures if (found := result.estimate(metric, len(figures)))]
    return max(e.low for e in sure) - min(e.high for e in sure), max(e.high for e in sure) - min(e.low for e in sure)


def _roles(result: Result) -> Iterator[Finding]:
    shares = {role: share for role in result.study.game.roles if (share := result[f"roles.{key_of(role)}"])}
    if len(shares) < 2 or not any(share.value for share in shares.values()):
        return
    best, *_, worst = sorted(shares, key=lambda role: -shares[role].value)
    least, most = _spread([(result, f"roles.{key_of(role)}") for role in shares])
    severity: Severity = "problem" if least > FAIR_GAP else "fine" if most <= FAIR_GAP else "unsettled"
    leads = {"problem": "The roles are uneven.", "fine": "The roles are even."}
    lead = leads.get(severity, "It is not yet clear whether the roles are even.")
    evidence = f"A player wins {percent(shares[best])} of games as {best}, and {percent(shares[worst])} as {worst}."
    size = (shares[best].value - shares[worst].value) / FAIR_GAP
    # Where the designer has said what the roles should win, those targets are the verdict.
    if not any(verdict.metric.startswith("roles.") for verdict in result.verdicts):
        goals = tuple(Verdict(f"roles.{key_of(r)}", result.study.players, (0, FAIR_GAP), shares[r]) for r in shares)
        yield replace(Finding.of(severity, f"roles.{key_of(best)}", lead, evidence, "roles", size), goals=goals)
    if len(shares) > 2:
        yield from _matchups(result, list(shares))


def _matchups(result: Result, roles: list[str]) -> Iterator[Finding]:
    """The most lopsided meeting of two roles, if any is clearly so."""
    pairs, lopsided = list(combinations(roles, 2)), []
    for strong, weak in [*pairs, *(pair[::-1] for pair in pairs)]:
        metrics = [f"matchups.{key_of(a)}.{key_of(b)}" for a, b in ((strong, weak), (weak, strong))]
        (ours, theirs), (least, most) = ([result.estimate(m, tests) for m in metrics] for tests in (1, len(pairs)))
        if ours and theirs and least and most and least.low - most.high > _LOPSIDED_MATCHUP:
            lopsided.append((ours.value - theirs.value, strong, weak, percent(ours), percent(theirs)))
    if lopsided:
        gap, strong, weak, wins, loses = max(lopsided)
        evidence = f"Where they meet, {strong} wins {wins} of games and {weak} {loses}."
        if len(lopsided) > 1:
            evidence += f" Of the {len(pairs)} matchups, {len(lopsided)} are lopsided."
        subject, lead = f"matchups.{key_of(strong)}.{key_of(weak)}", f"{strong} has the upper hand over {weak}."
        yield Finding.of("watch", subject, lead, evidence, "roles", gap / _LOPSIDED_MATCHUP)


def _by_count(headline: Result, metric: str, counts: Iterable[int]) -> str:
    return listing(f"{quote(headline.by_count[count], metric)} with {counted(count, 'player')}" for count in counts)


def _player_counts(headline: Result) -> Iterator[Finding]:
    """The targets at counts that the study does not hold itself to."""
    study, counts = headline.study, headline.by_count
    held_to = {study.players, *study.targets.counts(study.players)}
    others = {count: result for count, result in counts.items() if count not in held_to}
    misses: dict[str, list[int]] = {}
    settled = True
    for count, result in others.items():
        for verdict in result.verdicts_among(LOOKS * len(others)):
            if verdict.status == "missed" and verdict.estimate:
                misses.setdefault(verdict.metric, []).append(count)
            settled &= verdict.status == "met" or (verdict.metric == "seat_gap" and result.sides == "together")
    for metric, where in misses.items():
        noun = "player" if where == [1] else "players"
        lead = f"{sentence(topic(metric))} misses its target with {listing(where)} {noun}."
        wanted = target_name(study.targets.at(where[0])[metric], metric)
        evidence = f"{sentence(opening(metric))} {_by_count(headline, metric, where)}, against {wanted}."
        yield Finding.of("watch", "players", lead, evidence, "players", 0.9)
    metric, ends = f"{length_unit(headline)}.p50", (min(counts), max(counts))
    if others and not misses and all(counts[count][metric] for count in ends):
        evidence = f"{sentence(opening(metric))} {_by_count(headline, metric, ends)}."
        if study.targets.has_worths:
            evidence += " Worths were not measured with them."
        if settled:
            yield Finding.of("fine", "players", "Every other number of players meets the targets.", evidence, "players")
        else:
            lead = "No other number of players clearly misses a target, but some are too close to call."
            yield Finding.of("unsettled", "players", lead, evidence, "players", -1)


def _wins_by_count(headline: Result) -> Iterator[Finding]:
    """A co-operative game is meant to be about as hard for any number of players."""
    counts = headline.by_count
    if len(counts) < 2 or headline.sides != "together" or headline.study.players == 1:
        return
    if _spread([(result, "win_rate.1") for result in counts.values()])[0] > _UNEVEN_COUNTS:
        lead = "How hard it is depends on the number of players."
        evidence = f"The table wins {_by_count(headline, 'win_rate.1', counts)}."
        yield Finding.of("watch", "players", lead, evidence, "players", 0.9)


def _variants(result: Result) -> Iterator[Finding]:
    metric, noun, each = f"{length_unit(result)}.mean", result.study.game.variant, result.by_variant
    lengths = {name: length for name, one in each.items() if (length := one[metric])}
    if len(lengths) < 2:
        return
    quickest, *_, slowest = sorted(lengths, key=lambda name: lengths[name].value)
    evidence = (
        f"An average game takes from {quote(each[quickest], metric)} on {quickest} "
        f"to {quote(each[slowest], metric)} on {slowest}."
    )
    least, most = (
        gap / max(lengths[quickest].value, 1e-9) for gap in _spread([(each[name], metric) for name in lengths])
    )
    uneven = ["length"] if least > _UNEVEN_VARIANTS else []
    edges = {name: edge for name, one in each.items() if (edge := one["first_player_advantage"])}
    if edges and _spread([(each[name], "first_player_advantage") for name in edges])[0] > MATTERS:
        uneven.append("fairness")
        fairest, *_, most_unfair = sorted(edges, key=lambda name: edges[name].value)
        ends = (f"{quote(each[name], 'first_player_advantage')} on {name}" for name in (fairest, most_unfair))
        evidence += " Seat 1's advantage runs from {} to {}.".format(*ends)
    if uneven:
        yield Finding.of("watch", noun, f"The {noun}s differ in {listing(uneven)}.", evidence, "variants", 0.8)
    elif most <= _UNEVEN_VARIANTS:
        yield Finding.of("fine", noun, f"The {noun}s are alike in length.", evidence, "variants", -1)
    else:
        lead = f"It is not yet clear whether the {noun}s are alike in length."
        yield Finding.of("unsettled", noun, lead, evidence, "variants", -1)


def basic_findings(headline: Result) -> Iterator[Finding]:
    for find in (
        _targets,
        worth_findings,
        _always_reported,
        _shared_wins,
        _wins_by_count,
        _roles,
        _player_counts,
        _variants,
    ):
        yield from find(headline)
