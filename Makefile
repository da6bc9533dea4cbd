PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-all lint compile bench

demo: $(VENV)/.demo
	$(BIN)/cardcore run tournaments/demo.yaml

test: $(VENV)/.test
	@$(BIN)/cardcore --version
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow and not kernel" $(PYTEST_FLAGS)

test-all: test
	$(BIN)/python -m pytest -n auto --dist worksteal -m "slow or kernel" $(PYTEST_FLAGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installing compiles the engine. After an edit it runs from source, until this compiles it again.
compile: $(VENV)/.dev
	$(BIN)/python hatch_build.py

bench: compile
	$(BIN)/python tests/benchmarks/speed.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardcore needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[$*]'
	@touch $@
