# The jobs that people run. CMake does the building.
RANKBENCH := build/release/bin/rankbench
CORES := $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local

# $(call build,JOB,TARGET): install what JOB needs, then build TARGET.
define build
@scripts/install-dependencies.sh $(1)
@cmake --preset release --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
@cmake --build --preset release --target $(2)
endef

.PHONY: all bench test reference regress install package clean

all:
	$(call build,bench,products)

bench: all
	@$(RANKBENCH) run $(ARGS)

test:
	$(call build,test,all)
	@ctest --preset release --parallel $(CORES)

reference: all
	@$(RANKBENCH) run --suite reference --out results/reference
	@$(RANKBENCH) report results/reference/results.json --out results/reference --copy REPORT.md >/dev/null

regress:
	@scripts/install-dependencies.sh bench
	@scripts/regress.sh "$(BASE)"

# Files that sudo leaves to root would stop the owner's next make.
install: all
	@cmake --install build/release --prefix "$(PREFIX)"
	@[ "$$(id -u)" != 0 ] || chown -R --reference=. build

package:
	$(call build,package,products)
	@cd build/release && cpack -B ../packages

clean:
	rm -rf build
