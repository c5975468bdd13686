/* The set over the prime sqale4096. */
#include "c/csidh/define.h"

/* Chavez-Saab, Chi-Dominguez, Jaques and Rodriguez-Henriquez, ePrint 2020/1520. */
VELU8_DEFINE_CSIDH(sqale4096, sqale4096, DUMMY_FREE, {221, 1, 1}, {196, 1, 0})
