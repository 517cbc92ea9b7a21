/* PE firmware as two raw images. The board executes the word at PC + 4, so the code is linked 4 below the ISPM. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

SECTIONS {
  . = 0x10427000 - 4;
  .text : {
    *(.text.start)
    *(.text .text.*)
  }
  ASSERT(SIZEOF(.text) <= 4K, "the code does not fit the ISPM")

  /* Zeros are part of the image too, so that each load starts afresh. */
  . = 0x10428000 + 0x200;
  .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.* COMMON) }
  _stack = 0x10428000 + 0xF00;
  ASSERT(. <= _stack - 1K, "the data leave no room for the stack")
}
