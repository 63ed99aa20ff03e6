"""A designer's script, as the first release let one be written."""

import json

from matplotlib.figure import Figure

from tabletune.analysis import (
    Comparison,
    Estimate,
    GameError,
    InputError,
    Replay,
    Result,
    Study,
    Sweep,
    Tournament,
    Tuning,
    check,
    compare,
    load_results,
    load_study,
    replay,
    run,
    sweep,
    tournament,
    tune,
)
from tabletune.reports import Finding, Report, plot_length, plot_sweep, plot_win_share, write_replay, write_report

study = load_study("race.toml", set={"players": 2, "bots": ["balanced"]}).set({"rules.hand_limit": 3})
assert isinstance(study, Study) and (study.players, study.games, study.seed) == (2, 2000, 7)

result = run(study, games=1000, seed=2, per_game="games.csv", out="out/run", overwrite=True, jobs=1, progress=False)
median = result["minutes.p50"]
assert isinstance(result, Result) and isinstance(median, Estimate) and median.low <= median.value <= median.high
assert result.games == 1000 and abs(sum(share.value for share in result.win_share) - 1) < 1e-9
assert list(result.table.columns) == ["value", "low", "high"] and result.value("turns.mean") > 0
assert result.distribution("rounds")["games"].sum() == 1000
assert {verdict.status for verdict in result.verdicts} <= {"met", "missed", "too close to call"}
assert load_results("out/run").to_json()["turns"] == result.to_json()["turns"]
assert run(study, precision=0.05).win_share[0].half_width <= 0.05

swept = sweep(study, vary={"cards.hop.count": [2, 6]}, games=500)
assert isinstance(swept, Sweep) and [point.set for point in swept.points] == [{"cards.hop.count": n} for n in (2, 6)]
assert swept.points[0].result.games == 500 and "turns.mean.low" in swept.table

compared = compare(study, vs={"board.tiles": 36}, games=500)
assert isinstance(compared, Comparison) and compared.different and compared.difference["turns.mean"].high < 0
assert compared.a.games == compared.b.games == 500 and compared.changes

tuned = tune(study, budget=40_000)
assert isinstance(tuned, Tuning) and {"set", "met"} <= tuned.to_json()["best"].keys()

matches = tournament(study, bots=["balanced", "random"], games=500)
assert isinstance(matches, Tournament) and matches.ratings["balanced"].value > 0 and matches.cycles == []
assert matches.matrix["balanced"]["random"].low > 0.5

told = replay(study, game=3)
assert isinstance(told, Replay) and [told.events[0]["event"], told.events[-1]["event"]] == ["start", "end"]
assert write_replay(told, "out/replay.html").exists()
assert check("harbor/study.toml", games=3, jit=False).passed

left, middle, right = Figure().subplots(1, 3)
plot_length(result, "minutes", ax=left), plot_win_share(result, ax=middle), plot_sweep(swept, "turns.mean", ax=right)
report = write_report(result, "out/report", format="md")
assert isinstance(report, Report) and report.path.exists() and isinstance(report.findings[0], Finding)
assert report.findings[0].severity and report.findings[0].subject and report.findings[0].text

try:
    study.set({"players": 99})
except InputError as error:
    assert issubclass(GameError, InputError)
    print(json.dumps({"refused": str(error)}))
