# The commands of docs/vectors.md.  SAGE is a `sage` launcher or a Python that has Sage; without it,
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

# The programs through which the scripts call the library.  Those of check-kat link nothing else,
# so that checking a file needs neither cmocka nor GMP.
FILTER_NAMES   := driver kem_filter csidh_filter
FILTERS        := $(FILTER_NAMES:%=$(BUILD)/tools/%)
EMU_FILTERS    := $(FILTER_NAMES:%=$(BUILD)/emu/tools/%)
FAKE_POOL      := $(BUILD)/tools/fake_pool.o
FILTER_OBJECTS := $(FILTERS:=.o) $(FAKE_POOL)

$(FILTER_OBJECTS): $(BUILD)/tools/%.o: sage/tools/filters/%.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(FILTER_OBJECTS:.o=.d)

CSIDH_FILTERS := $(filter %/csidh_filter,$(FILTERS) $(EMU_FILTERS))
$(CSIDH_FILTERS): $(FAKE_POOL) $(KERNEL_MODELS)
$(CSIDH_FILTERS): private FILTER_LIBRARIES := -lcmocka
$(FILTERS): %: %.o $(BUILD)/libvelu8.a
$(EMU_FILTERS): $(BUILD)/emu/%: $(BUILD)/%.o $(BUILD)/emu/libvelu8.a
$(FILTERS) $(EMU_FILTERS):
	$(begin)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(FILTER_LIBRARIES) -pthread $(output)

# tests/tests.mk sets VECTOR_FOLDER, SAGE_TESTS and EMULATOR.
vectors:
	@$(RUN_MODULE) tools.make_vectors "$$VELU8_SAGE" $(VECTOR_FOLDER)

verify: $(FILTERS) $(EMU_FILTERS) $(BUILD)/libvelu8.so
	@$(RUN_MODULE) tools.verify --seed="$$VELU8_SEED" "$$VELU8_SAGE" --tests=$(SAGE_TESTS) \
	    --emulator $(EMULATOR)

kat:
	@$(RUN_MODULE) tools.make_kat

check-kat: $(BUILD)/tools/driver $(BUILD)/tools/kem_filter
	@$(RUN_MODULE) tools.check_kat
