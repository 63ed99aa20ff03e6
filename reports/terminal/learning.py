"""What a learner learned, as lines for a terminal."""

from collections.abc import Iterator

from ...analysis import Learning
from ...analysis.commands.habits import FEWEST_CHANCES, Habit, Habits
from ..findings.skill import puts_off, unlike
from ..words import columns, counted, full, listing

_MOST_ACTIONS, _MOST_IN_A_SENTENCE = 25, 5
# Shares of the turns in which an action could be taken.
_HARDLY, _OFTEN = 0.02, 0.15
_TIMES_AS_OFTEN = 3


def learning_lines(done: Learning) -> Iterator[str]:
    study, together = done.study, done.usual.sides == "together"
    trained = f"{done.bot} trained on {counted(done.settings['games'], 'game')}"
    yield f"{study.title}, {counted(study.players, 'player')}: {trained}, with seed {done.settings['seed']}"
    if done.attempts > 1:
        yield f"It took {done.attempts} trainings: before the last, it ended behind its earlier selves."
    yield "Brackets are 95% intervals, for this learner. One with another seed may play differently."

    is_share = done.settings["aim"] == "win"
    what = "share of wins" if is_share else "score" if together else "lead in score"
    yield f"\nAs it trained: {'the table' if together else 'a seat'}'s {what}" + (
        "" if together else f", against {done.rival or 'the finished learner'}"
    )
    yield from columns(
        [
            [f"after {counted(games, 'game')}" if games else "at random", full(result, "bots" if is_share else "score")]
            for games, result in done.curve.items()
        ]
    )

    if done.matches:
        yield "\nWins, with each bot at a table of its own" if together else "\nIts share of games, with half the seats"
        rows = [[done.bot, full(done.usual.wins[0], "bots"), counted(done.usual.games, "game")]] if together else []
        for other, share in done.against.items():
            games = counted(done.matches[other].games, "game")
            rows.append([other if together else f"against {other}", full(share, "bots"), games])
        yield from columns(rows)
    yield from _habit_lines(done.habits, done.rival or "itself")
    if done.rival and done.contrasts:
        yield unlike(done.contrasts, done.rival)


def _habit_lines(habits: Habits, company: str) -> Iterator[str]:
    if not habits.actions:
        yield "\nIt never has a choice to make."
        return
    yield f"\nWhat it does, in {counted(habits.games, 'game')} with {company}"
    taken = [habit for habit in habits.actions if habit.rounds and habit.taken >= _HARDLY]
    heading = ["", "A seat, in a game", "Of the turns that it could", "Mostly in rounds"]
    yield from columns([heading, *map(_row, taken[:_MOST_ACTIONS])])
    if len(taken) > _MOST_ACTIONS:
        yield f"  and {len(taken) - _MOST_ACTIONS} more, which --json lists"
    yield ""
    for number, shares in enumerate(habits.opening, 1):
        if usual := [f'"{action}" ({share:.0%})' for action, share in shares.items() if share >= 0.1]:
            yield f"In round {number}, seats choose {listing(usual[:_MOST_IN_A_SENTENCE])}."
    if habits.delays:
        yield puts_off(habits.delays)
    if habits.follows:
        but = ", but for where it has hundreds of options" if any(habit.sampled for habit in habits.actions) else ""
        yield f"{'Otherwise it' if habits.delays else 'It'} does as its guide does{but}."
    for habit in taken:
        if habit.early is not None and habit.late is not None:
            when = f"{habit.early:.0%} of the time in the first third of a game, and {habit.late:.0%} in the last"
            if habit.late >= max(_OFTEN, _TIMES_AS_OFTEN * habit.early):
                yield f'It holds back "{habit.action}": {when}.'
            elif habit.early >= max(_OFTEN, _TIMES_AS_OFTEN * habit.late):
                yield f'It favours "{habit.action}" early: {when}.'
    passed_over = [habit for habit in habits.actions if habit.taken < _HARDLY and habit.chances >= FEWEST_CHANCES]
    if passed_over:
        names = (f'"{habit.action}"' for habit in sorted(passed_over, key=lambda habit: -habit.chances))
        yield f"It hardly ever chooses {listing(names, 12)}."


def _row(habit: Habit) -> list[str]:
    assert habit.rounds
    first, last = habit.rounds
    action = habit.action if habit.number is None else f"{habit.action} (N is about {habit.number})"
    return [action, f"{habit.times:.2g}", f"{habit.taken:.0%}", f"{first} to {last}" if first < last else str(first)]
