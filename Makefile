# The everyday commands, over CMake. Each installs the packages it lacks, unless PACKAGES=no.
#
#   make         builds build/rayprobe and the libraries
#   make install installs them, as in PREFIX=~/.local; `make deb` builds a Debian package
#   make demo    casts rays at the example scene, and renders it as build/courtyard.png
#   make test    runs the tests; ARGS go to ctest, as in ARGS='-R scene'
#   make bench   races the peers; ARGS go to the benchmark, as in ARGS='--mesh level.obj'
#   make bench-gpu races the shaders in Chromium; ARGS are OBJ files
#   make fuzz    fuzzes each target for SECONDS, as in SECONDS=600 TARGETS='obj api'
#   make lint    checks the format and runs the linters; `make format` mends the format
#
#   make playground      serves a page to try it on, at localhost
#   make test-playground drives that page in headless Chromium
#   make test-bundlers   loads the npm package's tarball through Vite, webpack and esbuild
#   make test-scene      builds a Decentraland scene with its SDK, and plays it from that tarball
#   make test-wheel      builds the Python wheel, and runs its README's example outside the checkout
#   make test-install    builds an outside project against the library, in every way offered
#
# On x86-64 Linux, these check that other builds give the same answers:
#
#   make test-portable   GCC and Clang at -O0 and -O3, and ARM64 and an old x86 under QEMU
#   make test-windows    MinGW, under Wine

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PACKAGES ?= yes
SECONDS = 10

need = $(if $(filter no,$(PACKAGES)),:,scripts/install-packages)
configure = cmake -S . -B $(BUILD) --log-level=NOTICE $(CMAKE_FLAGS)
compile = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all demo test bench fuzz lint format clean
.PHONY: install deb playground
.PHONY: bench-gpu test-bundlers test-install test-playground test-portable test-scene test-windows
.PHONY: test-wheel
.NOTPARALLEL:

all:
	@$(need) build
	@$(configure)
	@$(compile) --target rayprobe-products

demo:
	@$(need) build codecs
	@$(configure)
	@$(compile) --target rayprobe-products
	$(BUILD)/rayprobe info examples/courtyard.json
	$(BUILD)/rayprobe cast examples/courtyard.json examples/rays.jsonl
	$(BUILD)/rayprobe cast examples/courtyard.json --from -6,1.25,0 --to 6,1.25,0 --query all
	$(BUILD)/rayprobe render examples/courtyard.json -o $(BUILD)/courtyard.png --samples 16

test:
	@$(need) build codecs test embree node wasm python
	@$(configure) -DRAYPROBE_TESTS=ON
	@$(compile)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(ARGS)

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

deb:
	@$(need) build codecs deb
	@$(configure)
	@$(compile) --target rayprobe-products
	cd $(BUILD) && cpack

test-install: all
	@$(need) deb git
	JOBS=$(JOBS) scripts/test-install $(BUILD) $(ARGS)

test-wheel:
	@$(need) build codecs python
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/test-wheel $(BUILD) $(ARGS)

playground:
	@$(need) node wasm
	@scripts/npm-run build
	@scripts/npm-run start playground

# Status 77 is a skip.
test-playground:
	@$(need) node wasm shaders
	@scripts/npm-run build
	scripts/npm-run test playground || test $$? = 77

test-bundlers:
	@$(need) node wasm shaders
	@scripts/npm-run build
	scripts/npm-run test tests/bundlers

test-scene:
	@$(need) node wasm git
	@scripts/npm-run build
	scripts/test-scene $(BUILD)

test-portable:
	@$(need) build cross
	JOBS=$(JOBS) scripts/test-portable $(BUILD)/portable $(ARGS)

test-windows:
	@$(need) build windows
	JOBS=$(JOBS) scripts/test-portable $(BUILD)/portable windows-static windows-dll

bench:
	@$(need) build codecs embree bullet
	@$(configure) -DRAYPROBE_BENCH=ON
	@$(compile) --target rayprobe-bench
	$(BUILD)/rayprobe-bench $(ARGS)

bench-gpu:
	@$(need) node wasm shaders
	@scripts/npm-run build
	@scripts/npm-run ready tests/gpu
	node bindings/js/bench/gpu/main.js $(ARGS)

# Draco's decoder is not ours and is not instrumented, so it is left out.
fuzz: BUILD = build-fuzz
fuzz:
	@$(need) build codecs fuzz
	@$(configure) -DRAYPROBE_FUZZ=ON -DRAYPROBE_SANITIZE=address,undefined,float-cast-overflow \
	    -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1 \
	    -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS_DEBUG=-O1 -DRAYPROBE_DRACO=OFF
	@$(compile) --target fuzzers
	JOBS=$(JOBS) SEED=$(SEED) scripts/fuzz $(BUILD) $(SECONDS) $(TARGETS)

lint:
	@$(need) build codecs test embree bullet node wasm python lint
	@$(configure) -DRAYPROBE_TESTS=ON -DRAYPROBE_BENCH=ON
	scripts/lint $(BUILD)

format:
	@$(need) python lint
	scripts/lint --format $(BUILD)

clean:
	rm -rf $(BUILD)
