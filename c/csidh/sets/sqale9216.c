/* The set over the prime sqale9216. */
#include "c/csidh/define.h"

/* Chavez-Saab, Chi-Dominguez, Jaques and Rodriguez-Henriquez, ePrint 2020/1520. */
VELU8_DEFINE_CSIDH(sqale9216, sqale9216, DUMMY_FREE, {332, 1, 1}, {506, 1, 0})
