/* SQIsign 3.0, level I. */
#include "c/sqisign/define.h"

/* clang-format off */
VELU8_DEFINE_SQISIGN(SQIsign_p324_3, p324, .c = 3, .f = 324, .lambda = 128, .n = 196, .start_basis = {
    "2f5794ac8c12fd0aa9eecce1ef59c845e644efb1d83bfe12d9d1144badb77c74f532d79d7af17bc4d3",
    "1f5213ad2a961e68b62dd1e7a52f8a3773a68fca0fd2de384700119ccad18f95397269898753ba602e",
    "17ff26f770aaa7aa48966aedb5ef8c28b0849e0672ca488a3484a008019f4bf11279512257b1a6385b",
    "1da20dc6de567fd2bf17e29fa4a4c8a42bef024ed5030c5fac90d216a62228926fcbee6d95945b36bb",
})
