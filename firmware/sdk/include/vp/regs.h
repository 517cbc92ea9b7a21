// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// The SoC's memory map and registers, for firmware and the models. A test holds rtl/vp_pkg.sv equal to this file.
#ifndef VP_REGS_H_
#define VP_REGS_H_

// vp defines the number of cores as it compiles for a SoC that has not the board's.
#define VP_BOARD_CORES 4
#define VP_MAX_CORES 8
#ifndef VP_NUM_CORES
#define VP_NUM_CORES 4
#endif
// Fewer cores than the board's leave their places empty, so that no number moves. This is also the PE's source.
#define VP_CORE_PLACES(cores) ((cores) > VP_BOARD_CORES ? (cores) : VP_BOARD_CORES)

// Memory map
#define VP_ROM_BASE 0x00010000
#define VP_ROM_SIZE 0x00010000
#define VP_CLINT_BASE 0x02000000
#define VP_CLINT_SIZE 0x000C0000
#define VP_PLIC_BASE 0x0C000000
#define VP_PLIC_SIZE 0x04000000
#define VP_LLC_CONFIG_BASE 0x10401000
#define VP_LLC_CONFIG_SIZE 0x00001000
#define VP_APMU_BASE 0x10405000
#define VP_APMU_SIZE 0x00022000
#define VP_ISPM_BASE 0x10427000
#define VP_EVU_BASE 0x10606000
#define VP_EVU_SIZE 0x00000100
#define VP_SOC_CONTROL_BASE 0x1A106000
#define VP_SOC_CONTROL_SIZE 0x00001000
#define VP_SRAM_BASE 0x1C000000
#define VP_SRAM_SIZE 0x00008000
#define VP_UART_BASE 0x40000000
#define VP_UART_SIZE 0x00001000
#define VP_LLC_SCRATCHPAD_BASE 0x70000000
#define VP_LLC_SCRATCHPAD_SIZE 0x00020000
#define VP_DRAM_BASE 0x80000000
#define VP_DRAM_SIZE 0x20000000

// The board's scratchpads. The DSPM follows the ISPM, but never starts below VP_DSPM_BASE.
#define VP_ISPM_SIZE 0x00001000
#define VP_DSPM_BASE 0x10428000
#define VP_DSPM_SIZE 0x00020000
#define VP_ISPM_MAX_SIZE 0x00010000
#define VP_DSPM_MAX_SIZE 0x00100000

// CLINT, as offsets
#define VP_CLINT_MSIP 0x0000
#define VP_CLINT_MTIMECMP 0x4000
#define VP_CLINT_MTIME 0xBFF8

// PLIC, as offsets. Hart h has the contexts 2h (machine) and 2h + 1 (supervisor).
#define VP_PLIC_PRIORITY 0x000000
#define VP_PLIC_PENDING 0x001000
#define VP_PLIC_ENABLE 0x002000
#define VP_PLIC_ENABLE_STRIDE 0x80
#define VP_PLIC_THRESHOLD 0x200000
#define VP_PLIC_CLAIM 0x200004
#define VP_PLIC_CONTEXT_STRIDE 0x1000
#define VP_PLIC_NUM_SOURCES 256
#define VP_PLIC_MAX_PRIORITY 7
#define VP_IRQ_UART 2
#define VP_IRQ_COUNTER0 156

// UART, as offsets
#define VP_UART_DATA 0x00
#define VP_UART_IER 0x04
#define VP_UART_IIR 0x08
#define VP_UART_LCR 0x0C
#define VP_UART_MCR 0x10
#define VP_UART_LSR 0x14
#define VP_UART_MSR 0x18
#define VP_UART_SCR 0x1C
#define VP_UART_LSR_RECEIVED 0x01
#define VP_UART_LSR_MAY_SEND 0x20
#define VP_UART_LSR_ALL_SENT 0x40

// LLC configuration, as offsets. A way mask has 16 bits, and a 1 forbids allocation.
#define VP_LLC_SCRATCHPAD_WAYS 0x00
#define VP_LLC_FLUSH 0x08
#define VP_LLC_FLUSHED_WAYS 0x10
#define VP_LLC_SELF_TEST 0x18
#define VP_LLC_NUM_WAYS 0x20
#define VP_LLC_NUM_SETS 0x28
#define VP_LLC_NUM_BLOCKS 0x30
#define VP_LLC_VERSION 0x38
#define VP_LLC_WAY_MASK 0x40
#define VP_LLC_NUM_SOURCES 64

// The LLC's windows in the SoC control page, as addresses. The end is exclusive.
#define VP_LLC_CACHED_START 0x1A106018
#define VP_LLC_CACHED_END 0x1A10601C
#define VP_LLC_SCRATCHPAD_START 0x1A106020

// APMU registers, as addresses
#define VP_APMU_TIMER 0x10405000
#define VP_APMU_PERIOD 0x10405008
#define VP_APMU_STATUS 0x10406000
#define VP_APMU_BOOT_ADDRESS 0x10406004
#define VP_APMU_COUNTER0 0x10407000
#define VP_APMU_STATUS_HOLD 0x1
#define VP_NUM_COUNTERS 32

// One counter's page, as offsets
#define VP_COUNTER_STRIDE 0x1000
#define VP_COUNTER_VALUE 0x0
#define VP_COUNTER_EVENT_SEL 0x4
#define VP_COUNTER_EVENT_INFO 0x8
#define VP_COUNTER_BUDGET 0xC

// Counter word
#define VP_COUNTER_PENDING 0x80000000
#define VP_COUNTER_OVERFLOW 0x40000000
#define VP_COUNTER_VALUE_MASK 0x7FFFFFFF

// Event Sel: the lowest bit of each 4-bit field
#define VP_SEL_EVENT_MASK_SHIFT 0
#define VP_SEL_EVENT_VALUE_SHIFT 4
#define VP_SEL_SOURCE_MASK_SHIFT 8
#define VP_SEL_SOURCE_VALUE_SHIFT 12
#define VP_SEL_PORT_MASK_SHIFT 16
#define VP_SEL_PORT_VALUE_SHIFT 20

// Event Info: the lowest bit of each field
#define VP_INFO_SLICE_START_SHIFT 0
#define VP_INFO_SLICE_END_SHIFT 5
#define VP_INFO_OP_SHIFT 10
#define VP_INFO_LOWER_SHIFT 15
#define VP_INFO_UPPER_SHIFT 19
#define VP_INFO_ENABLE_SHIFT 23
#define VP_INFO_IRQ_ENABLE_SHIFT 24

// Event Info operations
#define VP_OP_ADD 0
#define VP_OP_KEEP_MAX 1
#define VP_OP_KEEP_MIN 2
#define VP_OP_INCR_CMP_EQ 3
#define VP_OP_INCR_CMP_NEQ 4
#define VP_OP_INCR_CMP_LT 5
#define VP_OP_INCR_CMP_GT 6
#define VP_OP_INCR_CMP_LTE 7
#define VP_OP_INCR_CMP_GTE 8
#define VP_OP_INCR_IN_RANGE 9
#define VP_OP_INCR_NOT_IN_RANGE 10
#define VP_OP_ADD_CMP_EQ 11
#define VP_OP_ADD_CMP_NEQ 12
#define VP_OP_ADD_CMP_LT 13
#define VP_OP_ADD_CMP_GT 14
#define VP_OP_ADD_CMP_LTE 15
#define VP_OP_ADD_CMP_GTE 16
#define VP_OP_ADD_IN_RANGE 17
#define VP_OP_ADD_NOT_IN_RANGE 18

// Event ports, numbered from 1
#define VP_NUM_PORTS 15
#define VP_PORT_EVU0 1
#define VP_PORT_CORE_SPU0 5
#define VP_PORT_MEMORY_SPU 9
#define VP_PORT_DMA_SPU 10
#define VP_PORT_CORE_SPU4 12
#define VP_PORT_CORE_SPU(core) \
  ((core) + ((core) < VP_BOARD_CORES ? VP_PORT_CORE_SPU0 : VP_PORT_CORE_SPU4 - VP_BOARD_CORES))

// SPU event IDs
#define VP_SPU_READ_REQUEST 1
#define VP_SPU_WRITE_REQUEST 2
#define VP_SPU_READ_RESPONSE 3
#define VP_SPU_WRITE_RESPONSE 4

// One core's EVU registers, as offsets. The slots are in reverse order: slot s is at VP_EVU_SLOT0 - 4s.
#define VP_EVU_STRIDE 0x30
#define VP_EVU_SLOT0 0x0C
#define VP_EVU_MILESTONE0 0x10
#define VP_EVU_NUM_SLOTS 4
#define VP_EVU_NUM_MILESTONES 4

// EVU event codes
#define VP_EVU_ICACHE_MISS 1
#define VP_EVU_DCACHE_MISS 2
#define VP_EVU_ITLB_MISS 3
#define VP_EVU_DTLB_MISS 4
#define VP_EVU_LOAD 5
#define VP_EVU_STORE 6
#define VP_EVU_TRAP 7
#define VP_EVU_TRAP_RETURN 8
#define VP_EVU_BRANCH 9
#define VP_EVU_MISPREDICT 10
#define VP_EVU_BRANCH_EXCEPTION 11
#define VP_EVU_CALL 12
#define VP_EVU_RETURN 13
#define VP_EVU_SCOREBOARD_FULL 14
#define VP_EVU_FETCH_EMPTY 15
#define VP_EVU_ICACHE_REQUEST 16
#define VP_EVU_DCACHE_REQUEST 17
#define VP_EVU_DCACHE_EVICTION 18
#define VP_EVU_TLB_FLUSH 19
#define VP_EVU_INTEGER 20
#define VP_EVU_FLOAT 21
#define VP_EVU_ISSUE_STALL 22
#define VP_EVU_MILESTONE 23

// The page-table walker. The board has none of these.
#define VP_EVU_WALK 26
#define VP_EVU_WALK_READ 27
#define VP_EVU_WALK_4K 28
#define VP_EVU_WALK_2M 29
#define VP_EVU_WALK_1G 30
#define VP_EVU_WALK_FAULT 31

#endif  // VP_REGS_H_
