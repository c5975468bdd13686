/* A request's bytes as the vectors, points and curves of a field. */
#pragma once

#include "request.h"

/* How many the operand holds. */
size_t elements(const velu8_field *field, bytes operand);

/* The types of operands and results: v a vector, p a point, c a curve. */
void *allocate_typed(const velu8_field *field, char type);
void *load_typed(const velu8_field *field, char type, bytes operand);
void print_typed(const velu8_field *field, char type, const void *value, size_t lanes);

/* Loading gives Z = 1, which would hide a formula that mishandles Z.  So both coordinates are
 * scaled, here and by load_typed. */
const velu8_vec *new_scale(const velu8_field *field);
void rescale(const velu8_field *field, velu8_vec *first, velu8_vec *second, const velu8_vec *scale);
