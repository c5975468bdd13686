# One object per prime and back end, from constants that asm/constants proves and writes.

BUILT_IN_PRIMES := $(shell sed -n 's/^\([a-z][a-z0-9_]*\) *=.*/\1/p' asm/primes.txt)
objects_of       = $(foreach backend,$(2),$(BUILT_IN_PRIMES:%=$(1)/%_$(backend).o))
SHARED_OBJECTS  := $(call objects_of,$(BUILD)/asm,fma adx base) \
                   $(patsubst asm/%.asm,$(BUILD)/asm/%.o,$(filter-out asm/object.asm,$(wildcard asm/*.asm)))
KERNEL_OBJECTS  := $(call objects_of,$(BUILD)/asm,ifma) $(SHARED_OBJECTS)
EMU_OBJECTS     := $(call objects_of,$(BUILD)/emu/asm,ifma) $(SHARED_OBJECTS)

GENERATED_HEADERS := $(BUILD)/gen/stamp
ASM_INCLUDES      := $(wildcard asm/*.inc asm/*/*.inc) asm/kernels.def
NASM_FLAGS        := -f elf64 -Iasm/ $(STRICT)

$(BUILD)/gen/stamp: asm/primes.txt $(wildcard asm/constants/*.py)
	$(PYTHON) asm/constants/generate.py $(@D)
	@touch $@
$(BUILD)/gen/%.inc $(BUILD)/gen/%.def: $(BUILD)/gen/stamp ;
.PRECIOUS: $(BUILD)/gen/%.inc

backend_of = $(lastword $(subst _, ,$(1)))
assemble   = $(NASM) $(NASM_FLAGS) -DPRIME=$(patsubst %_$(call backend_of,$*),%,$*) \
             -DBACKEND=$(call backend_of,$*) -P$< asm/object.asm -o $@

$(BUILD)/asm/%.o: asm/%.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(NASM) $(NASM_FLAGS) $< -o $@

$(BUILD)/asm/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(assemble)

$(BUILD)/emu/asm/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	@mkdir -p $(@D)
	$(assemble) -DEMULATE_IFMA
