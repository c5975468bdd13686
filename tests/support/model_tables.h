/* Vector tables that any CPU runs: the real lane layouts, with a scalar kernel called once for each
 * item.  They try the glue's masks and shuffles at native speed, and say nothing of vector code. */
#ifndef VELU8_TESTS_MODEL_TABLES_H
#define VELU8_TESTS_MODEL_TABLES_H

#include "../../c/table.h"

/* csidh512's Fp, with the layouts and kernels that it has on ifma.  The first call is not
 * thread-safe. */
const velu8_field *model_field(void);

#endif
