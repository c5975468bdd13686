/* The set over the prime ctidh2048. */
#include "c/csidh/define.h"

/* Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, ePrint 2021/633. */
VELU8_DEFINE_CSIDH(ctidh2048, ctidh2048, HIGHCTIDH, {1, 9, 1}, {1, 10, 3}, {2, 8, 3}, {1, 7, 3},
                   {1, 10, 3}, {1, 12, 3}, {1, 11, 3}, {1, 10, 3}, {1, 15, 3}, {1, 10, 3},
                   {1, 9, 3}, {1, 8, 3}, {1, 6, 3}, {1, 10, 3}, {1, 13, 3}, {1, 10, 3}, {1, 9, 3},
                   {1, 12, 3}, {1, 13, 3}, {1, 10, 2}, {1, 10, 0}, {1, 10, 2}, {1, 1, 0})
