BIN := .venv/bin
PYTHON ?= python3

.PHONY: run setup test lint

run: setup
	$(BIN)/springline serve

setup: .venv/installed

test: .venv/installed-for-tests
	$(BIN)/pytest

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@
