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

/* Numbers each line's tasks in a row: the multiplications that make it, or one task that stands for
 * an input, and then its evaluations.  Returns how many there are.  `tasks` may be NULL. */
static uint32_t number_tasks(const velu8_chain *chain, uint32_t *origin, task *tasks)
{
    uint32_t count = 0, inputs = chain->shape->points + 1;
    for (uint32_t i = 0; i < inputs + chain->birth_count; i++) {
        velu8_birth birth = i < inputs ? (velu8_birth){chain->length - 1 + i, NONE, 0, 1}
                                       : chain->births[i - inputs];
        uint32_t first = count, made = first + birth.times - 1;
        origin[birth.line] = made - birth.curve;
        count = origin[birth.line] + velu8_line_end(chain, birth.line) + 1;
        if (!tasks)
            continue;
        for (uint32_t t = first; t < count; t++)
            tasks[t] =
                (task){t == first ? NONE : t - 1, t > made ? t - origin[birth.line] - 1 : NONE};
        if (birth.parent != NONE) {
            tasks[first].before = origin[birth.parent] + birth.curve;
            tasks[tasks[first].before + 1].before = NONE;
        }
    }
    if (tasks && chain->keeps_pivots)
        tasks[origin[1] + 1].before = NONE; /* it follows the head's leaf like any other image */
    return count;
}

/* `waiting` counts the unlabelled successors of each leaf, and starts at zero. */
static void search(velu8_labels *labels, const velu8_chain *chain, const task *tasks,
                   uint32_t count, uint32_t *queue, uint32_t *waiting, bool coffman_graham)
{
    const uint32_t *origin = labels->origin;
    for (uint32_t t = 0; t < count; t++)
        if (tasks[t].isogeny != NONE)
            waiting[tasks[t].isogeny]++;
    uint32_t queued = 0, last = chain->length - 1;
    for (uint32_t line = chain->length; line < chain->lines; line++)
        queue[queued++] = origin[line] + chain->length;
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
            queue[queued++] = origin[velu8_leaf(chain, now.isogeny)] + now.isogeny;
    }
}

bool velu8_labels_make(velu8_labels *labels, const velu8_chain *chain, bool coffman_graham)
{
    *labels = (velu8_labels){.origin = calloc(chain->lines, sizeof *labels->origin)};
    if (!labels->origin)
        return false;
    uint32_t count = number_tasks(chain, labels->origin, NULL);
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): the kernel is always a task */
    labels->label = calloc(count, sizeof *labels->label);
    task *tasks = calloc(count, sizeof *tasks);
    uint32_t *queue = calloc((size_t)count + chain->length, sizeof *queue);
    bool made = labels->label && tasks && queue;
    if (made) {
        number_tasks(chain, labels->origin, tasks);
        search(labels, chain, tasks, count, queue, queue + count, coffman_graham);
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
