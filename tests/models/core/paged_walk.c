// Reads and writes more pages than the TLBs hold and more lines than the data cache does, in supervisor mode with Sv39.
#include <stdint.h>

#define PAGES 48
#define PAGE_WORDS 512
#define WINDOW 0xC0000000UL
#define PTE(address, flags) ((uint64_t)(address) >> 2 | (flags))
#define POINTER 0x01
#define LEAF 0xCF
#define MSTATUS_MPP_SUPERVISOR 0x800

static uint64_t tables[3][PAGE_WORDS] __attribute__((aligned(4096)));
// The PMP forbids the last page, and no more than that.
static uint64_t pages[PAGES + 1][PAGE_WORDS] __attribute__((aligned(4096)));

static void walk(void) {
  volatile uint64_t* const window = (volatile uint64_t*)WINDOW;
  for (uint64_t state = 1;;) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    const uint64_t word = (state >> 33) % (PAGES * PAGE_WORDS);
    window[word] += state / (word | 1) + (state << word % 64) + ((uint32_t)state << word % 32) +
                    (state >> word % 64) % (word % 5 + 1);
    ((volatile uint8_t*)window)[word] ^= (uint8_t)state;
    if (word % 61 == 0) __asm__ volatile("sfence.vma %0" : : "r"(&window[word]) : "memory");
    if (word % 509 == 0) __asm__ volatile("sfence.vma" : : : "memory");
  }
}

int main(void) {
  tables[0][2] = PTE(0x80000000UL, LEAF);
  tables[0][3] = PTE(tables[1], POINTER);
  tables[1][0] = PTE(tables[2], POINTER);
  for (unsigned page = 0; page < PAGES; ++page) tables[2][page] = PTE(pages[page], LEAF);
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpaddr1, %1; csrw pmpcfg0, %2"
                   :
                   : "r"((uint64_t)pages[PAGES] >> 2 | 0x1FF), "r"(-1L), "r"(0x1F18));
  __asm__ volatile("csrw satp, %0; sfence.vma" : : "r"(8UL << 60 | (uint64_t)tables[0] >> 12) : "memory");
  __asm__ volatile("csrs mstatus, %0; csrw mepc, %1; mret" : : "r"(MSTATUS_MPP_SUPERVISOR), "r"(walk));
  return 1;
}
