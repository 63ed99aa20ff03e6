"""Sizes fixed at compile time, so that no change of design needs a new compile."""

MAX_SEATS = 8
MAX_ROLES = 16
MAX_KINDS = 500
MAX_CARDS = 5_000
MAX_ACTIONS = 16_384
MAX_SHORTLIST = 1_024
MAX_GAMES = 10**12
WORD = 8  # bytes in each number of a record
