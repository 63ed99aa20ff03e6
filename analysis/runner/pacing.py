"""How fast games have gone, which decides how many make a chunk, and whether a job is worth a second core."""

from collections.abc import Iterable

from .request import Request

_FIRST_CHUNK = 8
_WARY_CHUNKS = (32, 256)  # where they end
# Each design in a chunk is set up and tallied apart. Of a shorter turn than this, that would be a large part.
_LEAST_SECONDS_A_DESIGN = 0.025
# Up to about here, starting joblib costs more than a second core saves.
_SMALL_JOB_GAMES, _SMALL_JOB_SECONDS = 2000, 0.03


def kind_of(request: Request) -> object:
    """Requests of one kind take about as long a game."""
    tables = {
        (study.source.name, *((p.base, repr(p.search), repr(p.lists), bool(p.learner)) for p in study.lineup))
        for study in request.studies
    }
    return request.check, frozenset(tables)


def is_small(requests: Iterable[Request], total: int, paces: dict[object, float]) -> bool:
    if not isinstance(requests, list) or any(study.searches for request in requests for study in request.studies):
        return False
    known = [paces.get(kind_of(request), 0) for request in requests]
    return total * max(known) < _SMALL_JOB_SECONDS if known and all(known) else total <= _SMALL_JOB_GAMES


def games_in_a_chunk(request: Request, seconds: float, pace: float | None) -> int:
    """`pace` is the seconds that a game takes, if that is known."""
    if pace:
        each = max(seconds / len(request.studies), min(seconds, _LEAST_SECONDS_A_DESIGN))
        return max(1, int(each / pace))
    return 1 if any(study.searches for study in request.studies) else max(1, _FIRST_CHUNK // len(request.studies))


def wary_of_loops(first: int, games: int) -> int:
    """Cards that loop make a design a thousand times slower than the last, so its first chunks are kept small."""
    return next((min(games, end - first) for end in _WARY_CHUNKS if first < end), games)
