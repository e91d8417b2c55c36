# `make run` and `make test` set up all they need. PYTHON names a Python 3.11 or newer.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
NODE_MODULES := .ci/scripts/node_modules
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint deploy/requirements.txt

.PHONY: run test lint lint-scripts format docs words odds chaos soak bench balance first-day cups wheels

run: $(VENV)/installed
	@$(BIN)/playhall $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/installed-dev lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lint-scripts: $(NODE_MODULES)/installed
	$(NODE_MODULES)/.bin/eslint --config .ci/scripts/eslint.config.js --max-warnings 0 bots
	$(NODE_MODULES)/.bin/tsc --project .ci/scripts

format: $(VENV)/installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: $(VENV)/installed
	$(BIN)/python -m bots.cli.command_reference > docs/commands.md
	$(BIN)/python -m bots.cli.settings_reference > docs/settings.md

words: $(VENV)/installed
	$(BIN)/python -m bots.presentation.locales.update $(ARGS)

bench: $(VENV)/installed-dev
	$(BIN)/python -m tests.bench $(ARGS)

balance: $(VENV)/installed-dev
	$(BIN)/python -m tests.balance $(ARGS)

odds: $(VENV)/installed-dev
	$(BIN)/python -m tests.bench.shootout_odds

chaos: $(VENV)/installed-dev
	PLAYHALL_TEST_KILLS=100 PLAYHALL_TEST_REQUIRE_SERVERS=1 $(BIN)/pytest --capture no --timeout 0 tests/cluster/test_chaos.py

first-day: $(VENV)/installed-dev
	PLAYHALL_TEST_FIRST_DAY=1 $(BIN)/pytest --timeout 1200 --numprocesses 2 tests/bots/platforms/test_first_day.py

cups: $(VENV)/installed-dev
	PLAYHALL_TEST_FULL_CUPS=1 $(BIN)/pytest --capture no --timeout 0 tests/core/tournaments/test_machine.py \
		tests/bots/features/tournaments/test_seasons.py tests/bots/platforms/test_arena_evening.py

wheels: $(VENV)/installed-dev
	$(BIN)/python deploy/check_wheels.py

soak: $(VENV)/installed-dev
	$(BIN)/python -m tests.simulation.soak $(ARGS)

$(NODE_MODULES)/installed: .ci/scripts/package.json
	@command -v npm >/dev/null || { echo "Checking the browser's scripts needs Node.js 18.18 or newer. On Debian: apt install npm" >&2; exit 1; }
	@cd .ci/scripts && npm install --loglevel error >&2
	@touch $@

$(VENV)/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Playhall needs Python 3.11 or newer. Name one with PYTHON=python3.11.")'
	@# Debian's Python cannot put pip in an environment unless python3-venv is installed; a pip outside it can.
	@$(PYTHON) -m venv $(VENV) >/dev/null 2>&1 || { $(PYTHON) -m venv --without-pip $(VENV) && $(PYTHON) -m pip --python $(BIN)/python install --quiet pip; } \
		|| { echo "This Python has neither venv nor pip. On Debian or Ubuntu: apt install python3-venv" >&2; exit 1; }
	@touch $@

$(VENV)/installed: pyproject.toml deploy/requirements.txt $(VENV)/created
	@echo "Installing Playhall in $(VENV) ..." >&2
	@$(INSTALL) --no-compile --editable . >&2
	@touch $@

$(VENV)/installed-dev: pyproject.toml deploy/requirements.txt deploy/requirements-dev.txt $(VENV)/created
	@echo "Installing Playhall and its test tools in $(VENV) ..." >&2
	@$(INSTALL) --constraint deploy/requirements-dev.txt --editable '.[dev]' >&2
	@touch $@ $(VENV)/installed
