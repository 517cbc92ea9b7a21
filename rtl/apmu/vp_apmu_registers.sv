// The register pages. They serve one access per cycle, the bus before the PE. A write to a busy counter waits, and
// does not hold up the other side.
module vp_apmu_registers
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // A request stays until it is served.
  input  logic          bus_req_i,
  input  access_t       bus_access_i,
  output logic          bus_served_o,
  input  logic          pe_req_i,
  input  access_t       pe_access_i,
  output logic          pe_served_o,
  output word_t         rdata_o,  // In the cycle after.

  input  logic [63:0]   timer_i,
  output logic [63:0]   period_o,
  output logic          hold_o,
  output word_t         boot_addr_o,

  input  value_t        value_i[VP_NUM_COUNTERS],
  input  counter_mask_t pending_i,
  input  counter_mask_t counter_busy_i,
  output counter_mask_t counter_write_o,
  output word_t         counter_word_o,

  output word_t         event_sel_o[VP_NUM_COUNTERS],
  output word_t         event_info_o[VP_NUM_COUNTERS],
  output word_t         budget_o[VP_NUM_COUNTERS],
  // Two bits of every Event Info word.
  output counter_mask_t info_enable_o,
  output counter_mask_t irq_enable_o
);
  localparam word_t Value = VP_APMU_COUNTER0 + VP_COUNTER_VALUE;
  localparam word_t EventSel = VP_APMU_COUNTER0 + VP_COUNTER_EVENT_SEL;
  localparam word_t EventInfo = VP_APMU_COUNTER0 + VP_COUNTER_EVENT_INFO;
  localparam word_t Budget = VP_APMU_COUNTER0 + VP_COUNTER_BUDGET;

  word_t status_q, boot_addr_q;

  // A page repeats every 16 bytes. All counters' registers are named after those of counter 0.
  function automatic word_t register_of(word_t addr);
    word_t page = addr & ~(VP_COUNTER_STRIDE - 1);
    return (page < VP_APMU_COUNTER0 ? page : VP_APMU_COUNTER0) | (addr & 32'hC);
  endfunction

  function automatic counter_index_t counter_of(word_t addr);
    return counter_index_t'((addr - VP_APMU_COUNTER0) / VP_COUNTER_STRIDE);
  endfunction

  function automatic word_t read(word_t addr);
    counter_index_t index = counter_of(addr);
    unique case (register_of(addr))
      VP_APMU_TIMER:        return timer_i[31:0];
      VP_APMU_TIMER + 4:    return timer_i[63:32];
      VP_APMU_PERIOD:       return period_o[31:0];
      VP_APMU_PERIOD + 4:   return period_o[63:32];
      VP_APMU_STATUS:       return status_q;
      VP_APMU_BOOT_ADDRESS: return boot_addr_q;
      Value:                return {pending_i[index], value_i[index]};
      EventSel:             return event_sel_o[index];
      EventInfo:            return event_info_o[index];
      Budget:               return budget_o[index];
      default:              return '0;
    endcase
  endfunction

  function automatic logic must_wait(logic write, word_t addr);
    return write && register_of(addr) == Value && counter_busy_i[counter_of(addr)];
  endfunction

  access_t access;
  word_t old_word, new_word;

  always_comb begin
    bus_served_o    = 1'b0;
    pe_served_o     = 1'b0;
    access          = '0;
    old_word        = '0;
    new_word        = '0;
    counter_write_o = '0;
    if (bus_req_i || pe_req_i) begin
      bus_served_o = bus_req_i && !must_wait(bus_access_i.write, bus_access_i.addr);
      pe_served_o  = pe_req_i && !must_wait(pe_access_i.write, pe_access_i.addr) && !bus_served_o;
      if (bus_served_o) access = bus_access_i;
      if (pe_served_o) access = pe_access_i;
      old_word = read(access.addr);
      new_word = merged(old_word, access.wdata, access.strobe);
      counter_write_o[counter_of(access.addr)] = access.write && register_of(access.addr) == Value;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      period_o      <= '0;
      status_q      <= VP_APMU_STATUS_HOLD;
      boot_addr_q   <= VP_ISPM_BASE;
      info_enable_o <= '0;
      irq_enable_o  <= '0;
      /* verilator unroll_disable */
      for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) begin
        event_sel_o[i]  <= '0;
        event_info_o[i] <= '0;
        budget_o[i]     <= '0;
      end
    end else if (access.write) begin
      automatic counter_index_t index = counter_of(access.addr);
      unique case (register_of(access.addr))
        VP_APMU_PERIOD:       period_o[31:0] <= new_word;
        VP_APMU_PERIOD + 4:   period_o[63:32] <= new_word;
        VP_APMU_STATUS:       status_q <= new_word;
        VP_APMU_BOOT_ADDRESS: boot_addr_q <= new_word;
        EventSel:             event_sel_o[index] <= new_word;
        Budget:               budget_o[index] <= new_word;
        EventInfo: begin
          event_info_o[index]  <= new_word;
          info_enable_o[index] <= new_word[VP_INFO_ENABLE_SHIFT];
          irq_enable_o[index]  <= new_word[VP_INFO_IRQ_ENABLE_SHIFT];
        end
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) rdata_o <= old_word;

  assign hold_o         = (status_q & VP_APMU_STATUS_HOLD) != '0;
  assign boot_addr_o    = boot_addr_q;
  assign counter_word_o = new_word;
endmodule
