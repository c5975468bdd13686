# One object per prime and back end, from constants that asm/constants proves and writes.

GENERATED_HEADERS := $(BUILD)/gen/primes.mk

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
	@$(PYTHON) asm/constants/generate.py $(@D)
$(BUILD)/gen/%.inc: | $(GENERATED_HEADERS) ;
$(BUILD)/gen/%.def: | $(GENERATED_HEADERS) ;
$(BUILD)/gen/%_fields.c: | $(GENERATED_HEADERS) ;
.PRECIOUS: $(BUILD)/gen/%.inc $(BUILD)/gen/%_fields.c

# It sets PRIME_NAMES.  The goals left out build nothing, or may first have to install Python.
ifneq ($(filter-out clean demo dist lint test uninstall,$(or $(MAKECMDGOALS),all)),)
include $(GENERATED_HEADERS)
endif

objects_of       = $(foreach backend,$(2),$(PRIME_NAMES:%=$(1)/%_$(backend).o))
SHARED_OBJECTS  := $(call objects_of,$(BUILD)/kernels,fma avx2 adx base) \
                   $(patsubst asm/%.asm,$(BUILD)/asm/%.o,$(filter-out asm/object.asm,$(wildcard asm/*.asm)))
KERNEL_OBJECTS  := $(call objects_of,$(BUILD)/kernels,ifma) $(SHARED_OBJECTS)
EMU_OBJECTS     := $(call objects_of,$(BUILD)/emu/kernels,ifma) $(SHARED_OBJECTS)

ASM_INCLUDES := $(wildcard asm/*.inc asm/*/*.inc) asm/kernels.def
NASM_FLAGS   := -f elf64 -Iasm/ $(STRICT)

backend_of = $(lastword $(subst _, ,$(1)))
assemble   = $(NASM) $(NASM_FLAGS) -DPRIME=$(patsubst %_$(call backend_of,$*),%,$*) \
             -DBACKEND=$(call backend_of,$*) -P$< asm/object.asm -o $@

$(BUILD)/asm/%.o: asm/%.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(NASM) $(NASM_FLAGS) $< -o $@

$(BUILD)/kernels/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(assemble)

$(BUILD)/emu/kernels/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(assemble) -DEMULATE_IFMA

# The link recipe of docs/building.md names four objects of a prime, so the one for adx brings avx2.
RECIPE_LINKS  := $(call objects_of,$(BUILD)/asm,base fma ifma)
RECIPE_JOINED := $(call objects_of,$(BUILD)/asm,adx)
$(BUILD)/libvelu8.a $(BUILD)/libvelu8.so: | $(RECIPE_LINKS) $(RECIPE_JOINED)

$(RECIPE_LINKS): $(BUILD)/asm/%: $(BUILD)/kernels/%
	@mkdir -p $(@D)
	@ln -sf ../kernels/$* $@

$(RECIPE_JOINED): $(BUILD)/asm/%_adx.o: $(BUILD)/kernels/%_adx.o $(BUILD)/kernels/%_avx2.o
	@mkdir -p $(@D)
	@$(LD) -r $^ -o $@
