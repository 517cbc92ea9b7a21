// Four harts that use all that a snapshot has to keep. What they print does not depend on their timing.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <vp/boot_regs.h>
#include <vp/dma.h>
#include <vp/host.h>

#define HARTS 4
#define ROUNDS 12
#define WORDS 256
#define TICKS 700
// DRAM is also mapped this much higher.
#define ALIAS 0xFFFFFFC000000000

#define CHECK(holds) ((holds) ? (void)0 : exit(__LINE__))
#define WRITE_CSR(name, value) __asm__ volatile("csrw " #name ", %0" : : "r"((uint64_t)(value)) : "memory")
#define READ_CSR(name)                                 \
  ({                                                   \
    uint64_t value;                                    \
    __asm__ volatile("csrr %0, " #name : "=r"(value)); \
    value;                                             \
  })

static volatile uint64_t* const mtime = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);
static volatile uint64_t* const mtimecmp = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP);
static volatile uint32_t* const scratchpad = (volatile uint32_t*)VP_LLC_SCRATCHPAD_BASE;

static uint64_t page_table[512] __attribute__((aligned(4096)));
static uint64_t words[HARTS][WORDS], copy[WORDS], results[HARTS], guarded[512] __attribute__((aligned(4096)));
static uint64_t added, swapped, locked, lock, finished;
static volatile uint64_t ticks[HARTS], calls[HARTS], faults[HARTS];

__attribute__((interrupt("machine"), aligned(4))) static void on_machine_trap(void) {
  const uint64_t hart = READ_CSR(mscratch);
  const uint64_t cause = READ_CSR(mcause);
  if (cause >> 63 != 0) {
    ++ticks[hart];
    mtimecmp[hart] = *mtime + TICKS + 50 * hart;
    return;
  }
  ++faults[hart];
  WRITE_CSR(mepc, READ_CSR(mepc) + 4);
}

__attribute__((interrupt("supervisor"), aligned(4))) static void on_call(void) {
  ++calls[READ_CSR(sscratch)];
  WRITE_CSR(sepc, READ_CSR(sepc) + 4);
}

// Hart 1 goes to supervisor mode and hart 2 to user mode, with paging and a page that they may not read.
static void leave_machine_mode(unsigned hart) {
  static uint64_t user_table[512] __attribute__((aligned(4096)));
  uint64_t* const table = hart == 1 ? page_table : user_table;
  for (uint64_t page = 0; page < 3; ++page) table[page] = table[256 + page] = page << 28 | (hart == 1 ? 0xCF : 0xDF);
  table[262] = 2 << 28 | 0xCF;  // Supervisor mode cannot run a user page.
  WRITE_CSR(pmpaddr0, (uintptr_t)guarded >> 2 | (sizeof guarded / 8 - 1));
  WRITE_CSR(pmpaddr1, ~0ULL);
  WRITE_CSR(pmpcfg0, 0x1F18);
  WRITE_CSR(stvec, (uintptr_t)on_call + ALIAS + (4ULL << 30));
  WRITE_CSR(sscratch, hart);
  WRITE_CSR(medeleg, 1 << 8);
  WRITE_CSR(mcounteren, 5);
  WRITE_CSR(scounteren, 5);
  __asm__ volatile("fence; sfence.vma" : : : "memory");
  WRITE_CSR(satp, 8ULL << 60 | (uintptr_t)table >> 12);
  WRITE_CSR(mstatus, (READ_CSR(mstatus) & ~0x1808ULL) | (hart == 1 ? 0x40800 : 0x40000));
  __asm__ volatile("la t0, 1f; csrw mepc, t0; mret; 1:" : : : "t0", "memory");
}

static void share(unsigned hart) {
  __atomic_fetch_add(&added, hart + 1, __ATOMIC_SEQ_CST);
  uint64_t seen = __atomic_load_n(&swapped, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&swapped, &seen, seen + 3, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
  }
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE) != 0) {
  }
  ++*(volatile uint64_t*)&locked;
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}

static void copy_by_dma(unsigned round) {
  vp_dma_copy(copy, words[0], 256, 0);
  CHECK(vp_dma_finish());
  for (unsigned index = 0; index < 32; ++index) CHECK(copy[index] == words[0][index]);
  scratchpad[round] = round * round;
  *vp_reg32(VP_UART_BASE + VP_UART_DATA) = 'A' + round;
}

// A claim that is made twice, or whose answer is lost, never comes again.
static void claim_interrupts(void) {
  volatile uint32_t* const claim = vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM + VP_PLIC_CONTEXT_STRIDE * 6);
  for (unsigned turn = 0; turn < 4; ++turn) {
    *vp_reg32(VP_MAILBOX_BASE + VP_MAILBOX_FLAG) = 1;
    while (*claim != VP_IRQ_MAILBOX) {
    }
    *vp_reg32(VP_MAILBOX_BASE + VP_MAILBOX_FLAG) = 0;
    ++*vp_reg32(VP_SRAM_BASE + 64);
    *claim = VP_IRQ_MAILBOX;
  }
  __asm__ volatile("wfi");
}

static uint64_t work(unsigned hart) {
  volatile uint64_t* const own = (volatile uint64_t*)((uintptr_t)words[hart] + (hart == 1 || hart == 2 ? ALIAS : 0));
  uint64_t hash = hart;
  uint64_t clock = 0;
  uint64_t retired = 0;
  double sum = 1;
  WRITE_CSR(frm, hart);
  for (unsigned round = 0; round < ROUNDS; ++round) {
    for (unsigned index = 0; index < 24; ++index) {
      own[hash >> 56] += hash = hash * 6364136223846793005 + own[index] + 1;
      sum = sum / 3 + (double)(hash >> 40);
    }
    share(hart);
    CHECK(READ_CSR(cycle) > clock && READ_CSR(instret) > retired);
    clock = READ_CSR(cycle);
    retired = READ_CSR(instret);
    CHECK(clock / 2 - *mtime + 2000 < 4000);
    if (hart == 0) copy_by_dma(round);
    if (hart == 1) __asm__ volatile(".option push; .option norvc; ld t0, 0(%0); .option pop" : : "r"(guarded) : "t0");
    if (hart == 2) __asm__ volatile("ecall");
    if (hart == 3) claim_interrupts();
  }
  for (unsigned index = 0; index < WORDS; ++index) hash = hash * 31 + own[index];
  return hash ^ (uint64_t)(sum * 0x1p38) ^ READ_CSR(fcsr);
}

int main(void) {
  const unsigned hart = vp_hart_id();
  WRITE_CSR(mscratch, hart);
  WRITE_CSR(mtvec, on_machine_trap);
  mtimecmp[hart] = TICKS;
  WRITE_CSR(mie, 0x80);
  if (hart == 0) {
    *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS) = 1;
    *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK) = 0x00F00F00;
    *vp_reg32(VP_UART_BASE + VP_UART_SCR) = 42;
    *vp_reg32(VP_EVU_BASE + VP_EVU_MILESTONE0) = 0x1234;
  }
  if (hart == 3) {
    *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_IRQ_MAILBOX) = 1;
    *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * 6) = 1 << VP_IRQ_MAILBOX;
  }
  if (hart == 1 || hart == 2) {
    leave_machine_mode(hart);
  } else {
    __asm__ volatile("csrsi mstatus, 8");
  }

  results[hart] = work(hart);
  __atomic_fetch_add(&finished, 1, __ATOMIC_SEQ_CST);
  while (hart != 0 || __atomic_load_n(&finished, __ATOMIC_SEQ_CST) != HARTS) {
  }

  for (unsigned other = 0; other < HARTS; ++other) CHECK(ticks[other] > 10);
  for (unsigned round = 0; round < ROUNDS; ++round) CHECK(scratchpad[round] == round * round);
  CHECK(added == 10 * ROUNDS && swapped == 3 * HARTS * ROUNDS && locked == HARTS * ROUNDS);
  CHECK(faults[0] == 0 && faults[1] == ROUNDS && faults[2] == 0 && calls[2] == ROUNDS);
  CHECK(*vp_reg32(VP_SRAM_BASE + 64) == 4 * ROUNDS && *vp_reg32(VP_UART_BASE + VP_UART_SCR) == 42);
  CHECK(*vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK) == 0x00F00F00);
  CHECK(*vp_reg32(VP_EVU_BASE + VP_EVU_MILESTONE0) == 0x1234);
  printf("\n%lx\n", results[0] ^ results[1] * 3 ^ results[2] * 5 ^ results[3] * 7);
  return 0;
}
