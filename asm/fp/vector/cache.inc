; Registers as a cache of a factor's limbs, which neighbouring rows of a product share.  Limb j has
; slot j mod CACHED.  Hits and misses are known at assembly time, and a miss is the core's LOAD_CACHED.

%define limb_in_slot(=k) limb_in_ %+ k
%define IS_CACHED(j) (limb_in_slot((j) % CACHED) == (j))

%macro EMPTY_CACHE 0
    %assign %%slot 0
    %rep CACHED
        %assign limb_in_%[%%slot] -1
        %assign %%slot %%slot + 1
    %endrep
%endmacro

%macro FETCH 1
    %assign %%j %1
    %if !IS_CACHED(%%j)
        LOAD_CACHED %%j
        %assign %%slot %%j % CACHED
        %assign limb_in_%[%%slot] %%j
    %endif
%endmacro
