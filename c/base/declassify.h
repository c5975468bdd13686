/* The one way from a secret to a branch. */
#pragma once

/* Returns its argument, which was computed from secrets and is public from here on.  Each call says
 * why that is safe.  A checker of constant time replaces this function, so it has its own file. */
unsigned velu8_declassify(unsigned value);
