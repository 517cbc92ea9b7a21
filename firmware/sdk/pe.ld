/* Firmware of the PE: code in the ISPM, all data and the stack in the DSPM. The loader checks that they fit.
   For other scratchpads than the board's, link with --defsym=VP_DSPM_START=... and VP_DSPM_BYTES=... before -T. */
OUTPUT_ARCH(riscv)
ENTRY(vp_pe_start)

PHDRS {
  ispm PT_LOAD FLAGS(5);
  dspm PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  . = 0x10427000;
  .text : {
    KEEP(*(.text.start))
    *(.text .text.*)
  } :ispm

  . = DEFINED(VP_DSPM_START) ? VP_DSPM_START : 0x10428000;
  __stack_top = . + (DEFINED(VP_DSPM_BYTES) ? VP_DSPM_BYTES : 128K);
  .data : {
    KEEP(*(.data.vp_param))
    *(.rodata .rodata.* .srodata .srodata.* .data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
  } :dspm
  .tdata : ALIGN(8) { *(.tdata .tdata.*) } :dspm :tls
  .tbss : ALIGN(8) { *(.tbss .tbss.*) } :dspm :tls
  __tls_base = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
  .bss : ALIGN(8) {
    __bss_start = .;
    . += SIZEOF(.tbss);  /* The linker leaves it no room. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
    . += 256;  /* The least that is left for the stack. */
  } :dspm
}
