# One object per prime and back end, from constants that asm/constants proves and writes.

GENERATED_HEADERS := $(BUILD)/gen/primes.mk

# It sets PRIME_NAMES.  The goals left out build nothing, or may first have to install Python.
#
# After a refused PRIMES, `include` would add that the file is missing, and `-include` alone would
# carry on.  So the makefiles on either side of it need it too, whichever make looks at first.
ifneq ($(filter-out clean demo dist lint test uninstall,$(or $(MAKECMDGOALS),all)),)
-include $(GENERATED_HEADERS)
asm/asm.mk asm/constants/constants.mk: $(GENERATED_HEADERS)
endif
include asm/constants/constants.mk

objects_of       = $(foreach backend,$(2),$(PRIME_NAMES:%=$(1)/%_$(backend).o))
SHARED_OBJECTS  := $(call objects_of,$(BUILD)/kernels,fma avx2 adx base) \
                   $(patsubst asm/%.asm,$(BUILD)/asm/%.o,$(filter-out asm/object.asm,$(wildcard asm/*.asm)))
KERNEL_OBJECTS  := $(call objects_of,$(BUILD)/kernels,ifma) $(SHARED_OBJECTS)
EMU_OBJECTS     := $(call objects_of,$(BUILD)/emu/kernels,ifma) $(SHARED_OBJECTS)

ASM_INCLUDES := $(wildcard asm/*.inc asm/*/*.inc) asm/kernels.def
NASM_FLAGS   := -f elf64 -Iasm/ $(STRICT)

backend_of = $(lastword $(subst _, ,$(1)))
assemble   = $(NASM) $(NASM_FLAGS) -DPRIME=$(patsubst %_$(call backend_of,$*),%,$*) \
             -DBACKEND=$(call backend_of,$*) -P$< asm/object.asm

$(BUILD)/asm/%.o: asm/%.asm $(ASM_INCLUDES)
	$(begin)
	$(NASM) $(NASM_FLAGS) $< $(output)

$(BUILD)/kernels/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	$(begin)
	$(assemble) $(output)

$(BUILD)/emu/kernels/%.o: $(BUILD)/gen/%.inc asm/object.asm $(ASM_INCLUDES)
	$(begin)
	$(assemble) -DEMULATE_IFMA $(output)

# The link recipe of docs/building.md names four objects of a prime, so the one for adx brings avx2.
RECIPE_LINKS  := $(call objects_of,$(BUILD)/asm,base fma ifma)
RECIPE_JOINED := $(call objects_of,$(BUILD)/asm,adx)
$(BUILD)/libvelu8.a $(BUILD)/libvelu8.so: | $(RECIPE_LINKS) $(RECIPE_JOINED)

$(RECIPE_LINKS): $(BUILD)/asm/%: $(BUILD)/kernels/%
	$(begin)
	@ln -s ../kernels/$* $(TEMPORARY) && $(publish)

$(RECIPE_JOINED): $(BUILD)/asm/%_adx.o: $(BUILD)/kernels/%_adx.o $(BUILD)/kernels/%_avx2.o
	$(begin)
	@$(LD) -r $^ $(output)
