/* The vector registers that this CPU has and this OS has enabled. */
#ifndef VELU8_CPU_H
#define VELU8_CPU_H

typedef enum { VELU8_XMM, VELU8_YMM, VELU8_ZMM } velu8_registers;

/* Only the first call asks the CPU. */
velu8_registers velu8_widest_registers(void);

#endif
