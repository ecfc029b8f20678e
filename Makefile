# Shortcuts over CMake. Each target first installs the Debian packages that it lacks.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

NEED := tools/need-packages gcc g++ libc6-dev cmake
CONFIGURE := cmake -S . -B $(BUILD) --log-level=WARNING
COMPILE := cmake --build $(BUILD) --parallel $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all demo test bench package amalgamate playground test-csharp test-python test-js clean
.NOTPARALLEL:

all:
	@$(NEED) libcsv-dev
	$(CONFIGURE) -DCLOSEBY_BUILD_CLI=ON
	$(COMPILE) --target closeby_shared closeby_cli

demo: all
	$(BUILD)/cli/closeby crowd

test:
	@$(NEED) libcsv-dev libcmocka-dev python3
	$(CONFIGURE) -DCLOSEBY_BUILD_CLI=ON -DCLOSEBY_BUILD_TESTS=ON
	$(COMPILE)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

bench:
	@$(NEED) libnanoflann-dev libembree-dev libboost-dev libfmt-dev libcsv-dev
	$(CONFIGURE) -DCLOSEBY_BUILD_BENCH=ON
	$(COMPILE) --target closeby_bench
	$(BUILD)/bench/closeby_bench $(ARGS)

package: all
	$(COMPILE) --target package

amalgamate:
	@tools/need-packages python3
	tools/amalgamate.py $(BUILD)/amalgamated

playground:
	playground/serve.sh

test-csharp test-python test-js: test-%:
	bindings/$*/test.sh

clean:
	rm -rf $(BUILD)
