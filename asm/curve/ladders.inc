; Scalar multiplication.  `scalars` holds WIDTH little-endian integers of ceil(bits/8) bytes.
; Points have magnitude 1.  `bits` is public.

; The mask of the scalars whose bit `index` is set: (scalars, bits, index).
ROUTINE scalar_bits
    lea     r8, [rsi + 7]
    shr     r8, 3                       ; bytes of a scalar
    mov     ecx, edx
    and     ecx, 7
    shr     rdx, 3
    add     rdi, rdx
    xor     eax, eax
    %assign item 0
    %rep WIDTH
        %if HALVES && item == LANES / 2
            cmp     item_count, item
            je      .done
        %endif
        movzx   edx, byte [rdi]
        shr     edx, cl
        and     edx, 1
        shl     edx, item
        or      eax, edx
        add     rdi, r8
        %assign item item + 1
    %endrep
.done:
ENDROUTINE

KERNEL cswap_points, p, q, mask
    POINTS  p, q
    CALL    cswap, p.x, q.x, mask
    CALL    cswap, p.z, q.z, mask
ENDKERNEL

; r = [k]p, from the top bit down, with high - low = p.  r may be p.
KERNEL ladder, r, p, scalars, bits, curve
    RESERVE 2 * ELEMENT, low, high
    POINTS  r, p, low, high
    VARIABLES index, bit, swap, special
    CONSTANT low.x, one
    CONSTANT low.z, zero
    COPY    high.x, p.x
    COPY    high.z, p.z
    mov     VARIABLE(swap), 0
    mov     rax, VARIABLE(bits)
    mov     VARIABLE(index), rax
    REPEAT  index
        TEST    bit, scalar_bits, scalars, bits, index
        xor     VARIABLE(swap), rax
        CALL    cswap_points, low, high, swap
        CALL    xdbladd, low, high, low, high, p, curve
        mov     rax, VARIABLE(bit)
        mov     VARIABLE(swap), rax
    ENDREPEAT index
    CALL    cswap_points, low, high, swap

    ; Infinity and (0, 0) cannot be a difference.  Their multiple is p for odd k, else infinity.
    ; `swap` still holds the lowest bit.
    TEST    special, is_zero, p.x
    CALL    is_zero, p.z
    or      VARIABLE(special), rax
    CONSTANT high.x, one
    CONSTANT high.z, zero
    CALL    select, high.x, p.x, high.x, swap
    CALL    select, high.z, p.z, high.z, swap
    CALL    select, r.x, high.x, low.x, special
    CALL    select, r.z, high.z, low.z, special
ENDKERNEL

%if DEGREE == 2 || !NARROW              ; only SIKE needs the rest in a narrow layout
; basis = (P, Q, P - Q) becomes (P + [k]Q, garbage, garbage), from the lowest bit up.
;
; After i bits, q = [2^i]Q, p = P + [k mod 2^i]Q and diff = p - q.  A set bit adds q to p; a clear
; one subtracts it from diff.  Either way the other of the two is the difference that xadd needs.
KERNEL ladder3, basis, scalars, bits, curve
    MEMBERS basis, 2 * ELEMENT, p, q, diff
    VARIABLES left, index, bit, swap
    mov     VARIABLE(swap), 0
    mov     VARIABLE(index), 0
    mov     rax, VARIABLE(bits)
    mov     VARIABLE(left), rax
    REPEAT  left
        TEST    bit, scalar_bits, scalars, bits, index
        xor     VARIABLE(swap), rax
        CALL    cswap_points, basis.p, basis.diff, swap
        CALL    xdbladd, basis.q, basis.diff, basis.q, basis.diff, basis.p, curve
        mov     rax, VARIABLE(bit)
        mov     VARIABLE(swap), rax
        add     VARIABLE(index), 1
    ENDREPEAT left
    CALL    cswap_points, basis.p, basis.diff, swap
ENDKERNEL

; Step `index` of that ladder without its doubling, for a caller that has q = [2^index]Q.  It neither
; reads nor writes basis.q.  4M + 2S.
KERNEL ladder3_step, basis, q, scalars, bits, index
    MEMBERS basis, 2 * ELEMENT, p, unused, diff
    VARIABLES bit
    TEST    bit, scalar_bits, scalars, bits, index
    CALL    cswap_points, basis.p, basis.diff, bit
    CALL    xadd, basis.diff, q, basis.diff, basis.p
    CALL    cswap_points, basis.p, basis.diff, bit
ENDKERNEL
%endif
