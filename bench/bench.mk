# `make bench` measures and `make model` models.  Both take the comma lists PRIME, BACKEND, FIELD
# and KERNEL, and JSON=1 (with make -s, so that nothing else is printed).  `make bench` also
# takes ROUNDS, and KERNEL may name an operation there; run/options.c lists them.  With PEERS, a folder,
# it ends with the table against the peers, and draws its chart.  With CSIDH, it times that set.

# The values reach the programs through the environment, so no shell reads them as code.
$(foreach name,PRIME BACKEND FIELD KERNEL PEERS ROUNDS CSIDH, \
  $(eval override $(name) := $$(value $(name)))$(eval export $(name)))
BENCH_FILTERS = --prime="$$PRIME" --backend="$$BACKEND" --field="$$FIELD" --kernel="$$KERNEL" \
                $(if $(filter 1,$(JSON)),--json)

# A prime's modules on one back end, linked so that the calls between them can be followed.
LINKED_KERNELS := $(foreach backend,$(BACKEND_NAMES),$(PRIME_NAMES:%=$(BUILD)/linked/%_$(backend).so))
$(foreach backend,$(BACKEND_NAMES),$(foreach prime,$(PRIME_NAMES), \
    $(eval $(BUILD)/linked/$(prime)_$(backend).so: $(call kernels_of,$(prime),$(backend)))))
$(LINKED_KERNELS):
	$(begin)
	@$(LD) -shared -z defs $^ $(output)

COMMA := ,
MODEL_OBJECTS := $(foreach prime,$(or $(subst $(COMMA), ,$(PRIME)),%), \
                   $(foreach backend,$(or $(subst $(COMMA), ,$(BACKEND)),ifma fma avx2) adx, \
                     $(filter $(BUILD)/linked/$(prime)_$(backend).so,$(LINKED_KERNELS))))

.PHONY: model
model: $(MODEL_OBJECTS)
	@$(RUN_MODULE) bench.model.model $(BENCH_FILTERS) $(LINKED_KERNELS)

# The table of every kernel's operands, and scalar stand-ins for the vector tables.
KERNEL_MODELS := $(addprefix $(BUILD)/bench/model/,kernels.o given.o intercept.o model_tables.o)
BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard bench/*/*.c))

$(BENCH_OBJECTS): $(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(object)
-include $(BENCH_OBJECTS:.o=.d)

$(BUILD)/bench/bench: $(filter $(BUILD)/bench/run/%,$(BENCH_OBJECTS)) $(BUILD)/bench/model/kernels.o \
                      $(BUILD)/libvelu8.a
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ldl -pthread $(output)

BENCH_PAGE = $(and $(PEERS),$(if $(filter 1,$(JSON)),,yes))

.PHONY: bench check-programs
check-programs: $(BUILD)/bench/bench
bench: $(BUILD)/bench/bench
	@$(if $(BENCH_PAGE),$(call record,$(BUILD)/bench/peers.json $(BUILD)/bench/peers.svg))
	@$< $(BENCH_FILTERS) --peers="$$PEERS" --csidh="$$CSIDH" $(if $(ROUNDS),--rounds="$$ROUNDS") \
	    $(if $(BENCH_PAGE),--record=$(BUILD)/bench/peers.json)
	@$(if $(BENCH_PAGE),$(WITH_PATH) $(DEV_PYTHON) -m bench.report.page \
	    $(BUILD)/bench/peers.svg <$(BUILD)/bench/peers.json)

# `make predict` takes PRIME and BACKEND.
$(BUILD)/bench/model/count: %: %.o $(KERNEL_MODELS) $(BUILD)/libvelu8.a
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=velu8_field_choose,--wrap=velu8_shake_init $^ -pthread $(output)

.PHONY: predict
check-programs: $(BUILD)/bench/model/count $(LINKED_KERNELS)
predict: $(BUILD)/bench/model/count $(LINKED_KERNELS)
	@$(RUN_MODULE) bench.model.predict --prime="$$PRIME" --backend="$$BACKEND" $(BUILD) $(PRIME_NAMES)

# `make plan-svg` and `make plan-table` show the scheduler's plans.
DUMP := $(BUILD)/bench/report/dump
$(DUMP): %: %.o $(filter $(BUILD)/sched/%,$(COMMON_OBJECTS))
	$(begin)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread $(output)

# The settings come through the environment, so that the shell never parses them.
.PHONY: plan-svg plan-table
check-programs: $(DUMP)
plan-svg: $(DUMP)
	@$(call record,$(BUILD)/plan.svg)
	@$(WITH_PATH) $(DEV_PYTHON) -m bench.report.draw $(DUMP) svg --steps="$${STEPS:-40}" \
	    --threads="$${THREADS:-2}" --method="$${METHOD:-best}" --points="$${POINTS:-3}" \
	    --output="$${SVG:-$(BUILD)/plan.svg}"

plan-table: $(DUMP)
	@$(RUN_MODULE) bench.report.draw $(DUMP) table
