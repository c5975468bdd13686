# The glue under AddressSanitizer and UndefinedBehaviorSanitizer, for the fuzzer and for the tests of
# the API.  Both need clang.  constant_time.mk defines VARIANT.

ifneq ($(filter clang,$(COMPILERS)),)
SANITIZED  := $(BUILD)/variants/sanitized
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
$(eval $(call VARIANT,sanitized,clang,-O1 $$(SANITIZERS) -fsanitize=fuzzer-no-link))

# Older sanitizers cannot start in a position-independent program under newer kernels.
link_sanitized = clang -no-pie $(SANITIZERS) $^ -lcmocka -lgmp -lm -pthread

$(SANITIZED)/fuzz: $(patsubst %.c,$(SANITIZED)/%.o,$(wildcard tests/fuzz/*.c)) \
    $(OPERATIONS) $(SANITIZED)/libvelu8.a
	$(begin)
	$(link_sanitized) -fsanitize=fuzzer \
	    -Wl,--wrap=getrandom,--wrap=velu8_field_choose,--wrap=velu8_keccak_x8 $(output)

SANITIZED_TESTS := $(addprefix $(SANITIZED)/test_,field curve isogeny refusals teams sike csidh \
    small_operations smooth lanes isomorphism torsion compression theta sqisign)
$(foreach test,$(SANITIZED_TESTS),$(eval $(test): $(filter %/$(notdir $(test)).o,$(TEST_MAINS))))
$(SANITIZED_TESTS): $(BUILD)/tests/support.a $(SANITIZED)/libvelu8.a
$(SANITIZED_TESTS):
	$(begin)
	$(link_sanitized) $(output)
$(SANITIZED)/buffers: $(CALLS)/buffers.o $(OPERATIONS) $(SANITIZED)/libvelu8.a
	$(begin)
	$(link_sanitized) -Wl,--wrap=getrandom $(output)

check-programs: $(SANITIZED)/fuzz $(SANITIZED)/buffers $(filter-out %_csidh,$(SANITIZED_TESTS))
test-long: $(SANITIZED)/test_csidh

# It keeps its corpus, and any input that fails, in $(BUILD)/fuzz.
.PHONY: fuzz
fuzz: $(SANITIZED)/fuzz
	@$(call record,$(BUILD)/fuzz/corpus/) && mkdir -p $(BUILD)/fuzz/corpus
	$(RUN_MODULE) tests.fuzz.parsers 50000
	$< -max_total_time="$${FUZZ_SECONDS:-1200}" -max_len=2048 -len_control=0 -print_final_stats=1 \
	    -entropic_scale_per_exec_time=1 -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus
else
.PHONY: fuzz
fuzz:
	@echo "make fuzz needs clang, with its libFuzzer" >&2; false
endif
