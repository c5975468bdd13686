# The commands that set a machine up before they work: demo, test and lint.

VENV := $(BUILD)/venv

$(VENV)/installed: .ci/requirements.txt
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(BUILD)/examples/%: examples/%.c examples/example.h $(BUILD)/libvelu8.a
	@mkdir -p $(@D)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(filter-out %.h,$^) -pthread -o $@
check-programs: $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))

.PHONY: demo run-demo test lint
demo:
	@.ci/packages build
	@echo "Building into $(BUILD)/ ..."
	@$(MAKE) -s run-demo

run-demo: all $(BUILD)/examples/every_prime $(BUILD)/examples/demo
	@$(BUILD)/examples/every_prime
	@$(if $(filter p434,$(PRIME_NAMES)),$(BUILD)/examples/demo)

test:
	@.ci/packages build test
	@echo "Building into $(BUILD)/ ..."
	@$(MAKE) -s $(VENV)/installed check-programs
	@$(MAKE) check
	@$(MAKE) verify

find_sources = $(shell find asm c sched sage tests bench examples -name '$(1)')
C_FILES      = $(call find_sources,*.c)
# Scripts import their neighbours, so mypy takes one folder at a time.
TYPED_FOLDERS = $(sort $(dir $(filter-out tests/%,$(call find_sources,*.py))))

lint:
	@.ci/packages build test lint
	@$(MAKE) -s $(VENV)/installed $(GENERATED_HEADERS)
	$(VENV)/bin/ruff check --no-cache
	$(VENV)/bin/ruff format --no-cache --check
	@echo mypy; for folder in $(TYPED_FOLDERS); do \
	    MYPYPATH=asm/constants:tests:sage $(VENV)/bin/mypy --cache-dir=$(BUILD)/mypy $$folder*.py || exit; done
	@echo clang-format; clang-format --dry-run -Werror $(C_FILES) $(call find_sources,*.h)
	@echo clang-tidy; printf '%s\n' $(C_FILES) | \
	    xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- $(VELU8_CFLAGS)
