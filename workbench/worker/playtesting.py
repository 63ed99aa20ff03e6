"""Real plays beside simulated games, with the same charts and tables as a report has."""

from .. import jobs
from ..answers import Playtests, Spread
from .link import Link
from .opening import ready_study
from .wording import verdicts_of


def compare_plays(job: jobs.Playtest, link: Link) -> None:
    from ...analysis.playtests.comparing import playtest
    from ...reports.findings.playtests import verdict
    from ...reports.pages.playtests import playtests
    from ...reports.render.document import Chart, Note, Table

    study = ready_study(job.design, link)
    done = playtest(study, progress=link)
    found = Playtests(verdicts_of([verdict(done)])[0], [], [], [], done.fit, [])
    for block in playtests(done):
        if isinstance(block, Chart):
            bars = [((low + high) / 2, share, int(plays)) for low, high, share, plays in block.data.to_numpy().tolist()]
            found.spreads.append(Spread(block.title, block.alt, bars))
        elif isinstance(block, Table):
            found.tables.append((block.title, [list(block.headings), *([c.text for c in row] for row in block.cells)]))
        elif isinstance(block, Note):
            found.notes.append(block.text)
        elif isinstance(block, str):
            found.fitting.append(block)
    link.send(found)
