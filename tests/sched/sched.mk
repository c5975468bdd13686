# The tests of the planner and the pool.

SCHED_BUILD   := $(BUILD)/tests/sched
SCHED_SOURCES := $(wildcard sched/*.c)
SCHED_HEADERS := $(wildcard sched/*.h bench/report/models.h tests/sched/*.h)
SCHED_OBJECTS := $(SCHED_SOURCES:%.c=$(BUILD)/%.o)
SCHED_TESTS   := $(patsubst tests/sched/%.c,$(SCHED_BUILD)/%,$(wildcard tests/sched/test_*.c))
SCHED_PROGRAMS := $(SCHED_TESTS) \
    $(addprefix $(SCHED_BUILD)/,test_schedules.asan test_pool.tsan calls calls.tsan)

$(SCHED_TESTS): $(SCHED_BUILD)/%: tests/sched/%.c tests/sched/checker.c $(SCHED_OBJECTS)

$(SCHED_BUILD)/test_resources: SCHED_FLAGS := \
    $(addprefix -Xlinker --wrap=,malloc calloc realloc aligned_alloc free pthread_create pthread_join)

$(SCHED_BUILD)/test_schedules.asan: tests/sched/test_schedules.c tests/sched/checker.c $(SCHED_SOURCES)
$(SCHED_BUILD)/test_pool.tsan: tests/sched/test_pool.c sched/pool.c
$(SCHED_BUILD)/calls: tests/sched/calls.c $(BUILD)/libvelu8.a
$(SCHED_BUILD)/calls.tsan: tests/sched/calls.c $(BUILD)/variants/threads/libvelu8.a
$(SCHED_BUILD)/%.asan: SCHED_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all
$(SCHED_BUILD)/%.tsan: SCHED_FLAGS := -fsanitize=thread

$(SCHED_PROGRAMS): $(SCHED_HEADERS)
	$(begin)
	$(CC) $(VELU8_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(SCHED_FLAGS) \
	    $(filter-out %.h,$^) -lcmocka -pthread $(output)

check-programs: $(SCHED_PROGRAMS)
