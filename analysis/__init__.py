"""Studies, runs and their statistics. The names in `__init__.pyi` load when first used, for a quick start."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
