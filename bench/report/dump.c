/* Prints a schedule as JSON for draw.py, which checks the arguments first.
 *
 *     dump paper|keygen STEPS POINTS WORKERS METHOD_NUMBER */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models.h"

static void print_slots(const char *name, const uint16_t *slots, unsigned count)
{
    printf(", \"%s\": [", name);
    for (unsigned k = 0; k < count; k++)
        printf("%s%u", k ? ", " : "", slots[k]);
    printf("]");
}

static void print_op(const velu8_op *op, uint32_t worker)
{
    printf("{\"worker\": %u, \"kind\": %u, \"curve\": %u, \"codomain\": %u, \"times\": %u", worker,
           op->kind, op->curve, op->codomain, op->times);
    print_slots("sources", op->kind == VELU8_OP_MULTIPLY ? &op->source : op->points, op->count);
    print_slots("targets", op->points, op->count);
    printf("}");
}

static void print_schedule(const velu8_schedule *schedule, const velu8_costs *costs)
{
    printf("{\"cost\": %" PRIu64 ",\n\"costs\": {\"multiply\": %u, \"multiply_setup\": %u, "
           "\"generate\": %u, \"ladder\": %u, \"barrier\": %u, \"transfer\": %u, \"evaluate\": [0",
           schedule->cost[schedule->shape.workers], costs->steps->multiply, costs->multiply_setup,
           costs->steps->generate, costs->ladder, costs->barrier, costs->transfer);
    for (uint32_t n = 1; n <= costs->ways; n++)
        printf(", %u", costs->steps->evaluate[n]);
    printf("]},\n\"ops\": [");
    for (uint32_t w = 0; w < schedule->shape.workers; w++) {
        for (uint32_t i = schedule->first[w]; i < schedule->first[w + 1]; i++) {
            printf("%s\n", i ? "," : "");
            print_op(&schedule->ops[i], w);
        }
    }
    printf("]}\n");
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: dump paper|keygen STEPS POINTS WORKERS METHOD_NUMBER\n", stderr);
        return 2;
    }
    bool paper = strcmp(argv[1], "paper") == 0;
    const velu8_costs *costs = paper ? &paper_costs : &scalar_costs;
    velu8_shape shape = {.steps = number(argv[2]),
                         .points = number(argv[3]),
                         .source = paper ? VELU8_KERNEL_GIVEN : VELU8_KERNEL_FIXED,
                         .workers = number(argv[4])};
    velu8_schedule schedule;
    if (!velu8_schedule_make(&schedule, &shape, costs, (velu8_method)number(argv[5]))) {
        fputs("dump: the shape is out of range, or memory ran out\n", stderr);
        return 1;
    }
    print_schedule(&schedule, costs);
    velu8_schedule_free(&schedule);
    return 0;
}
