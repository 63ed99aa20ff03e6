"""We override parts of Numba that it does not promise to keep."""

import inspect
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tabletune.analysis import InputError
from tabletune.sim.engine import compiler
from tabletune.sim.engine.compiler.overrides import HOOKS, require_hooks
from tabletune.sim.engine.kernel import Kernel, Mode
from tabletune.sim.games import pig

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(("cls", "name"), [(cls, name) for cls, names in HOOKS.items() for name in names])
def test_a_hook_that_is_gone_is_named_before_anything_is_compiled(cls, name, monkeypatch):
    kernel = Kernel(pig.GAME, Mode())
    for base in cls.__mro__:
        if name in vars(base):
            monkeypatch.delattr(base, name)
    with pytest.raises(InputError, match=rf"Numba \S+ has no {cls.__name__}\.{name}, .* --no-jit"):
        kernel.load()


def test_a_dispatcher_with_no_place_for_our_cache_is_refused():
    with pytest.raises(InputError, match=r"has no CPUDispatcher\._cache"):
        require_hooks(object())


def test_the_list_of_hooks_is_all_that_we_override():
    modules = [module for name, module in sys.modules.items() if name.startswith(f"{compiler.__name__}.")]
    ours = {cls for m in modules for _, cls in inspect.getmembers(m, inspect.isclass) if cls.__module__ == m.__name__}
    overridden = {
        (base, name)
        for cls in ours
        for base in [one for one in cls.__mro__ if one.__module__.startswith("numba.")][:1]
        for name, member in vars(cls).items()
        if hasattr(base, name)
        if (callable(member) or isinstance(member, property)) and name not in ("__init__", "__repr__")
    }
    assert overridden == {(cls, name) for cls, names in HOOKS.items() for name in names}


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_the_installed_release_is_in_a_declared_range_with_two_ends(package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (declared,) = [one for one in map(Requirement, project["dependencies"]) if one.name == package and not one.marker]
    assert {end.operator for end in declared.specifier} == {">=", "<"}
    assert version(package) in declared.specifier
