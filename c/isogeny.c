/* velu8_isogeny: the checks on its arguments, and its batch. */
#include "batch.h"

velu8_status velu8_isogeny(const velu8_plan *plan, size_t count, uint8_t *codomains,
                           uint8_t *images, const uint8_t *curves, const uint8_t *kernels,
                           const uint8_t *xs, velu8_status *each, velu8_pool *pool)
{
    if (!plan)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const size_t bytes = velu8_field_bytes(plan->field), row = plan->points * bytes;
    if (!codomains || !curves || !kernels || (row && (!images || !xs)) ||
        count > PTRDIFF_MAX / (row ? row : bytes))
        return VELU8_ERR_ARGUMENT;

    const velu8_job job = {
        .plan = plan,
        .curves = {curves, bytes},
        .kernels = {kernels, bytes},
        .xs = {xs, row},
        .codomains = {codomains, bytes},
        .images = {images, row},
        .statuses = each,
    };
    velu8_batch batch;
    velu8_status status = velu8_batch_open(&batch, &plan, 1, count, pool);
    if (status != VELU8_OK)
        return status;
    status = velu8_batch_run(&batch, &job, NULL, count);
    velu8_batch_close(&batch);
    return status;
}
