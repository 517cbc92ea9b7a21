/* QEMU's user mode maps only what the file has, and repeats a store that goes to a page with code. */
ENTRY(_start)

SECTIONS {
  . = 0x80000000;
  .text : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .data : ALIGN(4096) { *(.data .data.* .sdata .sdata.*) }
  .tdata : ALIGN(16) { *(.tdata .tdata.*) }
  tls_base = ADDR(.tdata);
  .tbss : { *(.tbss .tbss.*) }
  .bss : {
    . += SIZEOF(.tbss);
    *(.sbss .sbss.* .bss .bss.*)
    . = ALIGN(16) + 64K;
    stack_top = .;
  }
}
