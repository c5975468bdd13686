/* The sets over the prime csidh512. */
#include "c/csidh/define.h"

/* Castryck, Lange, Martindale, Panny and Renes, ePrint 2018/383. */
VELU8_DEFINE_CSIDH(csidh512, csidh512, WITH_DUMMIES, {74, 1, 5})

/* Cervantes-Vazquez, Chenu, Chi-Dominguez, De Feo, Rodriguez-Henriquez and Smith, 2019/837. */
VELU8_DEFINE_CSIDH(csidh512_oayt, csidh512, WITH_DUMMIES, {1, 1, 5}, {1, 1, 6}, {5, 1, 7},
                   {3, 1, 8}, {1, 1, 9}, {4, 1, 10}, {3, 1, 9}, {1, 1, 8}, {12, 1, 7}, {5, 1, 6},
                   {7, 1, 5}, {15, 1, 4}, {10, 1, 3}, {5, 1, 2}, {1, 1, 1})
VELU8_DEFINE_CSIDH(csidh512_dummyfree, csidh512, DUMMY_FREE, {28, 1, 13}, {18, 1, 11}, {7, 1, 8},
                   {20, 1, 7}, {1, 1, 5})

/* Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, ePrint 2021/633. */
VELU8_DEFINE_CSIDH(ctidh511, csidh512, HIGHCTIDH, {1, 2, 6}, {1, 3, 9}, {2, 4, 11}, {5, 5, 12},
                   {2, 7, 12}, {1, 8, 12}, {1, 7, 8}, {1, 6, 6}, {1, 1, 1})
VELU8_DEFINE_CSIDH(ctidh512, csidh512, HIGHCTIDH, {1, 2, 10}, {1, 3, 14}, {1, 4, 16}, {1, 4, 17},
                   {2, 5, 17}, {1, 6, 18}, {2, 7, 18}, {2, 8, 18}, {1, 6, 13}, {1, 8, 13},
                   {1, 1, 1})
