# `make run` and `make test` do all their own set-up. `make help` lists the rest.

VARIANT ?= first-to-8
MINUTES ?= 3
PYTHON ?= python3

EVENBOARD = target/release/evenboard
TOOLS = .venv-tools

.PHONY: help run build install test test-rust lint bench bots libtorch

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Train a bot for three minutes and measure it (VARIANT=..., MINUTES=...)
	@scripts/first_run.sh $(EVENBOARD) "$$VARIANT" "$$MINUTES"

build: libtorch ## Build target/release/evenboard
	cargo build --release --locked

install: libtorch ## Put `evenboard` on cargo's path
	cargo install --path . --locked --target-dir target

test: test-rust ## Run every test

test-rust: libtorch $(TOOLS)/test-tools
	cargo test --workspace --locked
	$(TOOLS)/bin/python scripts/check_tensorboard.py target/debug/evenboard

lint: libtorch ## Check formatting, lints and types
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --no-default-features --locked -- -D warnings

bench: build $(TOOLS)/bench-tools ## Compare our speed with OpenSpiel's, on a quiet machine
	$(TOOLS)/bin/python scripts/bench.py $(EVENBOARD)

bots: build ## Train the shipped bots again from configs/
	scripts/make_bots.sh $(EVENBOARD)

libtorch:
	@PYTHON=$(PYTHON) scripts/check_system.sh
	@test -n "$$LIBTORCH" || $(PYTHON) scripts/fetch_libtorch.py > /dev/null

$(TOOLS)/%-tools: scripts/%-tools.txt
	test -x $(TOOLS)/bin/pip || $(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

export VARIANT MINUTES
