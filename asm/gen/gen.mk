# The constants and tables of the primes and back ends that PRIMES, RUNTIME_PRIMES and BACKENDS ask for.

# All are the user's text.  make never expands them, and they reach the parser through the
# environment.  A build folder remembers the last values that it was given.
define REMEMBERED
LAST_$(1) := $$(file <$(BUILD)/gen/$(2))
ifeq ($$(origin $(1)),undefined)
$(1) := $$(LAST_$(1))
else
override $(1) := $$(value $(1))
endif
export $(1)

ifneq ($$($(1)),$$(LAST_$(1)))
ifndef MAKE_RESTARTS
$(GENERATED_HEADERS): new-request
endif
endif
endef
.PHONY: new-request
$(eval $(call REMEMBERED,PRIMES,request))
$(eval $(call REMEMBERED,BACKENDS,backends))
$(eval $(call REMEMBERED,RUNTIME_PRIMES,runtime))

$(GENERATED_HEADERS): asm/primes.txt $(wildcard asm/gen/*.py)
	@$(PYTHON) c/install/folder.py adopt $(BUILD)
	@$(PYTHON) asm/gen/generate.py $(@D) $(MADE)
$(BUILD)/gen/%.inc: | $(GENERATED_HEADERS) ;
$(BUILD)/gen/%.c: | $(GENERATED_HEADERS) ;
.PRECIOUS: $(BUILD)/gen/%.inc $(BUILD)/gen/%.c
