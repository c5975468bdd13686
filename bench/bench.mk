# `make bench` measures and `make model` models.  Both take the comma lists PRIME, BACKEND, FIELD
# and KERNEL, and JSON=1 (with make -s, so that nothing else is printed).

# The values reach the programs through the environment, so no shell reads them as code.
BENCH_FILTERS = --prime="$$PRIME" --backend="$$BACKEND" --field="$$FIELD" --kernel="$$KERNEL" \
                $(if $(filter 1,$(JSON)),--json)

COMMA := ,
MODEL_OBJECTS := $(foreach prime,$(or $(subst $(COMMA), ,$(PRIME)),%), \
                   $(foreach backend,$(or $(subst $(COMMA), ,$(BACKEND)),ifma fma), \
                     $(filter $(BUILD)/asm/$(prime)_$(backend).o,$(KERNEL_OBJECTS))))

.PHONY: model
model: $(MODEL_OBJECTS)
	@$(PYTHON) bench/model.py $(BENCH_FILTERS) $(KERNEL_OBJECTS)
