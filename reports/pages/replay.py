"""The page that steps through one game."""

from ...analysis.commands.replay import Replay
from ..render.document import Document, Section, Viewer, section
from .sheets import notice, sheet_tables


def replay_page(replay: Replay, command: str) -> Document:
    study, first = replay.study, replay.steps[0].events[0].text
    sections = [Section("replay", f"Game {replay.number}", [Viewer({"": replay})])]
    sections += section("sheets", "What is in the game", sheet_tables(study))
    return Document(study.title, first, [], sections, command, notice(study.notes, study.warnings))
