# One object per prime, back end, field and module, from constants that asm/gen proves and writes.

GENERATED_HEADERS := $(BUILD)/gen/primes.mk

# It sets the lists of primes, back ends and modules.  The goals left out build nothing here, or may
# first have to install Python.
#
# After a refused PRIMES, `include` would add that the file is missing, and `-include` alone would
# carry on.  So the makefiles on either side of it need it too, whichever make looks at first.
ifneq ($(filter-out clean demo dist lint object test uninstall,$(or $(MAKECMDGOALS),all)),)
-include $(GENERATED_HEADERS)
asm/asm.mk asm/gen/gen.mk: $(GENERATED_HEADERS)
endif
include asm/gen/gen.mk

# fp2_modules_of prime; kernels_of primes, back ends
fp2_modules_of = $(if $(filter $(1),$(FP2_PRIME_NAMES)), \
    $(filter-out $(if $(filter $(1),$(THETA_PRIME_NAMES)),,theta),$(MODULES_fp2)))
kernels_of = $(foreach backend,$(filter $(2),$(BACKEND_NAMES)),$(foreach prime,$(1), \
    $(MODULES_fp:%=$(BUILD)/kernels/$(prime)_$(backend)_fp_%.o) \
    $(patsubst %,$(BUILD)/kernels/$(prime)_$(backend)_fp2_%.o,$(call fp2_modules_of,$(prime)))))

# For primes given at run time, each size class has a field module, and all share the others.
runtime_kernels_of = $(foreach backend,$(filter $(1),$(BACKEND_NAMES)),$(foreach field,fp fp2, \
    $(CLASS_NAMES:%=$(BUILD)/kernels/%_$(backend)_$(field)_field.o) \
    $(patsubst %,$(BUILD)/kernels/Any_$(backend)_$(field)_%.o,$(if $(CLASS_NAMES),$(filter-out field,$(MODULES_$(field)))))))
UTIL_OBJECTS   := $(patsubst asm/util/%.asm,$(BUILD)/asm/%.o,$(wildcard asm/util/*.asm))
KERNEL_OBJECTS := $(call kernels_of,$(PRIME_NAMES),%) $(call runtime_kernels_of,%) $(UTIL_OBJECTS)

# Only ifma's field module has the instructions that `make emu` replaces.
EMULATED    := $(filter %_ifma_fp_field.o %_ifma_fp2_field.o,$(KERNEL_OBJECTS))
EMU_OBJECTS := $(EMULATED:$(BUILD)/%=$(BUILD)/emu/%) $(filter-out $(EMULATED),$(KERNEL_OBJECTS))

NASM_FLAGS := -f elf64 -Iasm/ $(STRICT)

$(UTIL_OBJECTS): $(BUILD)/asm/%.o: asm/util/%.asm asm/base/abi.inc
	$(begin)
	$(NASM) $(NASM_FLAGS) $< $(output)

# What a module includes, beside its own folder and asm/base.
INCLUDES_field   := $(wildcard asm/isa/* asm/fp/*.inc asm/fp/*/*)
INCLUDES_small   := asm/curve/shared.inc
INCLUDES_isogeny := asm/curve/shared.inc
INCLUDES_pairing := asm/curve/shared.inc
INCLUDES_theta   := asm/curve/shared.inc
INCLUDES_csidh   := asm/curve/shared.inc asm/isogeny/shared.inc

# NASM would expand every macro again in each of its five passes.  Once is enough, and takes a third
# of the time.
backend_of = $(lastword $(subst _, ,$(1)))
assemble   = $(NASM) $(NASM_FLAGS) -E -DPRIME=$(patsubst %_$(call backend_of,$*),%,$*) \
    -DBACKEND=$(call backend_of,$*) -DMODULE=$(1) $(2) -P$< asm/base/object.asm -o $(TEMPORARY).s && \
    $(NASM) $(NASM_FLAGS) -a $(TEMPORARY).s $(output); status=$$?; rm -f $(TEMPORARY).s; exit $$status

# MODULE_RULE folder, field, module, flags
define MODULE_RULE
$(1)/kernels/%_$(2)_$(3).o: $(BUILD)/gen/%.inc $(wildcard asm/base/* asm/$(3)/*) $(INCLUDES_$(3))
	$$(begin)
	$$(call assemble,$(3),-DDEGREE=$(if $(filter fp,$(2)),1,2) $(4))
endef
$(foreach field,fp fp2,$(foreach module,$(MODULES_$(field)), \
    $(eval $(call MODULE_RULE,$(BUILD),$(field),$(module)))) \
    $(eval $(call MODULE_RULE,$(BUILD)/emu,$(field),field,-DEMULATE_IFMA)))
