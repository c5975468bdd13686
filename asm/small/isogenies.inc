; Isogenies of degree 2, 3 and 4, whose kernel (Xk : Zk) generates a group without (0, 0).
; Every map starts with k0 = Xk + Zk and k1 = Xk - Zk.
; Operands and results have magnitude 1.  r may be p.

; (A + 2C : A - 2C) = ((3Xk + Zk)^3 (Xk - Zk) : (3Xk - Zk)^3 (Xk + Zk)).  2M + 3S.
KERNEL isog3, codomain, map, kernel
    CURVES  codomain
    MAPS    map
    POINTS  kernel
    LOCALS  sum, dif, xx, plus, minus
    ADDSUB  map.k0, map.k1, kernel.x, kernel.z
    SQR2    sum, map.k0,            dif, map.k1
    ADD     xx, kernel.x, kernel.x
    SQR     xx, xx
    ADD     plus, xx, sum
    ADD     plus, plus, plus
    SUB     plus, plus, dif                                 ; (3Xk + Zk)^2
    ADD     minus, xx, dif
    ADD     minus, minus, minus
    SUB     minus, minus, sum                               ; (3Xk - Zk)^2
    SUB     sum, xx, sum                                    ; (3Xk + Zk)(Xk - Zk)
    SUB     dif, xx, dif                                    ; (3Xk - Zk)(Xk + Zk)
    MUL2    codomain.a24, plus, sum, minus, minus, dif
    SUB     codomain.c24, codomain.a24, minus
ENDKERNEL

; r = (X u : Z v) for degree 2 and (X u^2 : Z v^2) for degree 3, where u = 2(X Xk - Z Zk) and
; v = 2(X Zk - Z Xk).  4M, and 4M + 2S.
%macro SMALL_EVALUATION 1
KERNEL eval%1, r, p, map
    POINTS  r, p
    MAPS    map
    LOCALS  u, v, t
    ADDSUB  t, v, p.x, p.z
    MUL2    t, t, map.k1,           v, v, map.k0
    ADDSUB  u, v, v, t
    %if %1 == 3
    SQR2    u, u,                   v, v
    %endif
    MUL2    r.x, p.x, u,            r.z, p.z, v
ENDKERNEL
%endmacro
SMALL_EVALUATION 3

; (a24 : c24) = (Zk^2 - Xk^2 : Zk^2).  2S.
KERNEL isog2, codomain, map, kernel
    CURVES  codomain
    MAPS    map
    POINTS  kernel
    LOCALS  xx
    ADDSUB  map.k0, map.k1, kernel.x, kernel.z
    SQR2    xx, kernel.x,           codomain.c24, kernel.z
    SUB     codomain.a24, codomain.c24, xx
ENDKERNEL

SMALL_EVALUATION 2

; (a24 : c24) = (Xk^4 : Zk^4), and k2 = 4Zk^2.  4S.
KERNEL isog4, codomain, map, kernel
    CURVES  codomain
    MAPS    map
    POINTS  kernel
    LOCALS  xx, zz
    ADDSUB  map.k0, map.k1, kernel.x, kernel.z
    ADD     xx, kernel.x, kernel.x
    ADD     zz, kernel.z, kernel.z
    SQR2    xx, xx,                 map.k2, zz
    SQR2    codomain.a24, xx,       codomain.c24, map.k2
ENDKERNEL

; r = (u^2 (u^2 + m) : v^2 (v^2 - m)), with u and v as above and m = k2 (X^2 - Z^2).  6M + 2S.
KERNEL eval4, r, p, map
    POINTS  r, p
    MAPS    map
    LOCALS  u, v, t, m
    ADDSUB  t, v, p.x, p.z
    MUL2    m, t, v,                t, t, map.k1
    MUL2    m, m, map.k2,           v, v, map.k0
    ADDSUB  u, v, v, t
    SQR2    u, u,                   v, v
    ADD     t, u, m
    SUB     m, v, m
    MUL2    r.x, u, t,              r.z, v, m
ENDKERNEL

%unmacro SMALL_EVALUATION 1
