/* The reference for theta points: lists of four numbers. */
#pragma once

#include "number.h"

typedef struct {
    number at[4];
} theta;

theta random_theta(void);
theta hadamard(theta a);
theta theta_mul(theta a, theta b);
theta cofactors(theta a);          /* each is the product of the other three */
bool same_theta(theta a, theta b); /* as projective points, neither of which is zero */
