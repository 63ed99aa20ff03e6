# Each target makes .venv if it is missing. PYTHON names the interpreter to make it with.
PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install -q --no-warn-conflicts
# tests/conftest.py orders the files.
BY_FILE := -q -n auto --dist loadfile --no-loadscope-reorder
SOURCES := configs sim analysis reports workbench cli
OLDEST_NUMBA := 0.62.0
WITH_OLDEST := PYTHONPATH="$(CURDIR)/.venv-numba"

.PHONY: open report test test-all trials test-numba test-numba-quick lint bench docs

report: .venv/.report
	@$(BIN)/tabletune report shapes-and-colors stacking-maze --effort quick --out out/report

open: .venv/.report
	@$(BIN)/tabletune open $(STUDY)

test: .venv/.test
	$(BIN)/pytest $(BY_FILE) -m "not slow and not trial"

test-all: .venv/.test
	$(BIN)/pytest $(BY_FILE) -m "not trial" --durations 20

trials: .venv/.test
	$(BIN)/pytest -q -n auto -m trial

# The engine's tests at both ends of Numba's range. The oldest needs Python 3.13 or earlier.
test-numba: .venv-numba/.installed
	$(BIN)/pytest $(BY_FILE) tests/sim/engine tests/project/test_signatures.py
	$(WITH_OLDEST) $(BIN)/pytest $(BY_FILE) tests/sim/engine tests/project/test_signatures.py

# For CI: the hooks, the guards on a designer's rules and one game's seeded play, with the oldest.
test-numba-quick: .venv-numba/.installed
	$(WITH_OLDEST) $(BIN)/pytest -q tests/sim/engine/test_numba_hooks.py tests/sim/engine/test_slips_in_rules.py \
		"tests/project/test_signatures.py::test_play_is_unchanged[pig]"

# mypy cannot follow package-dir, so it reads the repo through a link named tabletune.
lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	link=$$(mktemp -d) && ln -s "$(CURDIR)" "$$link/tabletune" && cd "$$link" && trap 'rm -r "$$link"' EXIT && \
	"$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" \
		$(SOURCES:%=-p tabletune.%) && \
	PYTHONPATH="$$link" "$(CURDIR)/$(BIN)/lint-imports" --no-cache "$(CURDIR)/pyproject.toml"

# The peers get an environment of their own. Leave the machine idle while this runs.
bench: .venv/.test .venv-peers/.installed
	$(BIN)/python benchmarks/speed.py .venv-peers/bin/python
	$(BIN)/python benchmarks/earlier.py
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/pairing.py
	$(BIN)/python benchmarks/in_words.py
	$(BIN)/python benchmarks/learner.py
	$(BIN)/python benchmarks/workbench.py
	$(BIN)/python benchmarks/waits.py

docs: .venv/.report
	$(BIN)/python docs/write_reference.py

# Only Numba, with an llvmlite and a NumPy that it accepts. All else comes from .venv.
.venv-numba/.installed: .venv/.test
	$(INSTALL) --no-compile --upgrade --target .venv-numba numba==$(OLDEST_NUMBA)
	$(WITH_OLDEST) $(BIN)/python -c "import numba; assert numba.__version__ == '$(OLDEST_NUMBA)'"
	@touch $@

.venv-peers/.installed:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install -q open_spiel pgx pyminion
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.report: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[test,cluster]"
	@touch $@

.venv/.lint: pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[lint,cluster]"
	@touch $@
