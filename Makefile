PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint bench compiled

demo: .venv/installed
	rm -rf build/demo
	$(BIN)/kiai sheet --out build/demo --seed 1 --format pdf --format html
	$(BIN)/python examples/sample_answers.py build/demo > build/demo/sample.txt
	$(BIN)/kiai grade build/demo build/demo/sample.txt

test: compiled
	$(BIN)/pytest --numprocesses auto --dist worksteal -q

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiled
	$(INSTALL) '.[bench]'
	$(BIN)/python -m bench $(ONLY)

# An installed copy has bytecode. Under PYTHONDONTWRITEBYTECODE, each process would compile a checkout anew.
compiled: .venv/installed
	$(BIN)/python -m compileall -q kiai kiai_engine grader exercises templates

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[dev]'
	touch $@
