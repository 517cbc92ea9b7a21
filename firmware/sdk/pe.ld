/* Firmware of the PE: code in the ISPM, all data and the stack in the DSPM. The loader checks that they fit.
   For other scratchpads than the board's, link with --defsym=VP_ISPM_BYTES=..., VP_DSPM_START=... and VP_DSPM_BYTES=...
   before -T. VP_LINK_OFFSET is what the PC shows less where the instruction is stored: -4 on the board. */
OUTPUT_ARCH(riscv)
ENTRY(vp_pe_start)

PHDRS {
  ispm PT_LOAD FLAGS(5);
  dspm PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  __link_offset = DEFINED(VP_LINK_OFFSET) ? VP_LINK_OFFSET : 0;
  /* The address is explicit, or code with an alignment would move it. */
  .text (0x10427000 + __link_offset) : AT(0x10427000) {
    KEEP(*(.vp_start))
    *(.text .text.*)
  } :ispm
  __ispm_free = ALIGN(LOADADDR(.text) + SIZEOF(.text), 4);
  __ispm_end = LOADADDR(.text) + (DEFINED(VP_ISPM_BYTES) ? VP_ISPM_BYTES : 4K);

  . = DEFINED(VP_DSPM_START) ? VP_DSPM_START : 0x10428000;
  __stack_top = . + (DEFINED(VP_DSPM_BYTES) ? VP_DSPM_BYTES : 128K);
  .data : AT(ADDR(.data)) {
    __components_start = .;
    KEEP(*(SORT(.vp_components.*)))
    __components_end = .;
    KEEP(*(.data.vp_param))
    *(.rodata .rodata.* .srodata .srodata.* .data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
  } :dspm
  .tdata : AT(ADDR(.tdata)) ALIGN(8) { *(.tdata .tdata.*) } :dspm :tls
  .tbss : AT(ADDR(.tbss)) ALIGN(8) { *(.tbss .tbss.*) } :dspm :tls
  __tls_base = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
  . = ALIGN(MAX(ALIGNOF(.tbss), 1));
  .bss : AT(ADDR(.bss)) ALIGN(8) {
    __bss_start = .;
    . += SIZEOF(.tbss);  /* The linker leaves it no room. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
    __stack_limit = .;
    . += 256;  /* The least that is left for the stack. */
  } :dspm

  /* The formats of vp/log.h. They are never loaded. */
  .vp_meta 0 (INFO) : { KEEP(*(.vp_meta)) }
}
