# Every target sets up what it needs in .venv. Needs Python 3.11 or later: make demo PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
FOLDERS := schemas validators streams ledger ops

# The install links each file, so it is repeated when a folder gains or loses one.
LAYOUT := pyproject.toml $(shell find $(FOLDERS) -type d -not -name __pycache__)
install_editable = $(BIN)/pip install --config-settings editable_mode=strict --editable '$(1)' > .venv/pip.log 2>&1 \
	|| { tail -n 40 .venv/pip.log; exit 1; }

.PHONY: demo test lint bench chaos install install-dev clean

demo: install ## A sample night of alerts through real Kafka. ARGS=--keep leaves the console open
	@$(BIN)/claimledger demo $(ARGS)

test: install-dev ## Every test, on real services. ARGS goes to pytest
	$(BIN)/python -P tests/support/browser.py
	$(BIN)/pytest $(ARGS)

lint: install-dev ## Style, types, and the rule that imports run one way
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict $(addprefix -p claimledger.,$(FOLDERS))
	$(BIN)/lint-imports --no-cache

bench: install-dev ## The worker beside a bare loop and a usual Faust program
	$(BIN)/python benchmarks/bench.py $(ARGS)

chaos: install-dev ## Kill, pause and empty things under load, and check that nothing is lost
	$(BIN)/python benchmarks/chaos.py $(ARGS)

install: .venv/installed
install-dev: .venv/installed-dev

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv

.venv/installed: $(LAYOUT) | $(BIN)/pip
	@echo "Installing claimledger into .venv (log: .venv/pip.log) ..."
	@$(call install_editable,.)
	@touch $@

.venv/installed-dev: $(LAYOUT) | $(BIN)/pip
	@echo "Installing claimledger and its test tools into .venv (log: .venv/pip.log) ..."
	@$(call install_editable,.[dev])
	@touch $@ .venv/installed
