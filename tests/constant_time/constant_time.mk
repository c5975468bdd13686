# The checkers of whole calls, and the glue as other compilers and sanitizers build it.

CALLS         := $(BUILD)/tests/constant_time
CALL_CHECKERS := secrets leftovers buffers resources small_stack timing
CALL_OBJECTS  := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/constant_time/*.c))
OPERATIONS    := $(CALLS)/operations.o $(filter %_calls.o,$(CALL_OBJECTS)) $(BUILD)/tests/support.a

$(CALL_OBJECTS): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(CALL_OBJECTS:.o=.d)

$(CALLS)/observe.o $(CALLS)/reload.o: $(BUILD)/%.o: %.asm
	$(begin)
	$(NASM) $(STRICT) -f elf64 $< $(output)

WRAPS_secrets   := velu8_declassify velu8_backend_choose velu8_field_choose velu8_keccak_x8 \
                   velu8_field_with_lanes
WRAPS_leftovers := malloc calloc aligned_alloc free
WRAPS_resources := $(WRAPS_leftovers) realloc
link_checker     = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(addprefix -Xlinker --wrap=,getrandom $(WRAPS_$(@F))) \
                   -lcmocka -lgmp -lm -pthread $(output)

$(CALLS)/leftovers $(BUILD)/emu/tests/constant_time/leftovers: $(CALLS)/observe.o
$(CALLS)/timing: $(CALLS)/reload.o
$(CALL_CHECKERS:%=$(CALLS)/%): %: %.o $(OPERATIONS) $(BUILD)/libvelu8.a
	$(begin)
	$(link_checker)

EMU_CHECKERS := $(addprefix $(BUILD)/emu/tests/constant_time/,leftovers buffers resources small_stack)
$(EMU_CHECKERS): $(BUILD)/emu/%: $(BUILD)/%.o $(OPERATIONS) $(BUILD)/emu/libvelu8.a
	$(begin)
	$(link_checker)

check-programs: $(CALL_CHECKERS:%=$(CALLS)/%) $(EMU_CHECKERS)

# VARIANT name, compiler, flags: $(BUILD)/variants/name/libvelu8.a, with the same kernels.
# Valgrind cannot read all of clang's DWARF 5.
define VARIANT
$(BUILD)/variants/$(1)/%.o: %.c | $$(GENERATED_HEADERS)
	$$(begin)
	$(2) $$(VELU8_CFLAGS) $$(GLUE_CFLAGS) $$(CPPFLAGS) -gdwarf-4 $(3) $$(object)
$(BUILD)/variants/$(1)/libvelu8.a: $(COMMON_SOURCES:%.c=$(BUILD)/variants/$(1)/%.o) \
    $(FIELD_OBJECTS) $(KERNEL_OBJECTS)
	$$(begin)
	@$$(AR) qcsT $$(TEMPORARY) $$^ && $$(publish)
endef
-include $(wildcard $(addprefix $(BUILD)/variants/*/*/,*.d */*.d */*/*.d))

$(eval $(call VARIANT,threads,$$(CC),-O0 -fsanitize=thread))
$(BUILD)/variants/threads/first_use: $(BUILD)/variants/threads/tests/constant_time/first_use.o \
    $(BUILD)/variants/threads/libvelu8.a
	$(begin)
	$(CC) -no-pie -fsanitize=thread $^ -pthread $(output)
check-programs: $(BUILD)/variants/threads/first_use

COMPILERS := $(foreach name,gcc clang,$(if $(shell command -v $(name) 2>/dev/null),$(name)))
MATRIX    := $(foreach compiler,$(COMPILERS),$(addprefix $(compiler)-,O1 O2 O3 Os))
$(foreach name,$(MATRIX),$(eval $(call VARIANT,$(name),$(subst -, -,$(name)))))

$(MATRIX:%=$(BUILD)/variants/%/secrets): %/secrets: $(CALLS)/secrets.o $(OPERATIONS) %/libvelu8.a
	$(begin)
	$(link_checker)
$(MATRIX:%=$(BUILD)/variants/%/leftovers): %/leftovers: $(CALLS)/leftovers.o $(CALLS)/observe.o \
    $(OPERATIONS) %/libvelu8.a
	$(begin)
	$(link_checker)
test-long: $(foreach name,secrets leftovers,$(MATRIX:%=$(BUILD)/variants/%/$(name)))

# SUBJECT, ONLY and SECONDS_EACH reach the program through the environment.
.PHONY: timing
timing: $(CALLS)/timing
	@$(RUN_MODULE) tests.constant_time.timing $<
