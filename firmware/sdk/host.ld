/* A program on the CVA6 cores, in 64 MiB of DRAM.
   Before -T, --defsym=VP_LINK_BASE=... moves it, and --defsym=VP_STACK_BYTES=... sets the size of each hart's stack.
   VP_PROGRAM_BYTES replaces the 64 MiB, and VP_HEAP_BYTES fixes the heap, which otherwise has all that is left.
   VP_STACKS is the number of cores, if they are more than 4. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  . = DEFINED(VP_LINK_BASE) ? VP_LINK_BASE : 0x80000000;
  __stack_top = . + (DEFINED(VP_PROGRAM_BYTES) ? VP_PROGRAM_BYTES : 64M);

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
    __vp_variables = .;
    KEEP(*(.data.vp_param))
    *(.data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
  } :data
  .tdata : ALIGN(16) { *(.tdata .tdata.*) } :data :tls
  .tbss : ALIGN(16) { *(.tbss .tbss.*) } :data :tls
  __tls_base = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
  __tls_data_end = __tls_base + SIZEOF(.tdata);
  . = ALIGN(MAX(ALIGNOF(.tbss), 1));
  .bss : ALIGN(16) {
    . += SIZEOF(.tbss);  /* The linker leaves it no room. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(16);
    vp_inputs = .;
    __vp_variables_end = . + (DEFINED(VP_ARGUMENT_BYTES) ? VP_ARGUMENT_BYTES : 0);
    . += DEFINED(VP_INPUT_BYTES) ? VP_INPUT_BYTES : 32;
    /* For a program that repeats, the platform puts here what its variables hold at the start. */
    __vp_first_values = .;
    . += DEFINED(VP_REPEAT) ? __vp_variables_end - __vp_variables : 0;
  } :data

  /* Harts that share the image each get a copy of the thread-local sections, in cache lines of its own. */
  __stacks = DEFINED(VP_STACKS) ? VP_STACKS : 4;
  __shared = DEFINED(__harts) ? __harts > 1 : 0;
  __tls_align = MAX(MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)), 64);
  __tls_stride = ALIGN(ABSOLUTE(ADDR(.tbss) + SIZEOF(.tbss)) - ABSOLUTE(__tls_base) + 1, __tls_align);
  __tls_blocks = ALIGN(__tls_align);
  __heap_start = __shared ? __tls_blocks + __stacks * __tls_stride : ALIGN(16);

  /* Hart n's stack begins n strides below the top. */
  __stack_bytes = DEFINED(VP_STACK_BYTES) ? ALIGN(VP_STACK_BYTES, 16) : 1M;
  __stack_stride = __shared ? __stack_bytes : 1M;
  __heap_bytes = DEFINED(VP_HEAP_BYTES) ? VP_HEAP_BYTES : 0;
  __heap_end = __heap_bytes > 0 ? __heap_start + __heap_bytes : __stack_top - (__stacks - 1) * __stack_stride - __stack_bytes;
  ASSERT(__heap_bytes > 0 || __heap_start + (__stacks - 1) * __stack_stride + __stack_bytes <= __stack_top,
         "the program, its input files and its stacks do not fit in 64 MiB (56 with eight cores)")
  ASSERT(__heap_bytes == 0 || __heap_end + (__stacks - 1) * __stack_stride + __stack_bytes <= __stack_top,
         "the program, its input files and its stacks do not fit beside the heap; raise coreN.heap_bytes by 64 MiB")
}
