PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint docs conformance accuracy speed

# Check the example catalog and write its payloads.
run: $(VENV)/.installed
	$(BIN)/toolcat build catalog --out payloads $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n 2 $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrite docs/rules.md and the command output that the manual shows.
docs: $(VENV)/.installed-dev
	TOOLCAT_UPDATE_DOCS=1 $(BIN)/pytest -q tests/test_docs.py

conformance accuracy: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.$@

speed: $(VENV)/.installed-dev
	$(BIN)/pip install -q agent-friend==0.209.0 schemafit
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(VENV)/.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q toolcat
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
