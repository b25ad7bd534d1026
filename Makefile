PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test check

demo: .venv/run-ready
	$(BIN)/bench exec @doc2harness

test: .venv/test-ready
	$(BIN)/pytest -q -m crowding
	$(BIN)/pytest -q -m "not crowding and not slow" -n auto --dist loadgroup

check: .venv/check-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports
	PYTHONPATH=harnesses/reference/src $(BIN)/lint-imports harnesses/reference/pyproject.toml

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[test]'
	touch $@

.venv/check-ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[test,lint]'
	touch $@
