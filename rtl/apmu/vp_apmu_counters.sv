`include "../vp_assert.svh"

// The counters with their pending bits and interrupt lines. The writers are listed in order of priority.
module vp_apmu_counters
  import vp_pkg::*;
  import vp_apmu_pkg::*;
  import vp_apmu_errata_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          errata_i,

  // cnt.wr
  input  counter_mask_t pe_write_i,
  input  value_t        pe_value_i,

  input  logic          reload_i,
  input  word_t         budget_i[VP_NUM_COUNTERS],

  input  counter_mask_t plain_event_i,
  input  logic [3:0]    ports_matched_i[VP_NUM_COUNTERS],
  input  counter_mask_t info_event_i,
  input  info_t         operand_i[VP_NUM_COUNTERS],
  input  word_t         event_info_i[VP_NUM_COUNTERS],

  // A bus write must wait for a cycle in which its counter is not busy.
  output counter_mask_t busy_o,
  input  counter_mask_t bus_write_i,
  input  word_t         bus_word_i,

  input  counter_mask_t clear_pending_i,  // Wins over whatever would set the bit in this cycle.
  input  counter_mask_t irq_enable_i,

  output value_t        value_o[VP_NUM_COUNTERS],
  output counter_mask_t pending_o,
  output counter_mask_t overflow_o,       // The top bit of each value.
  output counter_mask_t irq_o,            // Follows overflow and enable by one cycle.
  output logic          idle_o
);
  localparam int unsigned OverflowBit = $clog2(VP_COUNTER_OVERFLOW);
  localparam int unsigned PendingBit = $clog2(VP_COUNTER_PENDING);

  counter_mask_t written, irq_d;

  assign busy_o  = pe_write_i | {VP_NUM_COUNTERS{reload_i}} | plain_event_i | info_event_i | clear_pending_i;
  assign written = busy_o | bus_write_i;
  assign irq_d   = (overflow_o & irq_enable_i) | stuck_lines(errata_i, irq_o, irq_enable_i);
  assign idle_o  = irq_o == irq_d;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      /* verilator unroll_disable */
      for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) value_o[i] <= '0;
      pending_o  <= '0;
      overflow_o <= '0;
    end else if (written != '0) begin
      /* verilator unroll_disable */
      for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) begin
        if (written[i]) begin
          automatic value_t value = value_o[i];
          automatic logic pending = pending_o[i];
          if (pe_write_i[i]) begin
            value = pe_value_i;
          end else if (reload_i) begin
            value   = value_t'(budget_i[i]);
            pending = 1'b1;
          end else if (plain_event_i[i]) begin
            value   = value + value_t'(ports_matched_i[i]);
            pending = 1'b1;
          end else if (info_event_i[i]) begin
            automatic word_t event_info = obeyed(errata_i, event_info_i[i]);
            if (condition_holds(event_info, value, operand_i[i])) begin
              value   = updated(event_info, value, operand_i[i]);
              pending = 1'b1;
            end
          end else if (bus_write_i[i]) begin
            value   = value_t'(bus_word_i);
            pending = bus_word_i[PendingBit];
          end
          value_o[i]    <= value;
          overflow_o[i] <= value[OverflowBit];
          pending_o[i]  <= pending && !clear_pending_i[i];
        end
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) irq_o <= '0;
    else irq_o <= irq_d;
  end

  function automatic counter_mask_t top_bits();
    for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) top_bits[i] = value_o[i][OverflowBit];
  endfunction

  `VP_ASSERT(OverflowIsTheTopBit, overflow_o == top_bits())
  `VP_ASSERT(BusWaitsForABusyCounter, (bus_write_i & busy_o) == '0)
  `VP_ASSERT(BusWritesOneCounter, $onehot0(bus_write_i))
  `VP_ASSERT(PeWritesOneCounter, $onehot0(pe_write_i))
  `VP_ASSERT(OneKindOfEvent, (plain_event_i & info_event_i) == '0)
endmodule
