/* A ROM of 64 KiB, linked for the address to which boot.asm copies it. */
SECTIONS
{
    .rom 0x10000 : {
        *(.boot) *(.text*) *(.rodata*) *(.data*) *(.bss*) *(COMMON)
        . = 0xFFF0;
        *(.reset)
        . = 0x10000;
    }
    /DISCARD/ : { *(.note*) *(.comment) *(.eh_frame*) }
}
