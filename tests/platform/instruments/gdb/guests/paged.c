// Stores through a 4 KiB page of Sv39, in supervisor mode.
#include <stdint.h>
#include <stdlib.h>

#define PTE(address, flags) ((uint64_t)(address) >> 2 | (flags))
#define POINTER 0x01
#define LEAF 0xCF
#define MSTATUS_MPP_SUPERVISOR 0x800

static uint64_t tables[3][512] __attribute__((aligned(4096)));
volatile uint64_t page[512] __attribute__((aligned(4096)));

void supervise(void) {
  volatile uint64_t* const window = (volatile uint64_t*)0xC0001000UL;
  window[3] = 1234;
  _Exit(0);
}

int main(void) {
  tables[0][2] = PTE(0x80000000UL, LEAF);
  tables[0][3] = PTE(tables[1], POINTER);
  tables[1][0] = PTE(tables[2], POINTER);
  tables[2][1] = PTE(page, LEAF);
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, %1" : : "r"(-1L), "r"(0x1F));
  __asm__ volatile("csrw satp, %0; sfence.vma" : : "r"(8UL << 60 | (uint64_t)tables[0] >> 12) : "memory");
  __asm__ volatile("csrs mstatus, %0; csrw mepc, %1; mret" : : "r"(MSTATUS_MPP_SUPERVISOR), "r"(supervise));
  return 1;
}
