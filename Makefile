PYTHON ?= python3
BIN := .venv/bin

# Lean may come from elan, or from `micromamba create -p ./.lean -c conda-forge lean4=4.33`.
export PATH := $(CURDIR)/.lean/bin:$(PATH)

.PHONY: verify test lint proofs wheel oldest-numba bench

verify: .venv/gate  ## A verdict on every claim. For more evidence: make verify ARGS=--deep
	$(BIN)/pytest properties/ $(ARGS)

test: .venv/dev  ## The gate and all other tests, on all cores
	$(BIN)/pytest -rs -n auto --dist worksteal $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

proofs: .venv/gate  ## Check the Lean proofs, compare their model with the code, and record that
	@command -v lake >/dev/null || { echo "make proofs needs Lean: see docs/proofs.md" >&2; exit 2; }
	cd proofs_notes/lean && lake build && lake env lean Audit.lean
	$(BIN)/pytest -n auto tests/lean/test_ledger.py tests/lean/test_differential.py
	$(BIN)/python -m tests.lean.record

wheel: .venv/dev  ## Build a wheel and try it outside the checkout
	$(BIN)/pytest .ci/test_wheel.py

oldest-numba: .venv/gate  ## The compiled layer on the oldest numba that pyproject.toml allows
	$(BIN)/pytest .ci/test_oldest_numba.py

bench: .venv/dev  ## Speed beside whichever peers are installed
	$(BIN)/pytest bench/ $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/gate: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable . pytest pytest-xdist
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/gate
