/* Vector tables that any CPU runs: the real lane layouts, with a scalar kernel called once for each
 * item.  They try the glue's masks and shuffles at native speed, and say nothing of vector code. */
#ifndef VELU8_TESTS_MODEL_TABLES_H
#define VELU8_TESTS_MODEL_TABLES_H

#include "../../c/table.h"

/* A field of any back end, with the layouts and kernels that it has on ifma; without `narrow`, with
 * the scalar and wide tables only.  There is one model at a time: a call replaces the last one's,
 * and is not thread-safe. */
const velu8_field *model_field_of(const velu8_field *field, bool narrow);

/* That of csidh512's Fp.  Once it is the model, calls are thread-safe. */
const velu8_field *model_field(void);

#endif
