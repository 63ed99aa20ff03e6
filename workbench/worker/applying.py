"""Turn a fix, or a point of a sweep, into edits of the designer's files."""

from ...analysis.study.study import at_players
from ...analysis.tuning.rewriting import rewrite_sheets
from .. import jobs
from ..answers import Rewritten
from ..files.changes import cell_changes
from ..files.settings import with_keys
from ..files.sheets import tab_of, tabs_of, without_outdated_values
from ..files.snapshot import name_within
from .link import Link
from .opening import open_study


def rewrite(job: jobs.Rewrite, link: Link) -> None:
    design, study = job.design, open_study(job.design, link)
    with link.watched():
        if type(players := job.changes.get("players")) is int:  # bots that are listed seat by seat must follow
            study = at_players(study, players)
        done = rewrite_sheets(study, job.changes)
    left = dict(done.left) | {
        key: study.given[key] for key in ("bots", "roles") if key in study.given.keys() - done.left
    }
    if not all(path.resolve().is_relative_to(design.folder) for path in done.files):  # a shipped sheet stays as it is
        link.send(Rewritten(with_keys(design, left | job.changes), []))
        return
    files = {name_within(design.folder, path): data for path, data in done.files.items()}
    for name, data in files.items():
        for tab in tabs_of(data, name) if data.startswith(b"PK") else ():
            if changed := cell_changes(tab_of(design.files[name], name, tab.name), tab):
                files[name] = without_outdated_values(files[name], name, tab.name, set(changed))
    link.send(Rewritten(files | with_keys(design, dict.fromkeys(done.written) | left), done.notes))
