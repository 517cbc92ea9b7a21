#include "host.h"

#define UART(index) WORD(0x40000000U + 4 * (index))
enum { kUartData, kUartIer, kUartFcr, kUartLcr, kUartMcr, kUartLsr };
#define CLOCK_HZ 50000000
#define BAUD 115200

#define MAILBOX_ENTRY WORD(0x10404000U)
#define MAILBOX_FLAG WORD(0x10404024U)
#define MAILBOX_SOURCE 10
#define SUPERVISOR_CONTEXT(hart) (2 * (hart) + 1)

extern const char _start[];
extern const uint32_t pe_code[], pe_code_end[], pe_data[], pe_data_end[];

static volatile uint32_t arrived[HARTS];

static void set_up_uart(void) {
  const unsigned divisor = CLOCK_HZ / (16 * BAUD);
  UART(kUartIer) = 0;
  *(volatile uint8_t*)&UART(kUartLcr) = 0x83;  // The first two registers are now the divisor latch.
  UART(kUartData) = divisor & 0xFF;
  UART(kUartIer) = divisor >> 8;
  *(volatile uint8_t*)&UART(kUartLcr) = 0x03;
  UART(kUartFcr) = 0x07;
}

// Hart 0, before main(). It starts hart 1.
void set_up_board(void) {
  WORD(0x1A10407C) = 1;  // The UART's pads.
  WORD(0x1A104084) = 1;
  set_up_uart();
  PLIC_PRIORITY(MAILBOX_SOURCE) = 1;
  PLIC_ENABLE(SUPERVISOR_CONTEXT(0), 0) = 0;
  PLIC_ENABLE(SUPERVISOR_CONTEXT(1), 0) = 1U << MAILBOX_SOURCE;
  MAILBOX_ENTRY = (uintptr_t)_start;
  MAILBOX_FLAG = 1;
}

void start_other_hart(unsigned hart) {
  arrived[hart] = 1;
  other_hart(hart);
}

void print(const char* text) {
  for (; *text != '\0'; ++text) {
    while ((UART(kUartLsr) & 0x20) == 0) {
    }
    UART(kUartData) = *text;
  }
}

void print_number(int64_t number, const char* after) {
  char text[22];
  char* first = text + sizeof text;
  *--first = '\0';
  uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do {
    *--first = (char)('0' + left % 10);
    left /= 10;
  } while (left != 0);
  if (number < 0) *--first = '-';
  print(first);
  print(after);
}

bool await(const volatile uint32_t* word, uint32_t value) {
  for (unsigned polls = 0; polls < 1000000; ++polls) {
    if (*word == value) return true;
  }
  return false;
}

bool wake_all_harts(void) {
  bool all = await(&arrived[1], 1);
  for (unsigned hart = 2; hart < HARTS; ++hart) {
    const unsigned counter = hart - 2;
    const unsigned source = COUNTER_SOURCE(counter);
    PLIC_PRIORITY(source) = 1;
    PLIC_ENABLE(SUPERVISOR_CONTEXT(hart), source / 32) = 1U << source % 32;
    EVENT_INFO(counter) = INTERRUPT_ENABLE;
    COUNTER(counter) = OVERFLOW;
    all &= await(&arrived[hart], 1);
    COUNTER(counter) = 0;
  }
  return all;
}

void partition_llc(void) {
  LLC_WAY_MASKS(0) = 0xF0FF0FFF;
  LLC_WAY_MASKS(1) = 0xFF0FFFF0;
}

void count_memory_requests(void) {
  for (unsigned core = 0; core < HARTS; ++core) {
    EVENT_SEL(LLC_READS(core)) = 0x5F001F + (core << 20);
    EVENT_SEL(LLC_WRITES(core)) = 0x5F002F + (core << 20);
    EVENT_SEL(DRAM_READS(core)) = 0x9F0F1F + (core << 12);
    EVENT_SEL(DRAM_WRITES(core)) = 0x9F0F2F + (core << 12);
  }
}

// By words: the board's scratchpads lose a core's smaller stores.
static void copy_words(volatile uint32_t* to, const uint32_t* from, const uint32_t* end) {
  while (from != end) *to++ = *from++;
}

bool load_pe(void) {
  PE_HOLD = 1;
  APMU_PERIOD(0) = UINT32_MAX;
  APMU_PERIOD(1) = UINT32_MAX;
  for (unsigned offset = 0; offset < PE_DATA_OFFSET; offset += 4) DSPM(offset) = 0;
  copy_words(&WORD(ISPM_BASE), pe_code, pe_code_end);
  copy_words(&DSPM(PE_DATA_OFFSET), pe_data, pe_data_end);
  PE_BOOT_ADDRESS = ISPM_BASE;
  PE_HOLD = 0;
  if (!await(&PE_STATE, PE_STARTED)) return false;
  print("PE started, PC error ");
  print_number(PE_PC_ERROR, "\n");
  return true;
}

bool send_pe_go(void) {
  PE_COMMAND = GO;
  return await(&PE_STATE, PE_IN_LOOP);
}

void wait_to_proceed(void) {
  while (HARTS_COMMAND != PROCEED) {
  }
}

bool let_harts_proceed(void) {
  HARTS_COMMAND = PROCEED;
  return await(&HART_READY(1), 1) && await(&HART_READY(2), 1) && await(&HART_READY(3), 1);
}

void sweep(uintptr_t base, unsigned lines, bool stores) {
  for (unsigned line = 0; line < lines; ++line) {
    volatile uint64_t* const word = (volatile uint64_t*)(base + (uintptr_t)LINE_BYTES * line);
    if (stores) {
      *word = line;
    } else {
      (void)*word;
    }
  }
}

void stress(unsigned hart, unsigned lines, bool stores) {
  for (;;) sweep(0x81000000U + (hart << 20), lines, stores);
}
