/* The boot ROM. Link with --defsym=VP_LINK_BASE=... before -T. */
OUTPUT_ARCH(riscv)
ENTRY(boot_rom)

SECTIONS {
  . = VP_LINK_BASE;
  .text : { KEEP(*(.text)) }
}
