#!/bin/sh
# Builds the three programs for the board, and the raw images of their PE firmware, into a folder.
set -eu

if [ $# -eq 0 ]; then
  echo "usage: sh build.sh FOLDER [COMPILER FLAGS...]" >&2
  exit 2
fi
here=$(dirname -- "$0")
out=$1
shift
mkdir -p -- "$out"

# From DWARF 4 on, the assembler's ranges ignore relaxation, and the start-up code's would hide the next function.
compile() {
  riscv64-unknown-elf-gcc -misa-spec=2.2 -O2 -gdwarf-3 -Wall -Wextra -ffreestanding -nostdlib -fno-jump-tables \
    -fno-tree-loop-distribute-patterns "$@"
}

# A raw image as an array of words, with a label at each end.
embed() {
  printf '.section .rodata\n.balign 4\n.globl %s, %s_end\n%s:\n' "$1" "$1" "$1"
  od -An -v -tx4 -w4 --endian=little -- "$2" | sed 's/^ /.word 0x/'
  printf '%s_end:\n' "$1"
}

for name in regulation profiling; do
  pe=$out/${name}_pe
  compile -march=rv32imc -mabi=ilp32 "$@" -T "$here/pe.ld" "$here/pe_start.S" "$here/${name}_pe.c" -o "$pe.elf"
  riscv64-unknown-elf-objcopy -O binary -j .text "$pe.elf" "${pe}_code.bin"
  riscv64-unknown-elf-objcopy -O binary -j .data "$pe.elf" "${pe}_data.bin"
  {
    embed pe_code "${pe}_code.bin"
    embed pe_data "${pe}_data.bin"
  } >"$pe.s"
done

for pair in regulation:regulation profiling:profiling evu_test:profiling; do
  compile -march=rv64imac -mabi=lp64 -mcmodel=medany "$@" -T "$here/host.ld" "$here/host_start.S" "$here/host.c" \
    "$here/${pair%:*}.c" "$out/${pair#*:}_pe.s" -o "$out/${pair%:*}.elf"
done
