# Relocatable objects, for a protocol's own build.

# The link recipe of docs/building.md names these.  Its four objects of a prime hold five back ends
# and the tables of Fp, and its pattern build/c/*.o must find nothing but the glue without pthreads.
ifeq ($(words $(BACKEND_NAMES)),5)
RECIPE_KERNELS := $(foreach backend,base adx fma ifma,$(PRIME_NAMES:%=$(BUILD)/asm/%_$(backend).o))
$(BUILD)/libvelu8.a $(BUILD)/libvelu8.so: | $(RECIPE_KERNELS) $(BUILD)/c/glue.o

$(foreach prime,$(PRIME_NAMES), \
    $(eval $(BUILD)/asm/$(prime)_base.o: $(BUILD)/gen/$(prime)_fp.o $(call kernels_of,$(prime),base)) \
    $(eval $(BUILD)/asm/$(prime)_adx.o: $(call kernels_of,$(prime),adx avx2)) \
    $(eval $(BUILD)/asm/$(prime)_fma.o: $(call kernels_of,$(prime),fma)) \
    $(eval $(BUILD)/asm/$(prime)_ifma.o: $(call kernels_of,$(prime),ifma)))
$(RECIPE_KERNELS):
	$(begin)
	@$(LD) -r $^ $(output)

# An older tree may have left objects that the recipe would find, each beside its dependencies.
LEFT_OVER = $(filter-out $(COMMON_OBJECTS:.o=.d),$(wildcard $(BUILD)/c/*.d $(BUILD)/sched/*.d))
$(BUILD)/c/glue.o: $(filter-out %-registry.o %-random.o, \
        $(filter $(foreach name,base field curve poly isogeny,$(BUILD)/c/$(name)/%),$(COMMON_OBJECTS)))
	$(begin) && rm -f $(LEFT_OVER) $(LEFT_OVER:.d=.o)
	@$(CC) -r -nostdlib $(CFLAGS) $^ $(output)
endif

# `make object` is a build of that prime alone, in a folder of its own.  PRIME is text: an entry as in
# PRIMES, or a name that this folder's PRIMES defined.
.PHONY: object joined-object
object:
	@[ -n "$$PRIME" ] || { echo "make object needs a PRIME, such as PRIME=p434" >&2; exit 2; }
	@$(PYTHON) c/install/folder.py adopt $(BUILD) && $(call record,$(BUILD)/object/)
	@known=$$(awk '$$1 == ENVIRON["PRIME"]' $(wildcard $(BUILD)/gen/primes.txt) /dev/null); \
	    $(MAKE) joined-object BUILD=$(BUILD)/object OBJECT_FOLDER=$(BUILD) \
	    PRIMES="$${known:-$$PRIME}" BACKENDS="$$BACKENDS" RUNTIME_PRIMES=0

ifdef OBJECT_FOLDER
JOINED := $(OBJECT_FOLDER)/velu8_$(firstword $(PRIME_NAMES)).o
joined-object: $(JOINED)
	@echo "Wrote $<"

# Only the public functions stay global, so nothing else can clash with the protocol's own names.
$(JOINED): $(GLUE_OBJECTS) $(KERNEL_OBJECTS) $(GENERATED_HEADERS)
	$(if $(word 2,$(PRIME_NAMES)),$(error PRIME names several primes: make object takes one))
	@printf '$(OBJECT_FOLDER) $@\n' >>$(OBJECT_FOLDER)/$(notdir $(MADE))
	@$(CC) -r -nostdlib $(CFLAGS) $(filter %.o,$^) -o $(TEMPORARY)
	@objcopy --localize-hidden $(TEMPORARY) && $(publish)
endif
