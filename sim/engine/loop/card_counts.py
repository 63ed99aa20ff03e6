"""What each seat bought, drew and played, as columns of a game's row.

Each count that the rules make has a block: a column for each card, then the same for each seat, and for each bot.
"""

from ..rules.state import GameState
from ..rules.zones import COUNTS, store_of
from ..schema.records import Words
from .job import Job


def write_card_counts(job: Job, state: GameState, row: Words, start: int) -> None:
    store, bots = store_of(state), job.bot_wins - job.bot_shares
    for column in range(start, len(row)):
        row[column] = 0
    for count in range(len(COUNTS)):
        if not store.counted >> count & 1:
            continue
        for seat in range(state.players):
            by_seat = start + (1 + seat) * store.kinds
            by_bot = start + (1 + state.players + job.bot_of[job.order[seat]]) * store.kinds
            for card in range(store.kinds):
                times = store.tally[card, count, seat]
                if times:  # in a long sheet, most are 0
                    row[start + card] += times
                    row[by_seat + card] = times
                    row[by_bot + card] += times
        start += (1 + state.players + bots) * store.kinds
