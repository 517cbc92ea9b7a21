// The APMU's types, its address map and the meaning of its Event Sel and Event Info words.
package vp_apmu_pkg;
  import vp_pkg::*;

  typedef logic [31:0] word_t;
  // A bit for each counter.
  typedef logic [VP_NUM_COUNTERS-1:0] counter_mask_t;
  typedef logic [$clog2(VP_NUM_COUNTERS)-1:0] counter_index_t;
  // Bits 30:0 of a counter word: the count, with overflow as its top bit.
  typedef logic [30:0] value_t;
  typedef logic [16:0] info_t;

  // One access to a 32-bit word.
  typedef struct packed {
    logic       write;
    logic [3:0] strobe;
    word_t      wdata;
    word_t      addr;
  } access_t;

  typedef enum logic [1:0] {
    TargetRegisters,
    TargetIspm,
    TargetDspm,
    TargetOutside
  } target_e;

  // What a blocked PE waits for.
  typedef enum logic [1:0] {
    WaitNone,
    WaitPending,
    WaitOverflow,
    WaitInterrupt
  } wait_e;

  // An instruction of the PE that has retired or trapped.
  typedef struct packed {
    logic       compressed;
    logic [1:0] privilege;
    logic [4:0] cause;       // Of a trap.
    logic [4:0] rd;          // 0 if no register was written.
    word_t      result;      // What rd got, or a trap's mtval.
    word_t      store_data;  // Of a store.
    word_t      mem_addr;    // Of a load or store.
    word_t      insn;        // Expanded, if it is compressed.
    word_t      pc;
  } commit_t;

  function automatic word_t dspm_base(word_t ispm_bytes);
    return VP_ISPM_BASE + ispm_bytes > VP_DSPM_BASE ? VP_ISPM_BASE + ispm_bytes : VP_DSPM_BASE;
  endfunction

  function automatic target_e target_of(word_t addr, word_t ispm_bytes, word_t dspm_bytes);
    if (addr - dspm_base(ispm_bytes) < dspm_bytes) return TargetDspm;
    if (addr - VP_ISPM_BASE < ispm_bytes) return TargetIspm;
    if (addr - VP_APMU_BASE < VP_APMU_SIZE) return TargetRegisters;
    return TargetOutside;
  endfunction

  // What a word that holds `old` holds after a write.
  function automatic word_t merged(word_t old, word_t wdata, logic [3:0] strobe);
    word_t mask = {{8{strobe[3]}}, {8{strobe[2]}}, {8{strobe[1]}}, {8{strobe[0]}}};
    return (old & ~mask) | (wdata & mask);
  endfunction

  function automatic logic selects(word_t event_sel, logic [3:0] port, logic [3:0] source, logic [3:0] id);
    return (port & 4'(event_sel >> VP_SEL_PORT_MASK_SHIFT)) == 4'(event_sel >> VP_SEL_PORT_VALUE_SHIFT) &&
           4'(event_sel >> VP_SEL_EVENT_VALUE_SHIFT) != '0 &&
           (id & 4'(event_sel >> VP_SEL_EVENT_MASK_SHIFT)) == 4'(event_sel >> VP_SEL_EVENT_VALUE_SHIFT) &&
           (source & 4'(event_sel >> VP_SEL_SOURCE_MASK_SHIFT)) == 4'(event_sel >> VP_SEL_SOURCE_VALUE_SHIFT);
  endfunction

  // A negative width wraps round to a large one, which keeps every bit from the start upwards.
  function automatic info_t slice(word_t event_info, info_t info);
    logic [4:0] first = 5'(event_info >> VP_INFO_SLICE_START_SHIFT);
    logic [4:0] last = 5'(event_info >> VP_INFO_SLICE_END_SHIFT);
    logic [5:0] width = 6'(last) - 6'(first) + 6'd1;
    return (info >> first) & ~({$bits(info_t){1'b1}} << width);
  endfunction

  function automatic word_t opcode_of(word_t event_info);
    return word_t'(5'(event_info >> VP_INFO_OP_SHIFT));
  endfunction

  function automatic logic condition_holds(word_t event_info, value_t value, info_t x);
    info_t lower = info_t'(4'(event_info >> VP_INFO_LOWER_SHIFT));
    info_t upper = info_t'(4'(event_info >> VP_INFO_UPPER_SHIFT));
    unique case (opcode_of(event_info))
      VP_OP_ADD:                                       return 1'b1;
      VP_OP_KEEP_MAX:                                  return value_t'(x) > value;
      VP_OP_KEEP_MIN:                                  return value_t'(x) < value;
      VP_OP_INCR_CMP_EQ, VP_OP_ADD_CMP_EQ:             return x == lower;
      VP_OP_INCR_CMP_NEQ, VP_OP_ADD_CMP_NEQ:           return x != lower;
      VP_OP_INCR_CMP_LT, VP_OP_ADD_CMP_LT:             return x < lower;
      VP_OP_INCR_CMP_GT, VP_OP_ADD_CMP_GT:             return x > lower;
      VP_OP_INCR_CMP_LTE, VP_OP_ADD_CMP_LTE:           return x <= lower;
      VP_OP_INCR_CMP_GTE, VP_OP_ADD_CMP_GTE:           return x >= lower;
      VP_OP_INCR_IN_RANGE, VP_OP_ADD_IN_RANGE:         return x >= lower && x <= upper;
      VP_OP_INCR_NOT_IN_RANGE, VP_OP_ADD_NOT_IN_RANGE: return x < lower || x > upper;
      default:                                         return 1'b0;
    endcase
  endfunction

  // The counter's new value, given that the condition holds.
  function automatic value_t updated(word_t event_info, value_t value, info_t x);
    word_t opcode = opcode_of(event_info);
    if (opcode inside {VP_OP_KEEP_MAX, VP_OP_KEEP_MIN}) return value_t'(x);
    if (opcode inside {[VP_OP_INCR_CMP_EQ : VP_OP_INCR_NOT_IN_RANGE]}) return value + 1'b1;
    return value + value_t'(x);
  endfunction

endpackage
