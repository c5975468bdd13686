# The firmware under which run.py runs Linux programs in Bochs, and the program that tests it.

BOCHS_KERNEL := $(addprefix $(BUILD)/bochs/,kernel.o disk.o memory.o)

.PHONY: bochs check-programs
bochs: $(BUILD)/bochs/rom.bin $(BUILD)/bochs/fixes.so
check-programs: bochs $(BUILD)/bochs/probe $(BUILD)/bochs/probe-static

# CFLAGS is left out here and below: a sanitizer or -march=native would not run in the guest.
$(BOCHS_KERNEL): $(BUILD)/bochs/%.o: tests/emulator/%.c tests/emulator/kernel.h
	$(begin)
	$(CC) $(VELU8_CFLAGS) -O2 -ffreestanding -fno-pic -fno-stack-protector -fcf-protection=none \
	    -fno-asynchronous-unwind-tables -mgeneral-regs-only -U_FORTIFY_SOURCE -c $< $(output)

$(BUILD)/bochs/boot.o: tests/emulator/boot.asm
	$(begin)
	$(NASM) $(STRICT) -f elf64 $< $(output)

$(BUILD)/bochs/rom.bin: tests/emulator/rom.ld $(BUILD)/bochs/boot.o $(BOCHS_KERNEL)
	$(begin)
	$(LD) --oformat binary -T $^ $(output)

$(BUILD)/bochs/probe $(BUILD)/bochs/probe-static: tests/emulator/probe.c
	$(begin)
	$(CC) $(VELU8_CFLAGS) -O2 $< $(if $(filter %-static,$@),-static) -pthread $(output)

$(BUILD)/bochs/fixes.so: tests/emulator/fixes.c
	$(begin)
	$(CC) $(VELU8_CFLAGS) -O2 -shared -fPIC $< -ldl -lm $(output)
