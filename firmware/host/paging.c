// Exercises the TLBs and the page-table walker in supervisor mode with Sv39. In a seeded random order it loads from
// pages of all three sizes, calls code in small pages, and touches addresses that fault at each level of the table.
// Every page is a view of the same few bytes, whose values it checks.
#include <vp/host.h>
#include <vp/parameter.h>

VP_PARAMETER(accesses) = 4000;

#define ENTRIES 512
#define VIEWS 64  // Of each kind: four times what a TLB holds.
#define SMALL_SHIFT 12
#define MEGA_SHIFT 21
#define GIGA_SHIFT 30

// Root entry 2 maps DRAM to itself. Entry 3 has the small pages and the megapages, and the gigapages follow it.
#define DRAM_ENTRY 2
#define WINDOW_ENTRY 3
#define WINDOW ((uintptr_t)WINDOW_ENTRY << GIGA_SHIFT)

#define PTE_POINTER 0x01
#define PTE_LEAF 0xCF  // Valid, readable, writable, executable, accessed and dirty.
#define SATP_SV39 (8UL << 60)
#define LOAD_PAGE_FAULT 13
#define MSTATUS_MPP 0x1800
#define MSTATUS_MPP_SUPERVISOR 0x0800
#define PMP_ALL_RIGHTS 0x1F

#define MAGIC 0x5EED5EEDU

static uint64_t root[ENTRIES] __attribute__((aligned(4096)));
static uint64_t middle[ENTRIES] __attribute__((aligned(4096)));
static uint64_t leaves[ENTRIES] __attribute__((aligned(4096)));
static const uint32_t magic = MAGIC;

// Runs from any address. Aligned so that it lies within one page.
__attribute__((noinline, aligned(16))) static uint32_t answer(void) { return MAGIC; }

// Makes the faulting load of load() return MAGIC + 1.
__attribute__((naked, aligned(4))) static void on_fault(void) {
  __asm__("csrr a0, sepc; addi a0, a0, 4; csrw sepc, a0; li a0, 0x5EED5EEE; sret");
}

static inline uint32_t load(uintptr_t address) {
  register uintptr_t value __asm__("a0") = address;
  __asm__ volatile("lwu a0, 0(a0)" : "+r"(value));  // It has no compressed form.
  return (uint32_t)value;
}

static uint64_t entry_for(const void* target, unsigned page_shift, unsigned flags) {
  return (uintptr_t)target >> page_shift << page_shift >> 2 | flags;
}

static uintptr_t offset_of(const void* target, unsigned page_shift) { return (uintptr_t)target % (1UL << page_shift); }

static void build_tables(void) {
  root[DRAM_ENTRY] = entry_for(root, GIGA_SHIFT, PTE_LEAF);
  root[WINDOW_ENTRY] = entry_for(middle, SMALL_SHIFT, PTE_POINTER);
  middle[0] = entry_for(leaves, SMALL_SHIFT, PTE_POINTER);
  for (unsigned view = 0; view < VIEWS; ++view) {
    leaves[view] = entry_for(&magic, SMALL_SHIFT, PTE_LEAF);
    leaves[VIEWS + view] = entry_for((const void*)answer, SMALL_SHIFT, PTE_LEAF);
    middle[1 + view] = entry_for(&magic, MEGA_SHIFT, PTE_LEAF);
    root[WINDOW_ENTRY + 1 + view] = entry_for(&magic, GIGA_SHIFT, PTE_LEAF);
  }
}

static void enter_supervisor_mode(void) {
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, %1" : : "r"(-1L), "r"(PMP_ALL_RIGHTS));
  __asm__ volatile("csrw medeleg, %0; csrw stvec, %1" : : "r"(1 << LOAD_PAGE_FAULT), "r"(on_fault));
  __asm__ volatile("csrw satp, %0; sfence.vma" : : "r"(SATP_SV39 | (uintptr_t)root >> SMALL_SHIFT) : "memory");
  // A halt in between would overwrite mepc, so interrupts are off. Supervisor mode takes them regardless.
  __asm__ volatile("csrci mstatus, 8; csrc mstatus, %0; csrs mstatus, %1; lla t0, 1f; csrw mepc, t0; mret; 1:"
                   :
                   : "r"(MSTATUS_MPP), "r"(MSTATUS_MPP_SUPERVISOR)
                   : "t0", "memory");
}

static uint32_t touch(unsigned kind, uintptr_t view) {
  switch (kind) {
    case 0:
    case 1:
    case 2:
      return load(WINDOW + (view << SMALL_SHIFT) + offset_of(&magic, SMALL_SHIFT));
    case 3:
    case 4:
      return load(WINDOW + ((1 + view) << MEGA_SHIFT) + offset_of(&magic, MEGA_SHIFT));
    case 5:
      return load(WINDOW + ((1 + view) << GIGA_SHIFT) + offset_of(&magic, GIGA_SHIFT));
    case 6:
      return ((uint32_t(*)(void))(WINDOW + ((VIEWS + view) << SMALL_SHIFT) +
                                  offset_of((const void*)answer, SMALL_SHIFT)))();
    default:
      // Entries from 3 * VIEWS on are empty at every level.
      return load(WINDOW + ((3UL * VIEWS) << (SMALL_SHIFT + 9 * (view % 3)))) - 1;
  }
}

int main(void) {
  build_tables();
  enter_supervisor_mode();
  vp_measure_begin();
  uint64_t state = 1;
  for (uint32_t left = vp_param_accesses; left != 0; --left) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    if (touch(state >> 61, (state >> 40) % VIEWS) != MAGIC) return 1;
  }
  vp_measure_end();
  return 0;
}
