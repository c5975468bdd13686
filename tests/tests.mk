# Each tests/*.c but kernels.c is a program, built against the library and against its emulation.

TEST_SUPPORT  := $(patsubst %.c,$(BUILD)/%.o,tests/kernels.c $(wildcard tests/support/*.c))
TEST_NAMES    := $(basename $(filter-out tests/kernels.c,$(wildcard tests/*.c)))
TEST_OBJECTS  := $(TEST_NAMES:%=$(BUILD)/%.o) $(TEST_SUPPORT)
TEST_PROGRAMS := $(TEST_NAMES:%=$(BUILD)/%)
EMU_PROGRAMS  := $(TEST_NAMES:%=$(BUILD)/emu/%)

$(TEST_OBJECTS): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(TEST_OBJECTS:.o=.d)

$(BUILD)/tests/support.a: $(TEST_SUPPORT)
	$(begin)
	$(AR) rcs $(TEMPORARY) $^ && $(publish)

$(TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/%.o $(BUILD)/tests/support.a $(BUILD)/libvelu8.a
$(EMU_PROGRAMS): $(BUILD)/emu/%: $(BUILD)/%.o $(BUILD)/tests/support.a $(BUILD)/emu/libvelu8.a
$(TEST_PROGRAMS) $(EMU_PROGRAMS):
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) $^ -Wl,--as-needed -lcmocka -lgmp -lm -pthread $(output)

WRAP_HEAP := $(foreach name,malloc calloc aligned_alloc realloc free,-Wl,--wrap=$(name))
$(BUILD)/tests/test_limits $(BUILD)/emu/tests/test_limits: private TEST_LDFLAGS := $(WRAP_HEAP)
$(BUILD)/tests/test_resources $(BUILD)/emu/tests/test_resources: private TEST_LDFLAGS := \
    $(WRAP_HEAP) -Wl,--wrap=getrandom

# Where pytest-xdist is installed, tests run on every core.
PYTEST_CORES = $(shell $(PYTEST) --help 2>/dev/null | grep -q numprocesses && printf '%s' '-n auto')
RUN_PYTEST   = VELU8_BUILD=$(BUILD) $(PYTEST) -p no:cacheprovider -rsfE

.PHONY: check check-programs test-long
check-programs: $(TEST_PROGRAMS) $(EMU_PROGRAMS) $(BUILD)/libvelu8.so

check: check-programs
	$(RUN_PYTEST) $(PYTEST_CORES) tests

# PART and ONLY reach the script through the environment, as text.
unexport PART ONLY
test-long: export VELU8_PART := $(value PART)
test-long timing: export VELU8_ONLY := $(value ONLY)
test-long: check-programs
	@$(call record,$(BUILD)/awkward/)
	@VELU8_BUILD=$(BUILD) $(PYTHON) tests/parts.py $(PYTEST) -p no:cacheprovider -rsfE $(PYTEST_CORES)
