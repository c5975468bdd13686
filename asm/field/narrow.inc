; The kernels that a narrow table cannot share with the wide ones.  Results have magnitude 1.

; A packed product in Fp2 reduces a.re b.re + a.im (-b.im), where -b.im may be the multiple of p itself.
%if DEGREE == 2 && COMPLEX_LIMIT * (2 * COMPLEX_LIMIT + 1) > MAX_PRODUCT
    %fatal the magnitude of a product in Fp2 is too large to reduce
%endif

KERNEL mul, r, a, b
    MUL     r, a, b
ENDKERNEL

KERNEL sqr, r, a
    SQR     r, a
ENDKERNEL

; Every copy of an item has the same words.  Returns the items below p; the others become zero.
KERNEL load, r, words
    LOCALS  zero
    VARIABLES in_range
    PASS    r, words
    INVOKE  BODY(fp, load)
    ITEMS_OF_LANES
    mov     VARIABLE(in_range), rax
    CONSTANT zero, zero
    CALL    select, r, r, zero, in_range
    mov     rax, VARIABLE(in_range)
ENDKERNEL

KERNEL store
    INVOKE  BODY(fp, store)
ENDKERNEL
