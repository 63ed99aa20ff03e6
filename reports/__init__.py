"""Findings, charts and pages. The names in `__init__.pyi` load when first used, since matplotlib is slow to import."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
