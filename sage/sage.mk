# The commands of docs/internals/vectors.md.  SAGE is a `sage` launcher or a Python that has Sage; without it,
# one is installed.

SAGE_VENV  := $(BUILD)/sage-venv
SAGE_GOALS := vectors verify kat

ifeq ($(value SAGE),)
override SAGE := $(SAGE_VENV)/bin/python
$(SAGE_GOALS): $(SAGE_VENV)/installed
endif

$(SAGE_VENV)/installed: sage/requirements.txt
	@echo "Installing Sage's wheels into $(@D).  SAGE=path uses your own Sage instead."
	$(call install_venv,--only-binary :all:)

# The user's text reaches the scripts through the environment, so that neither make nor a shell
# reads it as code.  make would expand a variable of the command line when it exports it.
override PRIME := $(value PRIME)
export PRIME
unexport SEED DEGREE ISOGENY FILE RECORDS
.PHONY: $(SAGE_GOALS) check-kat
$(SAGE_GOALS) check-kat: export VELU8_BUILD := $(BUILD)
$(SAGE_GOALS): export VELU8_SAGE := $(SAGE)
verify kat:    export VELU8_SEED := $(value SEED)
kat:           export VELU8_PRIME := $(PRIME)
kat:           export VELU8_DEGREE := $(value DEGREE)
kat:           export VELU8_ISOGENY := $(value ISOGENY)
kat check-kat: export VELU8_FILE := $(value FILE)
check-kat:     export VELU8_RECORDS := $(value RECORDS)

# The program through which the scripts call the library.  It needs neither cmocka nor GMP, so that
# check-kat does not.
DRIVER_OBJECTS := $(patsubst sage/tools/filters/%.c,$(BUILD)/tools/%.o,$(wildcard sage/tools/filters/*.c))
DRIVERS        := $(BUILD)/tools/driver $(BUILD)/emu/tools/driver
FAKE_POOL      := $(BUILD)/tools/fake_pool.o

$(DRIVER_OBJECTS): $(BUILD)/tools/%.o: sage/tools/filters/%.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(DRIVER_OBJECTS:.o=.d)

$(DRIVERS): %/tools/driver: $(DRIVER_OBJECTS) $(KERNEL_MODELS) %/libvelu8.a
	$(begin)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread $(output)

# tests/tests.mk sets VECTOR_FOLDER, SAGE_TESTS and EMULATOR.
vectors:
	@$(RUN_MODULE) tools.make_vectors "$$VELU8_SAGE" $(VECTOR_FOLDER)

verify: $(DRIVERS) $(BUILD)/libvelu8.so
	@$(RUN_MODULE) tools.verify --seed="$$VELU8_SEED" "$$VELU8_SAGE" --tests=$(SAGE_TESTS) \
	    --emulator $(EMULATOR)

kat:
	@$(RUN_MODULE) tools.make_kat

check-kat: $(BUILD)/tools/driver
	@$(RUN_MODULE) tools.check_kat
