#include "operands.h"

size_t elements(const velu8_field *field, bytes operand)
{
    require(operand.size % velu8_field_bytes(field) == 0, "an operand is not whole elements");
    return operand.size / velu8_field_bytes(field);
}

void *allocate_typed(const velu8_field *field, char type)
{
    if (type == 'v')
        return allocate(velu8_vec_size(field));
    return allocate(type == 'p' ? velu8_point_size(field) : velu8_curve_size(field));
}

const velu8_vec *new_scale(const velu8_field *field)
{
    static unsigned scalings;
    size_t size = velu8_field_bytes(field);
    uint8_t *encoded = memset(allocate(size), 0, size);
    velu8_vec *factor = allocate_typed(field, 'v');
    encoded[0] = (uint8_t)(2 * ++scalings + 1);
    if (velu8_field_bits(field) > 8) {
        encoded[size - 2] = 0x9d;
    } else { /* each coordinate is one byte */
        uint8_t p;
        velu8_field_prime(field, &p);
        encoded[size - 1] = (uint8_t)(scalings / p % p);
        encoded[0] = (uint8_t)(1 + scalings % (p - 1U));
    }
    require(velu8_load(field, factor, encoded, 1) == VELU8_OK, "the scale is out of range");
    velu8_broadcast(field, factor, factor, 0);
    return factor;
}

void rescale(const velu8_field *field, velu8_vec *first, velu8_vec *second, const velu8_vec *scale)
{
    velu8_mul(field, first, first, scale);
    velu8_mul(field, second, second, scale);
}

void *load_typed(const velu8_field *field, char type, bytes operand)
{
    void *value = allocate_typed(field, type);
    size_t lanes = elements(field, operand);
    velu8_status status;
    if (type == 'v') {
        status = velu8_load(field, value, operand.data, lanes);
    } else if (type == 'p') {
        status = velu8_point_load(field, value, operand.data, lanes);
        rescale(field, velu8_point_x(field, value), velu8_point_z(field, value), new_scale(field));
    } else {
        status = velu8_curve_load(field, value, operand.data, lanes);
        rescale(field, velu8_curve_a24(field, value), velu8_curve_c24(field, value),
                new_scale(field));
    }
    require(status == VELU8_OK, velu8_strerror(status));
    return value;
}

void print_typed(const velu8_field *field, char type, const void *value, size_t lanes)
{
    size_t size = lanes * velu8_field_bytes(field);
    uint8_t *encoded = allocate(size);
    if (type == 'v')
        velu8_store(field, encoded, value, lanes);
    else if (type == 'p')
        velu8_point_store(field, encoded, value, lanes);
    else
        velu8_curve_store(field, encoded, value, lanes);
    print_hex(encoded, size);
}
