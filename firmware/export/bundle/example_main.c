// Runs the scenario's own workloads on the board, under the exported firmware, and dumps the log.
#include <vp/boot_regs.h>
#include <vp/host.h>
#include <vp/mmio.h>

#include "example.h"
#include "host/warm_up.h"
#include "vp_board.h"
#include "vp_bundle.h"

#ifndef PASS
#define PASS 0
#endif
#ifndef CLOCK_HZ
#define CLOCK_HZ 50000000
#endif
#ifndef BAUD
#define BAUD 115200
#endif

#define UART_DIVISOR_ACCESS 0x80
#define UART_8N1 0x03
#define UART_FIFOS_ON_AND_EMPTY 0x07
#define UART_PAD_TX 0x7C
#define UART_PAD_RX 0x84
#define WAKE_PATIENCE_CYCLES 10000000
#define NAP_CYCLES 2000

extern char _start[];
extern volatile uint64_t tohost;

static volatile bool awake[VP_NUM_CORES];
static volatile bool started;
static uint32_t ended;

static _Noreturn void park(void) {
  for (;;) __asm__ volatile("wfi");
}

static _Noreturn void exit_with(uint32_t code) {
  tohost = (uint64_t)code << 1 | 1;
  park();
}

static _Noreturn void fail(const char* message) {
  vp_board_print(message);
  exit_with(1);
}

// Between looks at a flag, so that waiting does not load the bus.
static void nap(void) {
  for (const uint64_t start = vp_cycle(); vp_cycle() - start < NAP_CYCLES;) {
  }
}

static void set_up_uart(void) {
  const uint32_t divisor = (CLOCK_HZ + 8 * BAUD) / (16 * BAUD);
  *vp_reg32(VP_PADS_BASE + UART_PAD_TX) = 1;
  *vp_reg32(VP_PADS_BASE + UART_PAD_RX) = 1;
  *vp_reg32(VP_UART_BASE + VP_UART_LCR) = UART_DIVISOR_ACCESS | UART_8N1;
  *vp_reg32(VP_UART_BASE + VP_UART_DATA) = divisor & 0xFF;
  *vp_reg32(VP_UART_BASE + VP_UART_IER) = divisor >> 8;
  *vp_reg32(VP_UART_BASE + VP_UART_LCR) = UART_8N1;
  *vp_reg32(VP_UART_BASE + VP_UART_IIR) = UART_FIFOS_ON_AND_EMPTY;
  *vp_reg32(VP_UART_BASE + VP_UART_IER) = 0;
}

// A hart sleeps in the ROM until its supervisor context has an interrupt: the mailbox's, or a counter's.
static void wake(unsigned hart) {
  const bool by_mailbox = hart < VP_ROM_FIRST_COUNTER_HART;
  const unsigned counter = hart - VP_ROM_FIRST_COUNTER_HART;
  const unsigned source = by_mailbox ? VP_IRQ_MAILBOX : VP_IRQ_COUNTER0 + counter;
  volatile uint32_t* const enable =
      vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * (2 * hart + 1) + 4 * (source / 32));
  *vp_reg32(VP_MAILBOX_BASE + VP_MAILBOX_ENTRY) = (uint32_t)(uintptr_t)_start;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * source) = 1;
  *enable = 1U << source % 32;
  if (by_mailbox) {
    *vp_reg32(VP_MAILBOX_BASE + VP_MAILBOX_FLAG) = 1;
  } else {
    *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = 1U << VP_INFO_IRQ_ENABLE_SHIFT;
    *vp_counter_reg(counter, VP_COUNTER_VALUE) = VP_COUNTER_OVERFLOW;
  }
  for (const uint64_t start = vp_cycle(); !awake[hart];) {
    if (vp_cycle() - start > WAKE_PATIENCE_CYCLES) fail("A hart did not leave the boot ROM. Reset the board.\r\n");
  }
  // The counter becomes another core's halt channel, whose interrupts must not end this hart's sleep.
  *enable = 0;
}

static void set_up_board(void) {
  set_up_uart();
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    *warm_flag(hart) = 0;
    if (hart != 0 && example_workloads[hart].entry != 0) wake(hart);
  }
  if (!vp_board_start(PASS)) fail("The PE's firmware did not start.\r\n");
  __asm__ volatile("fence" : : : "memory");
  started = true;
}

_Noreturn void example_main(unsigned hart) {
  awake[hart] = true;
  if (hart == 0) set_up_board();
  while (!started) {
  }
  const struct ExampleWorkload* const workload = &example_workloads[hart];
  if (workload->entry == 0) park();
  for (unsigned other = 0; other < VP_NUM_CORES && !workload->in_background; ++other) {
    while (example_workloads[other].in_background && *warm_flag(other) == 0) nap();
  }
  // fence.i, which empties the L1s. They replace at random, so the loader's lines would cost the workload misses.
  __asm__ volatile(".4byte 0x0000100F" : : : "memory");
  vp_board_join();
  ((void (*)(void))(uintptr_t)workload->entry)();
  park();
}

void example_mark(uint32_t inside) {
  if (!example_workloads[vp_hart_id()].is_measured) return;
  if (inside != 0) {
    vp_board_begin();
  } else {
    vp_board_end();
  }
}

static bool is_right(const struct ExampleResult* result) {
  for (; result->words != 0; ++result) {
    uint32_t crc = 0;
    for (uint32_t index = 0; index < result->words; ++index) crc = vp_crc32(crc, vp_reg32(result->address)[index]);
    if (crc != result->crc) return false;
  }
  return true;
}

// The first workload to exit ends the run.
_Noreturn void example_exit(uint32_t code) {
  if (__atomic_exchange_n(&ended, 1, __ATOMIC_SEQ_CST) != 0) park();
  vp_board_stop(code);
  vp_board_halt_others();
  if (code == 0 && !is_right(example_workloads[vp_hart_id()].results)) {
    vp_board_print("The workload's result differs from the one that vp export computed.\r\n");
    vp_dump_header.exit_code = code = 1;
  }
  vp_board_dump();
  exit_with(code);
}
