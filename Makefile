PYTHON ?= python3
BIN := .venv/bin
RUNS ?= $(HOME)/emphasis-runs

# Compiling every installed module takes minutes, so only those that we import are compiled. That
# needs Python's cache, which container images often switch off.
unexport PYTHONDONTWRITEBYTECODE
COMPILE := $(BIN)/python -c 'import emphasis_app.web.server, emphasis_app.cli.suggest, emphasis_core.networks.member'

.PHONY: run test lint setup wheels bench reproduce

run: setup
	$(BIN)/emphasis serve --open $(ARGS)

test: lint
	node --test tests/app/web/scripts/*.test.js
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder \
		$(if $(CI),,-m 'not installs and not backbones') $(ARGS)

lint: .venv/with-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

setup: .venv/installed

wheels: .venv/with-dev
	PATH="$(BIN):$$PATH" .ci/wheels

bench: setup
	$(BIN)/python -m benchmarks.speed

reproduce: setup
	$(BIN)/emphasis data
	$(BIN)/python -m benchmarks.two_stage_paper --out $(RUNS)/two-stage-paper

node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || { echo "Checking the page's scripts needs Node.js 18.18 or newer, with npm." >&2; exit 1; }
	npm ci --no-audit --no-fund

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Name one with PYTHON=.")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --no-compile --requirement requirements.txt --editable .
	$(COMPILE)
	touch $@

.venv/with-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --no-compile --requirement requirements.txt --editable '.[dev]'
	$(COMPILE)
	touch $@ .venv/installed
