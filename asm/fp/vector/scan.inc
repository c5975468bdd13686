; The order in which an AVX-512 core visits the limb products of a wide product.
;
; Columns are taken GROUP at a time, so that their accumulators fit the registers whatever the size
; of p.  Within a group the scan goes row by row, so that neighbouring products are independent.

%assign GROUP 12 - 4 * DOUBLES           ; fma leaves room for a cache

; The shapes of a scan: which limbs j meet limb i.
%assign ABOVE_DIAGONAL 0                ; j > i
%assign EVERY_PAIR 1                    ; and any other shape s: the multiples of s

; SCAN steps, shape.  It calls steps_OPEN k, steps_ROW i, steps_TERM i, j and steps_CLOSE k.
; Columns close in order, each as soon as its last product is in.
%macro SCAN 2
    %assign %%first 0
    %rep (2 * LIMBS + GROUP - 1) / GROUP
        %assign %%last MIN(%%first + GROUP, 2 * LIMBS) - 1
        %assign %%k %%first
        %rep COUNT(%%first, %%last)
            %1_OPEN %%k
            %assign %%k %%k + 1
        %endrep

        %assign %%open %%first
        %assign %%i 0
        %rep LIMBS
            %assign %%j MAX(%%first - %%i, (%2 == ABOVE_DIAGONAL) * (%%i + 1))
            %assign %%terms COUNT(%%j, MIN(%%last - %%i, LIMBS - 1))
            %if %%terms
                %1_ROW %%i
            %endif
            %rep %%terms
                %if %%j % MAX(%2, 1) == 0
                    %1_TERM %%i, %%j
                %endif
                %assign %%j %%j + 1
            %endrep

            %if %%i == LIMBS - 1
                %assign %%done %%last
            %elif %2 == ABOVE_DIAGONAL
                %assign %%done MIN(%%last, 2 * %%i + 2)
            %else
                %assign %%done MIN(%%last, %%i)
            %endif
            %rep COUNT(%%open, %%done)
                %1_CLOSE %%open
                %assign %%open %%open + 1
            %endrep
            %assign %%i %%i + 1
        %endrep
        %assign %%first %%last + 1
    %endrep
%endmacro
