PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint reports evaluate train bench conformance

demo: $(VENV)/.run
	@$(BIN)/compactaudit demo

test: $(VENV)/.dev
	$(BIN)/pytest -q -rs -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Write the sample's report in each format, and the README's pictures.
reports: $(VENV)/.run
	$(BIN)/python -m scripts.make_reports
	$(BIN)/python -m scripts.make_label_picture

# Score against labelled transcripts. DATA has real/ and labels/. CLONES has each labelled project, as owner+name.
DATA ?= ../shared
evaluate: $(VENV)/.train
	$(BIN)/python -m evaluation $(DATA) $(if $(CLONES),--clones $(CLONES)) $(ARGS)

# Fit the statement models again.
train: $(VENV)/.train
	$(BIN)/python -m training $(CLONES) --points $(DATA)/labels/points.tsv

# Check against the newest Claude Code, driven by a scripted API. It downloads that release, and needs Linux.
conformance: $(VENV)/.run
	$(BIN)/python -m conformance $(ARGS)

# Time every command. ARGS="--real FOLDER --repo CLONE" adds real inputs.
bench: $(VENV)/.run
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q src
	@touch $@

$(VENV)/.dev: $(VENV)/.run
	$(BIN)/pip install -q --disable-pip-version-check -e ".[dev]"
	@touch $@

$(VENV)/.train: $(VENV)/.run
	$(BIN)/pip install -q --disable-pip-version-check -e ".[train]"
	@touch $@
