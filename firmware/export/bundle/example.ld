/* The example in the first 64 MiB of DRAM. Even its zeros are in the file, since nothing on the board clears them. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

SECTIONS {
  .tohost 0x1C000000 : { KEEP(*(.tohost)) }
  .text 0x80000000 : {
    KEEP(*(.start))
    *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
  }
  .data : ALIGN(4096) { *(.data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.* COMMON) }
  .core0 0x84000000 : { KEEP(*(.core0)) }
  .core1 0x88000000 : { KEEP(*(.core1)) }
  .core2 0x8C000000 : { KEEP(*(.core2)) }
  .core3 0x90000000 : { KEEP(*(.core3)) }
}
