// What our RTL shares: the event packet, and the constants of firmware/sdk/include/vp/regs.h that it decodes.
// A test holds the two files equal.
package vp_pkg;

  // At most one per port and cycle. Event ID 0 means no event.
  typedef struct packed {
    logic [3:0]  source;
    logic [16:0] info;
    logic [3:0]  id;
  } event_packet_t;

  // No single design uses them all.
  /* verilator lint_off UNUSEDPARAM */
  localparam int unsigned VP_ROM_BASE = 32'h00010000;
  localparam int unsigned VP_ROM_SIZE = 32'h00010000;
  localparam int unsigned VP_APMU_BASE = 32'h10405000;
  localparam int unsigned VP_APMU_SIZE = 32'h00022000;
  localparam int unsigned VP_ISPM_BASE = 32'h10427000;
  localparam int unsigned VP_EVU_BASE = 32'h10606000;
  localparam int unsigned VP_EVU_SIZE = 32'h00000100;
  localparam int unsigned VP_SRAM_BASE = 32'h1C000000;
  localparam int unsigned VP_SRAM_SIZE = 32'h00008000;
  localparam int unsigned VP_DRAM_BASE = 32'h80000000;
  localparam int unsigned VP_DRAM_SIZE = 32'h20000000;

  localparam int unsigned VP_ISPM_SIZE = 32'h00001000;
  localparam int unsigned VP_DSPM_BASE = 32'h10428000;
  localparam int unsigned VP_DSPM_SIZE = 32'h00020000;
  localparam int unsigned VP_ISPM_MAX_SIZE = 32'h00010000;
  localparam int unsigned VP_DSPM_MAX_SIZE = 32'h00100000;

  localparam int unsigned VP_APMU_TIMER = 32'h10405000;
  localparam int unsigned VP_APMU_PERIOD = 32'h10405008;
  localparam int unsigned VP_APMU_STATUS = 32'h10406000;
  localparam int unsigned VP_APMU_BOOT_ADDRESS = 32'h10406004;
  localparam int unsigned VP_APMU_COUNTER0 = 32'h10407000;
  localparam int unsigned VP_APMU_STATUS_HOLD = 32'h1;
  localparam int unsigned VP_NUM_COUNTERS = 32;

  localparam int unsigned VP_COUNTER_STRIDE = 32'h1000;
  localparam int unsigned VP_COUNTER_VALUE = 32'h0;
  localparam int unsigned VP_COUNTER_EVENT_SEL = 32'h4;
  localparam int unsigned VP_COUNTER_EVENT_INFO = 32'h8;
  localparam int unsigned VP_COUNTER_BUDGET = 32'hC;

  localparam int unsigned VP_COUNTER_PENDING = 32'h80000000;
  localparam int unsigned VP_COUNTER_OVERFLOW = 32'h40000000;
  localparam int unsigned VP_COUNTER_VALUE_MASK = 32'h7FFFFFFF;

  localparam int unsigned VP_SEL_EVENT_MASK_SHIFT = 0;
  localparam int unsigned VP_SEL_EVENT_VALUE_SHIFT = 4;
  localparam int unsigned VP_SEL_SOURCE_MASK_SHIFT = 8;
  localparam int unsigned VP_SEL_SOURCE_VALUE_SHIFT = 12;
  localparam int unsigned VP_SEL_PORT_MASK_SHIFT = 16;
  localparam int unsigned VP_SEL_PORT_VALUE_SHIFT = 20;

  localparam int unsigned VP_INFO_SLICE_START_SHIFT = 0;
  localparam int unsigned VP_INFO_SLICE_END_SHIFT = 5;
  localparam int unsigned VP_INFO_OP_SHIFT = 10;
  localparam int unsigned VP_INFO_LOWER_SHIFT = 15;
  localparam int unsigned VP_INFO_UPPER_SHIFT = 19;
  localparam int unsigned VP_INFO_ENABLE_SHIFT = 23;
  localparam int unsigned VP_INFO_IRQ_ENABLE_SHIFT = 24;

  localparam int unsigned VP_OP_ADD = 0;
  localparam int unsigned VP_OP_KEEP_MAX = 1;
  localparam int unsigned VP_OP_KEEP_MIN = 2;
  localparam int unsigned VP_OP_INCR_CMP_EQ = 3;
  localparam int unsigned VP_OP_INCR_CMP_NEQ = 4;
  localparam int unsigned VP_OP_INCR_CMP_LT = 5;
  localparam int unsigned VP_OP_INCR_CMP_GT = 6;
  localparam int unsigned VP_OP_INCR_CMP_LTE = 7;
  localparam int unsigned VP_OP_INCR_CMP_GTE = 8;
  localparam int unsigned VP_OP_INCR_IN_RANGE = 9;
  localparam int unsigned VP_OP_INCR_NOT_IN_RANGE = 10;
  localparam int unsigned VP_OP_ADD_CMP_EQ = 11;
  localparam int unsigned VP_OP_ADD_CMP_NEQ = 12;
  localparam int unsigned VP_OP_ADD_CMP_LT = 13;
  localparam int unsigned VP_OP_ADD_CMP_GT = 14;
  localparam int unsigned VP_OP_ADD_CMP_LTE = 15;
  localparam int unsigned VP_OP_ADD_CMP_GTE = 16;
  localparam int unsigned VP_OP_ADD_IN_RANGE = 17;
  localparam int unsigned VP_OP_ADD_NOT_IN_RANGE = 18;

  localparam int unsigned VP_NUM_PORTS = 15;

  localparam int unsigned VP_SPU_READ_REQUEST = 1;
  localparam int unsigned VP_SPU_WRITE_REQUEST = 2;
  localparam int unsigned VP_SPU_READ_RESPONSE = 3;
  localparam int unsigned VP_SPU_WRITE_RESPONSE = 4;

  localparam int unsigned VP_EVU_STRIDE = 32'h30;
  localparam int unsigned VP_EVU_SLOT0 = 32'h0C;
  localparam int unsigned VP_EVU_MILESTONE0 = 32'h10;
  localparam int unsigned VP_EVU_NUM_SLOTS = 4;
  localparam int unsigned VP_EVU_NUM_MILESTONES = 4;

  localparam int unsigned VP_EVU_ICACHE_MISS = 1;
  localparam int unsigned VP_EVU_DCACHE_MISS = 2;
  localparam int unsigned VP_EVU_ITLB_MISS = 3;
  localparam int unsigned VP_EVU_DTLB_MISS = 4;
  localparam int unsigned VP_EVU_LOAD = 5;
  localparam int unsigned VP_EVU_STORE = 6;
  localparam int unsigned VP_EVU_TRAP = 7;
  localparam int unsigned VP_EVU_TRAP_RETURN = 8;
  localparam int unsigned VP_EVU_BRANCH = 9;
  localparam int unsigned VP_EVU_MISPREDICT = 10;
  localparam int unsigned VP_EVU_BRANCH_EXCEPTION = 11;
  localparam int unsigned VP_EVU_CALL = 12;
  localparam int unsigned VP_EVU_RETURN = 13;
  localparam int unsigned VP_EVU_SCOREBOARD_FULL = 14;
  localparam int unsigned VP_EVU_FETCH_EMPTY = 15;
  localparam int unsigned VP_EVU_ICACHE_REQUEST = 16;
  localparam int unsigned VP_EVU_DCACHE_REQUEST = 17;
  localparam int unsigned VP_EVU_DCACHE_EVICTION = 18;
  localparam int unsigned VP_EVU_TLB_FLUSH = 19;
  localparam int unsigned VP_EVU_INTEGER = 20;
  localparam int unsigned VP_EVU_FLOAT = 21;
  localparam int unsigned VP_EVU_ISSUE_STALL = 22;
  localparam int unsigned VP_EVU_MILESTONE = 23;

  localparam int unsigned VP_EVU_WALK = 26;
  localparam int unsigned VP_EVU_WALK_READ = 27;
  localparam int unsigned VP_EVU_WALK_4K = 28;
  localparam int unsigned VP_EVU_WALK_2M = 29;
  localparam int unsigned VP_EVU_WALK_1G = 30;
  localparam int unsigned VP_EVU_WALK_FAULT = 31;
  /* verilator lint_on UNUSEDPARAM */

endpackage
