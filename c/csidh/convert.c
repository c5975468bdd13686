#include "set.h"

typedef struct {
    const velu8_csidh *set;
    velu8_array out, in;
    velu8_csidh_converter *converter;
} conversion;

static void convert_item(const void *context, velu8_group *group)
{
    const conversion *c = context;
    group->count = 1;
    group->statuses[0] =
        c->converter(c->set, velu8_item(c->out, group->first), velu8_item(c->in, group->first));
}

velu8_status velu8_csidh_convert(const velu8_csidh *set, size_t count, velu8_array out,
                                 velu8_array in, velu8_status *each,
                                 velu8_csidh_converter *converter)
{
    if (!set || (count && !(out.start && in.start)) ||
        count > SIZE_MAX / velu8_larger(velu8_larger(out.stride, in.stride), sizeof *each))
        return VELU8_ERR_ARGUMENT;
    velu8_batch batch = {.stack_bytes = velu8_secret_stack_bytes(set->field)};
    return velu8_batch_once(
        &batch,
        &(velu8_work){convert_item, &(conversion){set, out, in, converter}, count, .each = each});
}
