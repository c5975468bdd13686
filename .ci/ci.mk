# The commands that set a machine up before they work: demo, test and lint.

$(VENV)/installed: .ci/requirements.txt
	@$(PYTHON) c/install/folder.py adopt $(BUILD)
	$(install_venv)

$(BUILD)/examples/%: examples/%.c $(wildcard examples/*.h) $(BUILD)/libvelu8.a
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(filter-out %.h,$^) -pthread $(output)
check-programs: $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))

.PHONY: demo run-demo test lint lint-python lint-c
demo:
	@.ci/packages build
	@echo "Building into $(BUILD)/ ..."
	@$(MAKE) -s run-demo

run-demo: all $(BUILD)/examples/every_prime $(BUILD)/examples/demo
	@$(BUILD)/examples/every_prime
	@$(if $(filter p434 p324,$(PRIME_NAMES)),$(BUILD)/examples/demo)

test:
	@.ci/packages build test
	@echo "Building into $(BUILD)/ ..."
	@$(MAKE) -s $(VENV)/installed check-programs
	@$(MAKE) check
	@$(MAKE) verify

# Every folder but hidden ones, builds and virtual environments.
find_sources = $(patsubst ./%,%,$(shell find . -mindepth 1 -type d \( -name '.*' -o -path ./build \
                   -o -exec test -e {}/gen/request -o -e {}/pyvenv.cfg \; \
                   \) -prune -o -name '$(1)' -print))
ifneq ($(filter lint lint-%,$(MAKECMDGOALS)),)
C_FILES      := $(call find_sources,*.c)
C_HEADERS    := $(call find_sources,*.h)
ASM_FILES    := $(call find_sources,*.asm) $(call find_sources,*.inc)
TYPED_FILES  := .ci/layers.py $(filter-out tests/%,$(call find_sources,*.py))
endif
TIDY_STAMPS := $(C_FILES:%=$(BUILD)/tidy/%.passed)

lint:
	@.ci/packages build test lint
	@$(MAKE) -s lint-python lint-c

lint-python: $(VENV)/installed
	@echo ruff; $(VENV)/bin/ruff check --no-cache
	@$(VENV)/bin/ruff format --no-cache --check
	@echo import-linter; $(WITH_PATH) $(VENV)/bin/lint-imports --no-cache --no-logo
	@$(call record,$(BUILD)/mypy/)
	@echo mypy; $(VENV)/bin/mypy --cache-dir=$(BUILD)/mypy $(TYPED_FILES)

lint-c: $(TIDY_STAMPS)
	@echo layers; $(PYTHON) .ci/layers.py $(C_FILES) $(C_HEADERS) $(ASM_FILES)
	@echo clang-tidy, clang-format; clang-format --dry-run -Werror $(C_FILES) $(C_HEADERS)

# Nearly all the time goes to following paths, up to a budget for each function.  Every check runs on
# every file, but tests, tools and benchmarks get a tenth of the library's budget.
$(BUILD)/tidy/tests/% $(BUILD)/tidy/bench/% $(BUILD)/tidy/sage/%: \
    TIDY_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=22500
$(TIDY_STAMPS): $(BUILD)/tidy/%.passed: % $(C_HEADERS) $(wildcard asm/*/kernels.def) .clang-tidy | $(GENERATED_HEADERS)
	$(begin)
	clang-tidy --quiet $< -- $(VELU8_CFLAGS) $(TIDY_FLAGS)
	@touch $@
