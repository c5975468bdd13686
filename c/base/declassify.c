#include "declassify.h"

unsigned velu8_declassify(unsigned value)
{
    return value;
}
