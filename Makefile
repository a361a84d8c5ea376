PYTHON ?= python3
BIN := .venv/bin

# Lean may come from elan, or from `micromamba create -p .lean -c conda-forge lean4=4.33`.
export PATH := $(CURDIR)/.lean/bin:$(PATH)

.PHONY: verify test lint proofs wheel bench

verify: .venv/gate  ## A verdict on every claim. For more evidence: make verify ARGS=--deep
	$(BIN)/pytest properties/ $(ARGS)

test: .venv/dev  ## The gate and all other tests
	$(BIN)/pytest -rs $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

proofs: .venv/gate  ## Build and audit the Lean proofs, and find each theorem that the ledger names
	@command -v lake >/dev/null || { echo "make proofs needs Lean: see docs/proofs.md" >&2; exit 2; }
	cd proofs_notes/lean && lake build && lake env lean Audit.lean
	$(BIN)/pytest tests/lean/test_ledger.py

wheel: .venv/dev  ## Build a wheel and try it outside the checkout
	$(BIN)/pytest .ci/test_wheel.py

bench: .venv/dev  ## Speed beside whichever peers are installed
	$(BIN)/pytest bench/ $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/gate: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable . pytest
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/gate
