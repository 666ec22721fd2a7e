# The everyday commands, over CMake. Each installs the packages it lacks, unless PACKAGES=no.
#
#   make         builds build/rayprobe
#   make demo    casts rays at the example scene, and renders it as build/courtyard.png
#   make test    runs the tests; ARGS go to ctest, as in ARGS='-R scene'
#   make bench   races the peers; ARGS go to the benchmark, as in ARGS='--mesh level.obj'
#   make lint    checks the format and runs the linters; `make format` mends the format

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PACKAGES ?= yes

need = $(if $(filter no,$(PACKAGES)),:,scripts/install-packages)
configure = cmake -S . -B $(BUILD) --log-level=NOTICE $(CMAKE_FLAGS)
compile = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all demo test bench lint format clean
.NOTPARALLEL:

all:
	@$(need) build
	@$(configure)
	@$(compile) --target rayprobe-cli

demo:
	@$(need) build codecs
	@$(configure)
	@$(compile) --target rayprobe-cli
	$(BUILD)/rayprobe info examples/courtyard.json
	$(BUILD)/rayprobe cast examples/courtyard.json examples/rays.jsonl
	$(BUILD)/rayprobe cast examples/courtyard.json --from -6,1.25,0 --to 6,1.25,0 --query all
	$(BUILD)/rayprobe render examples/courtyard.json -o $(BUILD)/courtyard.png --samples 16

test:
	@$(need) build codecs test embree node
	@$(configure) -DRAYPROBE_TESTS=ON
	@$(compile)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(ARGS)

bench:
	@$(need) build codecs embree bullet
	@$(configure) -DRAYPROBE_BENCH=ON
	@$(compile) --target rayprobe-bench
	$(BUILD)/rayprobe-bench $(ARGS)

lint:
	@$(need) build codecs test embree bullet node lint
	@$(configure) -DRAYPROBE_TESTS=ON -DRAYPROBE_BENCH=ON
	scripts/lint $(BUILD)

format:
	@$(need) lint
	scripts/lint --format

clean:
	rm -rf $(BUILD)
