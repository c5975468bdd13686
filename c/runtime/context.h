/* The constants of a prime, where the kernels of a size class read them: asm/base/context.inc. */
#pragma once

#include "c/field/kernels.h"

typedef struct velu8_context velu8_context;

/* For the core of a table.  It is a multiple of 64, to which a context is aligned. */
size_t velu8_context_bytes(const velu8_table *table);

/* For any odd p > 1 of the table's bits, in table->words words.  It leaves out the two below. */
void velu8_context_write(velu8_context *context, const velu8_table *table, const uint64_t *p);

/* Lets the formulas call the field module of a table with that core. */
void velu8_context_link(velu8_context *context, const velu8_table *table, velu8_layout layout);

/* For square roots: an integer whose order is the whole power of 2 in p - 1. */
void velu8_context_set_root(velu8_context *context, const velu8_table *table, const uint64_t *p,
                            const uint64_t *root);
