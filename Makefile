PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint bench

demo: .venv/installed
	rm -rf build/demo
	$(BIN)/kiai sheet --out build/demo --seed 1 --format pdf --format html
	$(BIN)/python examples/sample_answers.py build/demo > build/demo/sample.txt
	$(BIN)/kiai grade build/demo build/demo/sample.txt

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadgroup -q

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(INSTALL) '.[bench]'
	$(BIN)/python -m bench $(ONLY)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[dev]'
	touch $@
