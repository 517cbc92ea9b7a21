/* A program on the cores: in DRAM, with the words that a debugger watches in the SRAM. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PHDRS {
  sram PT_LOAD FLAGS(6);
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

SECTIONS {
  . = 0x1C000000;
  .tohost : { *(.tohost) } :sram

  . = 0x80000000;
  .text : {
    *(.text.start)
    *(.text .text.*)
  } :text
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } :text
  /* Nothing clears memory on the board, so zeros are loaded too. */
  .data : ALIGN(64) { *(.data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.* COMMON) } :data
  _stack = ALIGN(4K) + 4K;
}
