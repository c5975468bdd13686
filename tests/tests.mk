# Each NAME.c of kernels/, api/ and protocols/ is the program BUILD/tests/NAME, and is also linked
# with the emulated library as BUILD/emu/tests/NAME.

TEST_MAINS    := $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(patsubst %,tests/%/*.c,kernels api protocols)))
TEST_SUPPORT  := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c tests/kernels/checks/*.c))
TEST_OBJECTS  := $(TEST_MAINS) $(TEST_SUPPORT)
TEST_NAMES    := $(basename $(notdir $(TEST_MAINS)))
TEST_PROGRAMS := $(TEST_NAMES:%=$(BUILD)/tests/%)
EMU_PROGRAMS  := $(TEST_NAMES:%=$(BUILD)/emu/tests/%)

$(TEST_OBJECTS): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(TEST_OBJECTS:.o=.d)

$(BUILD)/tests/support.a: $(TEST_SUPPORT) $(KERNEL_MODELS) $(FAKE_POOL)
	$(begin)
	$(AR) rcs $(TEMPORARY) $^ && $(publish)

$(foreach main,$(TEST_MAINS), \
  $(eval $(addsuffix $(basename $(notdir $(main))),$(BUILD)/tests/ $(BUILD)/emu/tests/): $(main)))
$(TEST_PROGRAMS): $(BUILD)/tests/support.a $(BUILD)/libvelu8.a
$(EMU_PROGRAMS): $(BUILD)/tests/support.a $(BUILD)/emu/libvelu8.a
$(TEST_PROGRAMS) $(EMU_PROGRAMS):
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) $^ -Wl,--as-needed -lcmocka -lgmp -lm -pthread $(output)

WRAP_HEAP := $(foreach name,malloc calloc aligned_alloc realloc free,-Wl,--wrap=$(name))
$(foreach name,limits resources create csidh_create theta_limits sqisign_limits,$(addsuffix /tests/test_$(name),$(BUILD) $(BUILD)/emu)): \
    private TEST_LDFLAGS := $(WRAP_HEAP)
$(addsuffix /tests/test_csidh_reveals,$(BUILD) $(BUILD)/emu): private TEST_LDFLAGS := -Wl,--wrap=velu8_declassify

# What `make vectors` and `make verify` take from the tests.
VECTOR_FOLDER := tests/vectors
SAGE_TESTS    := tests.sage.with_sage
EMULATOR       = $(PYTHON) -m tests.emulator.run
verify: bochs

# Where pytest-xdist is installed, tests run on every core.
PYTEST_CORES = $(shell $(PYTEST) --help 2>/dev/null | grep -q numprocesses && printf '%s' '-n auto')
RUN_PYTEST   = VELU8_BUILD=$(BUILD) $(PYTEST) -p no:cacheprovider -rsfE

.PHONY: check check-programs test-long
check-programs: $(TEST_PROGRAMS) $(EMU_PROGRAMS) $(DRIVERS) $(BUILD)/libvelu8.so

check: check-programs
	$(RUN_PYTEST) $(PYTEST_CORES) tests

# PART and ONLY reach the script through the environment, as text.
unexport PART ONLY
test-long: export VELU8_PART := $(value PART)
test-long timing: export VELU8_ONLY := $(value ONLY)
test-long: check-programs
	@$(call record,$(BUILD)/awkward/)
	@VELU8_BUILD=$(BUILD) $(RUN_MODULE) tests.support.parts \
	    $(PYTEST) -p no:cacheprovider -rsfE $(PYTEST_CORES)
