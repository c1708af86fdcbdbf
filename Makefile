PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FUZZ_SECONDS ?= 600
# Those whose outputs are committed. Each is run by itself, since they declare the same names.
EXAMPLE_SCHEMAS := $(wildcard examples/*/schema/status.yaml) examples/templates/status.yaml \
  examples/regions/schema
TOOLS := build/tools

.PHONY: generate check test test-fast test-windows lint bench fuzz clean

# Also the one command that updates the golden files.
generate: $(VENV)/has-enumsmith
	$(BIN)/enumsmith generate --prune
	for schema in $(EXAMPLE_SCHEMAS); do $(BIN)/enumsmith generate --prune $$schema || exit; done

check: $(VENV)/has-enumsmith
	$(BIN)/enumsmith check
	for schema in $(EXAMPLE_SCHEMAS); do $(BIN)/enumsmith check $$schema || exit; done

test: $(VENV)/has-test $(TOOLS)/cmake-oldest/installed $(TOOLS)/cmake-newest/installed
	$(BIN)/python -m pytest -n auto --dist worksteal $(TEST_FLAGS)

test-fast: $(VENV)/has-test
	$(BIN)/python -m pytest -n auto --dist worksteal --fast -q -rN $(TEST_FLAGS)

# Needs Debian's wine, wine64 and g++-mingw-w64-x86-64-win32, and micromamba.
test-windows: $(VENV)/has-test $(TOOLS)/windows/python.exe
	ENUMSMITH_WINDOWS_TOOLS=$(TOOLS)/windows ENUMSMITH_NO_SKIP=1 \
	  $(BIN)/python -m pytest tests/windows $(TEST_FLAGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/run.py $(BENCH_FLAGS)

fuzz: $(VENV)/has-fuzz
	$(BIN)/python tests/fuzz/run.py fuzz_schema build/fuzz/schema -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python tests/fuzz/run.py fuzz_c_reader build/fuzz/c -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python tests/fuzz/run.py fuzz_scan build/fuzz/scan -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python tests/fuzz/run.py fuzz_regions build/fuzz/regions -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python tests/fuzz/run.py fuzz_mark build/fuzz/mark -max_total_time=$(FUZZ_SECONDS)

clean:
	rm -rf build dist $(VENV)

$(VENV)/has-enumsmith: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/has-%: $(VENV)/has-enumsmith
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@

$(TOOLS)/cmake-oldest/installed: CMAKE_WHEEL := cmake==3.20.*
$(TOOLS)/cmake-newest/installed: CMAKE_WHEEL := cmake
$(TOOLS)/cmake-%/installed: | $(VENV)/has-enumsmith
	$(BIN)/python -m pip install --quiet --upgrade --only-binary :all: --target $(@D) '$(CMAKE_WHEEL)'
	@touch $@

$(TOOLS)/windows/python.exe:
	micromamba create --quiet --yes --prefix '$(abspath $(@D))' --platform win-64 \
	  --channel conda-forge python=3.11 m2w64-gcc
