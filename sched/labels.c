/* Without its transitive edges, the graph of tasks is nearly a tree.  A leaf precedes every
 * evaluation through its isogeny.  Any other point has one successor: its multiple if it has one,
 * and otherwise its image.  So a breadth-first search from the end, which queues a leaf after its
 * last successor, visits the tasks in Coffman and Graham's order, and its depth is Hu's label. */
#include <stdlib.h>

#include "labels.h"

#define NONE UINT32_MAX

typedef struct task {
    uint32_t before;  /* the task whose only successor this is, or NONE */
    uint32_t isogeny; /* that it evaluates, or NONE */
} task;

/* Numbers each row's tasks consecutively: the multiplications that make it, or one task that stands
 * for an input, and then its evaluations.  Returns how many there are.  `tasks` may be NULL. */
static uint32_t number_tasks(const velu8_strategy *strategy, uint32_t *origin, task *tasks)
{
    uint32_t count = 0, inputs = strategy->shape->points + 1;
    for (uint32_t i = 0; i < inputs + strategy->branch_count; i++) {
        velu8_branch branch = i < inputs
                                  ? (velu8_branch){strategy->length - 1 + i, NONE, .times = 1}
                                  : strategy->branches[i - inputs];
        uint32_t first = count, made = first + branch.times - 1;
        origin[branch.row] = made - branch.curve;
        count = origin[branch.row] + velu8_row_end(strategy, branch.row) + 1;
        if (!tasks)
            continue;
        for (uint32_t t = first; t < count; t++)
            tasks[t] =
                (task){t == first ? NONE : t - 1, t > made ? t - origin[branch.row] - 1 : NONE};
        if (branch.parent != NONE) {
            tasks[first].before = origin[branch.parent] + branch.curve;
            tasks[tasks[first].before + 1].before = NONE;
        }
    }
    if (tasks && strategy->keeps_pivots) /* it follows the initial leaf like any other image */
        tasks[origin[1] + 1].before = NONE;
    return count;
}

/* `waiting` counts the unlabelled successors of each leaf, and starts at zero. */
static void search(velu8_labels *labels, const velu8_strategy *strategy, const task *tasks,
                   uint32_t count, uint32_t *queue, uint32_t *waiting, bool coffman_graham)
{
    const uint32_t *origin = labels->origin;
    for (uint32_t t = 0; t < count; t++)
        if (tasks[t].isogeny != NONE)
            waiting[tasks[t].isogeny]++;
    uint32_t queued = 0, last = strategy->length - 1;
    for (uint32_t row = strategy->length; row < strategy->rows; row++)
        queue[queued++] = origin[row] + strategy->length;
    if (!queued)
        queue[queued++] = origin[last] + last;

    for (uint32_t i = 0, depth = 0, depth_end = queued; i < queued; i++) {
        if (i == depth_end) {
            depth++;
            depth_end = queued;
        }
        task now = tasks[queue[i]];
        labels->label[queue[i]] = coffman_graham ? i : depth;
        if (now.before != NONE)
            queue[queued++] = now.before;
        if (now.isogeny != NONE && --waiting[now.isogeny] == 0)
            queue[queued++] = origin[velu8_leaf(strategy, now.isogeny)] + now.isogeny;
    }
}

bool velu8_labels_make(velu8_labels *labels, const velu8_strategy *strategy, bool coffman_graham)
{
    *labels = (velu8_labels){.origin = calloc(strategy->rows, sizeof *labels->origin)};
    if (!labels->origin)
        return false;
    uint32_t count = number_tasks(strategy, labels->origin, NULL);
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): the kernel is always a task */
    labels->label = calloc(count, sizeof *labels->label);
    task *tasks = calloc(count, sizeof *tasks);
    uint32_t *queue = calloc((size_t)count + strategy->length, sizeof *queue);
    bool made = labels->label && tasks && queue;
    if (made) {
        number_tasks(strategy, labels->origin, tasks);
        search(labels, strategy, tasks, count, queue, queue + count, coffman_graham);
    }
    free(tasks);
    free(queue);
    return made;
}

void velu8_labels_free(velu8_labels *labels)
{
    free(labels->label);
    free(labels->origin);
}
