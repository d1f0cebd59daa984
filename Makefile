PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST ?= .venv-lowest
FRAMEWORKS := .venv-frameworks

.PHONY: run questions test test-lowest frameworks node lint docs conformance accuracy findability speed

# Check the example catalog and write its payloads.
run: $(VENV)/.installed
	$(BIN)/toolcat build catalog --out payloads $(ARGS)

# Search for each of the example catalog's tools by its questions.
questions: $(VENV)/.installed
	$(BIN)/toolcat test catalog --fail-on warning

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n 2 $(ARGS)

# The same tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/.installed-lowest
	$(LOWEST)/bin/pytest -q -n 2 $(ARGS)

# The agent frameworks, for the tests of `python` sources. None is a dependency, so they have their own environment.
frameworks: $(FRAMEWORKS)/.installed-frameworks

# The npm clients, for the tests of TypeScript output and of MCP payloads. They need Node 22.
node: tests/node/node_modules/.installed

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrite docs/rules.md, the command output that the manual shows, the tests' snapshots and the facts' parsed copy.
docs: $(VENV)/.installed-dev
	TOOLCAT_UPDATE_DOCS=1 $(BIN)/pytest -q -n 2 tests/test_docs.py tests/test_snapshots.py tests/diff/test_large_update.py

conformance accuracy findability: $(VENV)/.installed-dev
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

# Made afresh, since uv keeps an installed version that is still allowed.
$(LOWEST)/.installed-lowest: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -q uv
	$(LOWEST)/bin/uv pip install -q --python $(LOWEST)/bin/python --resolution lowest-direct -e '.[dev]'
	touch $@

$(FRAMEWORKS)/.installed-frameworks:
	$(PYTHON) -m venv --clear $(FRAMEWORKS)
	$(FRAMEWORKS)/bin/pip install -q uv
	$(FRAMEWORKS)/bin/uv pip install -q --python $(FRAMEWORKS)/bin/python --compile-bytecode \
		openai-agents pydantic-ai-slim langchain fastmcp mcp
	touch $@

tests/node/node_modules/.installed: tests/node/package.json
	cd tests/node && npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@
