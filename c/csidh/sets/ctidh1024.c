/* The set over the prime ctidh1024. */
#include "c/csidh/define.h"

/* Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, ePrint 2021/633. */
VELU8_DEFINE_CSIDH(ctidh1024, ctidh1024, HIGHCTIDH, {1, 2, 2}, {1, 3, 4}, {1, 5, 5}, {1, 4, 5},
                   {5, 6, 6}, {3, 7, 6}, {1, 6, 6}, {2, 7, 6}, {1, 5, 5}, {1, 6, 5}, {1, 5, 3},
                   {1, 10, 6}, {1, 3, 2}, {1, 10, 6}, {1, 5, 2}, {1, 1, 0})
