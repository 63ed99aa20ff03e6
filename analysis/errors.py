"""The engine's two errors, for `__init__.pyi`, which can only name modules of this package."""

from ..sim.engine.schema.errors import GameError as GameError
from ..sim.engine.schema.errors import InputError as InputError
