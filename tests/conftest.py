"""What makes the whole suite quicker. Nothing here changes what a test checks."""

import gc

# Workers take a file at a time, in order. The first two compile the two large games, one each, so that neither waits
# for the other's kernel. The longest files follow, so that none is left to run alone at the end.
FIRST = (
    "test_maze_bots.py",
    "test_race_refereed.py",
    "test_conformance.py",
    "test_race_challenged.py",
    "test_report_pages.py",
    "test_report_verdicts.py",
    "test_manual.py",
    "test_tuning_answers.py",
    "test_compile_cache.py",
    "test_frozen_release.py",
)

# As the command does. Imports and compiling make many objects and free few.
gc.set_threshold(100_000, 20, 100)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: FIRST.index(item.path.name) if item.path.name in FIRST else len(FIRST))
