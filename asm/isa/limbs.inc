; One pass over the limbs of a number: unrolled if it is short, else a loop.

%assign UNROLLED_LIMBS 24
%assign LIMBS_PER_TURN 8
%assign last_limb LIMBS - 1

; A step's own limb of a number, its row of 64-bit words or columns, and its word of a constant.
%define LIMB_OF(number)   [number + LIMB / 8 * limbs_behind + LIMB * this_limb]
%define WORDS_IN(row)     [row + WORD_ROW / 8 * limbs_behind + WORD_ROW * this_limb]
%define WORD_OF(constant) [constant + limbs_behind + 8 * this_limb]

; top_limb = the offset of the limb above which every value has only zeros.  It may take rax.
%macro FIND_TOP_LIMB 0
    %if RUNTIME
        mov     rax, [top_limb_offset]
        %define top_limb rax
    %else
        %define top_limb LIMB * TOP_LIMB
    %endif
%endmacro

; EACH_LIMB count, step operands.  Runs the step for this_limb = 0 ... last_limb.  In a loop
; this_limb only has the right parity, and is neither end.  It takes r10 and r11, and keeps the
; carry flag.
%macro EACH_LIMB 2+
    %assign last_limb (%1) - 1
    %assign this_limb 0
    %xdefine limbs_behind 0
    %2
    %if (%1) > UNROLLED_LIMBS
        %assign %%turns (last_limb - 1) / LIMBS_PER_TURN
        %xdefine limbs_behind r11
        mov     r11d, 0
        mov     r10d, %%turns
    %%turn:
        %rep LIMBS_PER_TURN
            %assign this_limb this_limb + 1
            %2
        %endrep
        lea     r11, [r11 + 8 * LIMBS_PER_TURN]
        dec     r10d
        jnz     %%turn
        %xdefine limbs_behind 0
        %assign this_limb %%turns * LIMBS_PER_TURN
    %endif
    %rep last_limb - this_limb
        %assign this_limb this_limb + 1
        %2
    %endrep
    %assign last_limb LIMBS - 1
%endmacro
