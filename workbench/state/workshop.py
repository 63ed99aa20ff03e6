"""All the designs that one server has open."""

from pathlib import Path

from ..files.library import Library
from .bench import Bench, id_of


class Workshop:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._known: dict[str, Path] = {}
        self._benches: dict[str, Bench] = {}

    def admit(self, study: Path) -> str:
        """Returns the address of its first screen. A page names a design by its id, and never by a path."""
        self._known[id_of(study)] = study
        self.library.remember(study)
        return f"/d/{id_of(study)}/design"

    def bench(self, id: str) -> Bench | None:
        study = self._known.get(id) or next((one for one in self.library.recent() if id_of(one) == id), None)
        if study and id not in self._benches:
            # Each holds a process, so those that no tab shows make room. Their drafts are on disk.
            for other in [key for key, bench in self._benches.items() if not bench.tabs]:
                self._benches.pop(other).close()
            self._benches[id] = Bench(study)
            self.admit(study)
        return self._benches.get(id)

    def close(self) -> None:
        for bench in self._benches.values():
            bench.close()
