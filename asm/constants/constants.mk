# The constants of the primes that PRIMES asks for.

# PRIMES is the user's text.  make never expands it, and it reaches the parser through the
# environment.  A build folder remembers the last value that it was given.
LAST_PRIMES := $(file <$(BUILD)/gen/request)
ifeq ($(origin PRIMES),undefined)
PRIMES := $(LAST_PRIMES)
else
override PRIMES := $(value PRIMES)
endif
export PRIMES

ifneq ($(PRIMES),$(LAST_PRIMES))
ifndef MAKE_RESTARTS
.PHONY: new-primes
$(GENERATED_HEADERS): new-primes
endif
endif

$(GENERATED_HEADERS): asm/primes.txt $(wildcard asm/constants/*.py)
	@$(PYTHON) c/install/folder.py adopt $(BUILD)
	@$(PYTHON) asm/constants/generate.py $(@D) $(MADE)
$(BUILD)/gen/%.inc: | $(GENERATED_HEADERS) ;
$(BUILD)/gen/%.def: | $(GENERATED_HEADERS) ;
$(BUILD)/gen/%_fields.c: | $(GENERATED_HEADERS) ;
.PRECIOUS: $(BUILD)/gen/%.inc $(BUILD)/gen/%_fields.c
