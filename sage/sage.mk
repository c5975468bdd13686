# `make vectors` rewrites tests/vectors.  `make verify` checks the library on fresh inputs, or on
# those of SEED.  SAGE is a `sage` launcher or a Python that has Sage; without it, one is installed.

SAGE_VENV := $(BUILD)/sage-venv

ifeq ($(value SAGE),)
override SAGE := $(SAGE_VENV)/bin/python
vectors verify: $(SAGE_VENV)/installed
endif

$(SAGE_VENV)/installed: sage/requirements.txt
	@echo "Installing Sage's wheels into $(@D).  SAGE=path uses your own Sage instead."
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --only-binary :all: -r $<
	@touch $@

# Both reach the scripts through the environment, so that no shell reads them as code.
.PHONY: vectors verify
vectors verify: export VELU8_SAGE := $(SAGE)
verify: export VELU8_SEED := $(value SEED)
unexport SEED

vectors:
	$(PYTHON) sage/make_vectors.py "$$VELU8_SAGE"

verify: $(foreach name,driver csidh_filter,$(BUILD)/tests/$(name) $(BUILD)/emu/tests/$(name)) bochs
	VELU8_BUILD=$(BUILD) $(PYTHON) sage/verify.py --seed="$$VELU8_SEED" "$$VELU8_SAGE"
