# Any bare-metal RISC-V GCC will do: nothing here needs a C library.
CROSS ?= riscv64-unknown-elf-
# Of the example's UART.
CLOCK_HZ ?= 50000000
BAUD ?= 115200

CC := $(CROSS)gcc
AR := $(CROSS)ar
# Older compilers know no Zicsr, and newer ones insist on it.
ZICSR := $(shell $(CC) -march=rv64imac_zicsr -mabi=lp64 -E -xc /dev/null >/dev/null 2>&1 && echo _zicsr)
# For libvpboard.a, give those of the program that links it.
ARCH ?= -march=rv64imac$(ZICSR) -mabi=lp64
# From DWARF 4 on, the assembler's ranges ignore relaxation, and the start-up code's would hide the next function.
FLAGS := $(ARCH) -mcmodel=medany -O2 -gdwarf-3 -Wall -Wextra -ffreestanding -fno-tree-loop-distribute-patterns -I.

HEADERS := $(wildcard *.h */*.h)
LIBRARY := vp_loader.o vp_halt.o vp_dump.o vp_bundle.o halt_handler.o
EXAMPLE := example_start.S example_main.c example_run.c example_programs.S

all: libvpboard.a
# It adds the example's ELF files, one for each pass of a profile.
include bundle.mk

libvpboard.a: $(LIBRARY)
	$(AR) rcs $@ $^

%.o: %.c $(HEADERS)
	$(CC) $(FLAGS) -c $< -o $@

%.o: %.S $(HEADERS)
	$(CC) $(FLAGS) -c $< -o $@

LINK = $(CC) $(FLAGS) -DCLOCK_HZ=$(CLOCK_HZ) -DBAUD=$(BAUD) -nostdlib -T example.ld $(EXAMPLE) libvpboard.a -o $@
LINKED := $(EXAMPLE) $(HEADERS) $(wildcard core?.bin) example.ld libvpboard.a

example.elf: $(LINKED)
	$(LINK)

example-pass%.elf: $(LINKED)
	$(LINK) -DPASS=$*

clean:
	rm -f $(LIBRARY) libvpboard.a example.elf example-pass*.elf

.PHONY: all clean
