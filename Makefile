# The tests need PettingZoo, which does not install on Python 3.15 yet.
PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint docs reproduce

demo: .venv/installed
	$(BIN)/mofc train --recipe mfc-eq --preference 0.3,0.7

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python scripts/reference.py
	$(BIN)/zensical build --strict
	$(BIN)/python -m pytest --numprocesses 2 tests/manual/examples_run.py

reproduce: .venv/installed
	$(BIN)/python -m benchmarks reproduce $(if $(MAPS),--maps "$(MAPS)") $(if $(QUICK),--quick)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing mofc and its libraries in .venv; the first time takes a few minutes."
	$(PIP) --editable .
	touch $@

# MOMAland lists pygame and Box2D, which have no wheels and which its grid tasks do without.
.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	$(PIP) --no-deps momaland
	touch $@
