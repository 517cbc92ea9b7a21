/* A component that is installed at run time: its header, and code that runs at any address. */
OUTPUT_ARCH(riscv)
ENTRY(vp_set_up)

SECTIONS {
  . = 0x10000;  /* Far from 0, or the linker would turn addresses that are relative to the PC into absolute ones. */
  .text : {
    KEEP(*(.vp_header))
    __code_start = .;
    KEEP(*(.vp_start))
    *(.text .text.*)
    . = ALIGN(4);
    __code_end = .;
  }
  __code_bytes = ABSOLUTE(__code_end - __code_start);
  .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.* COMMON) }
  ASSERT(SIZEOF(.data) == 0, "a loadable component can have no variables or tables: keep them in self->state")
}
