/* A program on the CVA6 cores, in 64 MiB of DRAM. Link with --defsym=VP_LINK_BASE=... before -T to move it. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  . = DEFINED(VP_LINK_BASE) ? VP_LINK_BASE : 0x80000000;
  __stack_top = . + 64M;

  .text : {
    KEEP(*(.vp_start))
    *(.text .text.*)
  } :text
  .rodata : ALIGN(16) {
    *(.rodata .rodata.* .srodata .srodata.*)
    . = ALIGN(8);
    __preinit_array_start = .;
    KEEP(*(.preinit_array))
    __preinit_array_end = .;
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    __init_array_end = .;
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
    __fini_array_end = .;
  } :text

  .data : ALIGN(64) {
    KEEP(*(.data.vp_param))
    *(.data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
  } :data
  .tdata : ALIGN(16) { *(.tdata .tdata.*) } :data :tls
  .tbss : ALIGN(16) { *(.tbss .tbss.*) } :data :tls
  __tls_base = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
  .bss : ALIGN(16) {
    . += SIZEOF(.tbss);  /* The linker leaves it no room. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(16);
    vp_inputs = .;
    . += DEFINED(VP_INPUT_BYTES) ? VP_INPUT_BYTES : 32;
  } :data

  __heap_start = ALIGN(16);
  __heap_end = __stack_top - 4M;
  ASSERT(__heap_start <= __heap_end, "the program, its input files and its four 1 MiB stacks do not fit in 64 MiB")
}
