"""The screens of `play`, and the conversation that moves between them."""

from collections.abc import Callable, Iterator, Sequence

from ...analysis.commands.perspective import Option
from ...analysis.commands.play import Ending, Match
from ..words import counted, listing
from .descriptions import sheet_lines
from .menus import entries, matching, menu_lines

Say = Callable[[str], None]
Ask = Callable[[str], str]  # raises EOFError when there is no more to read

_HELP = """\
Type a number to take that action, or to open a group, which has "..." in it. Enter takes an only action.
Type any words to list only the actions that hold them.
  back   lists all the actions again
  undo   takes back your last action, and all that followed
  look   shows the table again
  cards  says what each card or item does
  quit   leaves the game"""
_WITHHELD = (
    "This game hides things, and does not say which of its events are secret, so none is shown. "
    "Its Game can say so with secrets={...}."
)
_ALL_OPEN = "This game has no redeal, so all of it counts as open, and its table is shown field by field."
_COMMANDS = {"b": "back", "u": "undo", "l": "look", "c": "cards", "q": "quit", "exit": "quit", "h": "help", "?": "help"}


def opening_lines(match: Match) -> Iterator[str]:
    study = match.study
    board = f", on {match.variant}" if match.variant else ""
    yield f"{study.game.title}, game {match.number} of seed {study.seed}{board}. For other luck, give another --game."
    others = [f"seat {seat + 1} is {bot}" for seat, bot in enumerate(match.seating) if seat != match.seat]
    yield "; ".join([f"You are seat {match.seat + 1}", *others]) + "."
    yield "Type a number to act, or undo, help or quit."
    if match.withholds_events:
        yield _WITHHELD
    if match.shows_every_field:
        yield _ALL_OPEN


def screen_lines(match: Match) -> Iterator[str]:
    """What has happened since the person's last decision, and the table."""
    for event in match.events:
        if event.starts_round:
            yield f"\nRound {event.starts_round}"
        yield ("  " if event.name == "turn" else "    ") + event.text
    if table := match.table():
        yield f"\n{table}"


def ending_lines(ending: Ending, seat: int) -> Iterator[str]:
    if ending.scores:
        yield "Scores: " + ", ".join(f"seat {n} has {score}" for n, score in enumerate(ending.scores, 1)) + "."
    names = [f"{winner + 1} (you)" if winner == seat else str(winner + 1) for winner in ending.winners]
    if ending.unfinished:
        result = "Nobody wins: the game was stopped unfinished, at max_rounds or max_turn_steps,"
    elif not names:
        result = "Nobody wins,"
    else:
        result = f"Seat {names[0]} wins" if len(names) == 1 else f"Seats {listing(names)} win"
    yield f"{result} after {counted(ending.turns, 'turn')}."


def _card_lines(match: Match) -> list[str]:
    named = {name: spec for name, spec in match.study.game.sheets.items() if spec.named}
    lines = [line for name, spec in named.items() for line in sheet_lines(spec, match.study.tables[name][0])]
    return lines or ["This game has no cards or items."]


def converse(match: Match, ask: Ask, say: Say) -> None:
    """Play until the game ends, the person quits, or there is no more to read."""
    say("\n".join(opening_lines(match)))
    try:
        while match.ending is None:
            say("\n".join(screen_lines(match)))
            if not _decide(match, ask, say):
                say("You left before the game ended.")
                return
    except EOFError:
        say("The input ended before the game did.")
        return
    say("\n".join([*screen_lines(match), "", *ending_lines(match.ending, match.seat)]))


def _decide(match: Match, ask: Ask, say: Say) -> bool:
    """Ask until an action is taken or undone. False if the person quits."""
    options = match.options()
    listed: Sequence[Option] = options
    is_new = True
    while True:
        menu = entries(listed)
        if is_new:
            say("\n".join(["", *menu_lines(menu)]))
        typed, is_new = ask("> ").strip(), True
        if not typed and len(listed) == 1:
            typed = "1"
        numbered = {str(number): entry for number, entry in enumerate(menu, 1)}
        command = _COMMANDS.get(typed.casefold(), typed.casefold())
        if entry := numbered.get(typed.removesuffix(".")):
            listed = entry.options
            if len(listed) == 1:
                match.take(listed[0].action)
                return True
        elif command == "quit":
            return False
        elif command == "undo":
            if match.undo():
                say("Your last action is taken back.")
                return True
            say("There is nothing to undo.")
        elif command == "back":
            listed = options
        elif command == "look":
            say("\n".join(screen_lines(match)))
        elif command == "cards":
            say("\n".join(_card_lines(match)))
        elif command == "help":
            say(_HELP)
        elif not typed or typed.lstrip("-").isdigit():
            say(f"Type a number from 1 to {len(menu)}, or help." if len(menu) > 1 else "Type 1, or help.")
            is_new = False
        elif found := matching(listed, typed) or matching(options, typed):
            listed = found
        else:
            say("No action has those words. Type a number, or help.")
            is_new = False
