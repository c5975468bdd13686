# `make bench` measures and `make model` models.  Both take the comma lists PRIME, BACKEND, FIELD
# and KERNEL, and JSON=1 (with make -s, so that nothing else is printed).  `make bench` also
# takes ROUNDS, and KERNEL may name an operation there; options.c lists them.  With PEERS, a folder,
# it ends with the table of docs/performance.md, and draws its chart.

# The values reach the programs through the environment, so no shell reads them as code.
$(foreach name,PRIME BACKEND FIELD KERNEL PEERS ROUNDS, \
  $(eval override $(name) := $$(value $(name)))$(eval export $(name)))
BENCH_FILTERS = --prime="$$PRIME" --backend="$$BACKEND" --field="$$FIELD" --kernel="$$KERNEL" \
                $(if $(filter 1,$(JSON)),--json)

COMMA := ,
MODEL_OBJECTS := $(foreach prime,$(or $(subst $(COMMA), ,$(PRIME)),%), \
                   $(foreach backend,$(or $(subst $(COMMA), ,$(BACKEND)),ifma fma avx2) adx, \
                     $(filter $(BUILD)/kernels/$(prime)_$(backend).o,$(KERNEL_OBJECTS))))

.PHONY: model
model: $(MODEL_OBJECTS)
	@$(PYTHON) bench/model.py $(BENCH_FILTERS) $(KERNEL_OBJECTS)

BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard bench/*.c))
COUNT_OBJECT  := $(BUILD)/bench/predict/count.o

$(BENCH_OBJECTS) $(COUNT_OBJECT): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(BENCH_OBJECTS:.o=.d) $(COUNT_OBJECT:.o=.d)

$(BUILD)/bench/bench: $(BENCH_OBJECTS) $(BUILD)/tests/kernels.o $(BUILD)/libvelu8.a
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ldl -pthread $(output)

BENCH_PAGE = $(and $(PEERS),$(if $(filter 1,$(JSON)),,yes))

.PHONY: bench check-programs
check-programs: $(BUILD)/bench/bench
bench: $(BUILD)/bench/bench
	@$(if $(BENCH_PAGE),$(call record,$(BUILD)/bench/peers.json $(BUILD)/bench/peers.svg))
	@$< $(BENCH_FILTERS) --peers="$$PEERS" $(if $(ROUNDS),--rounds="$$ROUNDS") \
	    $(if $(BENCH_PAGE),--record=$(BUILD)/bench/peers.json)
	@$(if $(BENCH_PAGE),$(PYTHON) bench/page.py $(BUILD)/bench/peers.svg <$(BUILD)/bench/peers.json)

# `make predict` takes PRIME and BACKEND.
$(BUILD)/bench/predict/count: $(COUNT_OBJECT) $(BUILD)/tests/kernels.o \
                              $(BUILD)/tests/support/model_tables.o $(BUILD)/libvelu8.a
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=velu8_field_find,--wrap=velu8_shake256 $^ -pthread $(output)

.PHONY: predict
check-programs: $(BUILD)/bench/predict/count
predict: $(BUILD)/bench/predict/count
	@$(PYTHON) bench/predict.py --prime="$$PRIME" --backend="$$BACKEND" $(BUILD) $(PRIME_NAMES)
