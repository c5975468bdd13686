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

vectors:
	@$(PYTHON) sage/make_vectors.py "$$VELU8_SAGE"

verify: $(foreach name,driver csidh_filter,$(BUILD)/tests/$(name) $(BUILD)/emu/tests/$(name)) \
        $(BUILD)/libvelu8.so $(BUILD)/kat/driver bochs
	@$(PYTHON) sage/verify.py --seed="$$VELU8_SEED" "$$VELU8_SAGE"

kat:
	@$(PYTHON) sage/make_kat.py

# Linked again without the tests' support, so that checking a file needs neither cmocka nor GMP.
KAT_PROGRAMS := $(BUILD)/kat/driver $(BUILD)/kat/kem_filter
$(KAT_PROGRAMS): $(BUILD)/kat/%: $(BUILD)/tests/%.o $(BUILD)/libvelu8.a
	$(begin)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread $(output)

check-programs: $(KAT_PROGRAMS)
check-kat: $(KAT_PROGRAMS)
	@$(PYTHON) sage/check_kat.py
