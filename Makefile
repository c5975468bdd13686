# The library.  Tests, benchmarks and the Sage scripts keep their rules in their own folders.
# docs/building.md lists the targets and variables that users may rely on.

BUILD  ?= build
CFLAGS ?= -O2 -g
NASM   ?= nasm
PYTHON ?= python3
# The one that `make test` installed, else the system's.
PYTEST ?= $(if $(wildcard $(BUILD)/venv/installed),$(BUILD)/venv/bin/python,$(PYTHON)) -m pytest

ifeq ($(filter -j%,$(MAKEFLAGS)),)
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 1)
endif
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
export PYTHONDONTWRITEBYTECODE := 1

# WERROR=1 makes every warning of the compiler and of NASM an error.
STRICT       := $(if $(filter 1,$(WERROR)),-Werror)
VELU8_CFLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
                -Wstrict-prototypes -Wmissing-prototypes $(STRICT) -iquote . -Ic/include -I$(BUILD)/gen

VERSION := $(shell sed -n 's/^.define VELU8_VERSION "\(.*\)"/\1/p' c/include/velu8/core.h)
SONAME  := libvelu8.so.0

.PHONY: all clean
.DELETE_ON_ERROR:
all: $(BUILD)/libvelu8.a $(BUILD)/libvelu8.so

include asm/asm.mk

COMMON_SOURCES := $(wildcard c/*.c sched/*.c)
COMMON_OBJECTS := $(COMMON_SOURCES:%.c=$(BUILD)/%.o)
FIELD_OBJECTS  := $(PRIME_NAMES:%=$(BUILD)/gen/%_fields.o)
GLUE_SOURCES   := $(COMMON_SOURCES) $(FIELD_OBJECTS:.o=.c)
GLUE_OBJECTS   := $(COMMON_OBJECTS) $(FIELD_OBJECTS)

EMU_GLUE     := $(filter-out %/backend.o,$(GLUE_OBJECTS)) $(BUILD)/emu/c/backend.o
compile_glue  = $(CC) $(VELU8_CFLAGS) -fPIC -fvisibility=hidden -fstack-clash-protection \
                $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(COMMON_OBJECTS): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(compile_glue)

$(FIELD_OBJECTS): %.o: %.c
	$(compile_glue)

$(BUILD)/emu/c/backend.o: c/backend.c
	@mkdir -p $(@D)
	$(compile_glue) -DVELU8_EMULATE_IFMA
-include $(GLUE_OBJECTS:.o=.d) $(BUILD)/emu/c/backend.d

$(BUILD)/libvelu8.a $(BUILD)/libvelu8.so: $(GLUE_OBJECTS) $(KERNEL_OBJECTS)
$(BUILD)/emu/libvelu8.a $(BUILD)/emu/libvelu8.so: $(EMU_GLUE) $(EMU_OBJECTS)

$(BUILD)/libvelu8.a $(BUILD)/emu/libvelu8.a:
	@rm -f $@
	@$(AR) rcs $@ $^

# clang leaves a sanitizer's symbols for the program to define.
SHARED_FLAGS := -Wl,-z,relro,-z,now,-soname,$(SONAME)
ifeq ($(filter -fsanitize%,$(CFLAGS) $(LDFLAGS)),)
SHARED_FLAGS += -Wl,-z,defs
endif

$(BUILD)/libvelu8.so $(BUILD)/emu/libvelu8.so:
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) $(SHARED_FLAGS) $^ -pthread -o $@
	@ln -sf libvelu8.so $(@D)/$(SONAME)

.PHONY: emu
emu: $(BUILD)/emu/libvelu8.a $(BUILD)/emu/libvelu8.so

clean:
	rm -rf $(BUILD)

include c/install/install.mk
include tests/tests.mk $(sort $(wildcard tests/*/*.mk)) sage/sage.mk bench/bench.mk .ci/ci.mk
