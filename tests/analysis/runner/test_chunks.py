"""Chunks are sized by what their games cost."""

from tabletune.analysis import load_study
from tabletune.analysis.runner import chunks
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.simulator import new_heartbeat


def test_what_it_costs_to_set_a_chunk_up_is_not_put_down_to_its_games(monkeypatch):
    """On a busy machine that cost can exceed a chunk's whole time, and chunks then shrank to one game."""
    now, tally = [0.0], chunks.Tally.of

    def slow_tally(*arguments):
        now[0] += 100
        return tally(*arguments)

    monkeypatch.setattr(chunks.time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(chunks.Tally, "of", slow_tally)
    plan = chunks.Plan([load_study("pig").simulator()], Mode(jit=False), keep_rows=False)
    assert plan.play(0, 1, new_heartbeat()).seconds == 100
    assert plan.pace == 0
