# The library: the glue, and both forms of it with the kernels of asm/asm.mk.

# WERROR=1 makes every warning of the compiler and of NASM an error.
STRICT       := $(if $(filter 1,$(WERROR)),-Werror)
VELU8_CFLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
                -Wstrict-prototypes -Wmissing-prototypes $(STRICT) -iquote . -Ic/include -I$(BUILD)/gen

VERSION := $(shell sed -n 's/^.define VELU8_VERSION "\(.*\)"/\1/p' c/include/velu8/core.h)
SONAME  := libvelu8.so.0

.PHONY: all
.DELETE_ON_ERROR:
all: $(BUILD)/libvelu8.a $(BUILD)/libvelu8.so

include asm/asm.mk

COMMON_SOURCES := $(wildcard c/*/*.c c/*/sets/*.c sched/*.c)
C_FOLDERS      := $(filter c/%,$(sort $(patsubst %/,%,$(dir $(COMMON_SOURCES)))))

# An archive's members have no folders, so c/field/costs.c becomes c/field/field-costs.o.
stem_in         = $(BUILD)/$(1)/$(if $(filter c/%,$(1)),$(notdir $(1))-)
COMMON_OBJECTS := $(foreach source,$(COMMON_SOURCES), \
    $(call stem_in,$(patsubst %/,%,$(dir $(source))))$(notdir $(source:.c=.o)))
FIELD_OBJECTS  := $(foreach part,fp fields,$(PRIME_NAMES:%=$(BUILD)/gen/%_$(part).o)) $(BUILD)/gen/classes.o
GLUE_SOURCES   := $(COMMON_SOURCES) $(FIELD_OBJECTS:.o=.c)
GLUE_OBJECTS   := $(COMMON_OBJECTS) $(FIELD_OBJECTS)

EMU_GLUE     := $(filter-out %/base-backend.o,$(GLUE_OBJECTS)) $(BUILD)/emu/c/base/backend.o
GLUE_CFLAGS  := -fPIC -fvisibility=hidden -fstack-clash-protection -fcf-protection=full
compile_glue  = $(CC) $(VELU8_CFLAGS) $(GLUE_CFLAGS) $(CPPFLAGS) $(CFLAGS)

define GLUE_RULE
$(filter $(call stem_in,$(1))%,$(COMMON_OBJECTS)): $(call stem_in,$(1))%.o: $(1)/%.c c/library.mk \
        | $(GENERATED_HEADERS)
	$$(begin)
	$$(compile_glue) $$(object)
endef
$(foreach folder,$(C_FOLDERS) sched,$(eval $(call GLUE_RULE,$(folder))))

$(FIELD_OBJECTS): %.o: %.c c/library.mk
	$(begin)
	$(compile_glue) $(object)

$(BUILD)/emu/c/base/backend.o: c/base/backend.c | $(GENERATED_HEADERS)
	$(begin)
	$(compile_glue) -DVELU8_EMULATE_IFMA $(object)
-include $(GLUE_OBJECTS:.o=.d) $(BUILD)/emu/c/base/backend.d

$(BUILD)/libvelu8.a $(BUILD)/libvelu8.so: $(GLUE_OBJECTS) $(KERNEL_OBJECTS)
$(BUILD)/emu/libvelu8.a $(BUILD)/emu/libvelu8.so: $(EMU_GLUE) $(EMU_OBJECTS)

$(BUILD)/libvelu8.a $(BUILD)/emu/libvelu8.a:
	$(begin)
	@$(AR) rcs $(TEMPORARY) $^ && $(publish)

# clang leaves a sanitizer's symbols for the program to define.
SHARED_FLAGS := -Wl,-z,relro,-z,now,-soname,$(SONAME)
ifeq ($(filter -fsanitize%,$(CFLAGS) $(LDFLAGS)),)
SHARED_FLAGS += -Wl,-z,defs
endif

$(BUILD)/libvelu8.so $(BUILD)/emu/libvelu8.so:
	$(begin) && $(call record,$(@D)/$(SONAME))
	@ln -s libvelu8.so $(TEMPORARY) && mv -fT $(TEMPORARY) $(@D)/$(SONAME)
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) $(SHARED_FLAGS) $^ -pthread $(output)

.PHONY: emu
emu: $(BUILD)/emu/libvelu8.a $(BUILD)/emu/libvelu8.so
