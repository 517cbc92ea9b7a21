// Matches the packets of all ports against each counter's Event Sel. A packet in cycle t becomes a plain event in
// t + 1, or an info event in t + 2.
module vp_apmu_selector
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  event_packet_t packets_i[VP_NUM_PORTS],  // Element 0 is port 1.

  input  word_t         event_sel_i[VP_NUM_COUNTERS],
  input  word_t         event_info_i[VP_NUM_COUNTERS],
  input  counter_mask_t info_enable_i,

  output counter_mask_t plain_event_o,
  output logic [3:0]    ports_matched_o[VP_NUM_COUNTERS],  // Valid with plain_event_o.
  output counter_mask_t info_event_o,                      // Never together with plain_event_o.
  output info_t         operand_o[VP_NUM_COUNTERS],        // Valid with info_event_o.
  output logic          idle_o
);
  counter_mask_t matched_q, sliced_q;
  info_t info_q[VP_NUM_COUNTERS];

  function automatic logic any_packet();
    logic [3:0] ids = '0;
    for (int unsigned p = 0; p < VP_NUM_PORTS; p++) ids |= packets_i[p].id;
    return ids != '0;
  endfunction

  // The guards and the rolled loops change nothing in hardware; they let a simulator skip the work.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      matched_q <= '0;
    end else if (any_packet()) begin
      automatic counter_mask_t matched = '0;
      automatic logic [3:0] ports[VP_NUM_COUNTERS] = '{default: '0};
      /* verilator unroll_disable */
      for (int unsigned p = 0; p < VP_NUM_PORTS; p++) begin
        if (packets_i[p].id != '0) begin
          /* verilator unroll_disable */
          for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) begin
            if (selects(event_sel_i[i], 4'(p + 1), packets_i[p].source, packets_i[p].id)) begin
              matched[i] = 1'b1;
              ports[i]   = ports[i] + 1'b1;
              ports_matched_o[i] <= ports[i];
              info_q[i]          <= packets_i[p].info;  // The highest port is the last to write.
            end
          end
        end
      end
      matched_q <= matched;
    end else begin
      matched_q <= '0;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) sliced_q <= '0;
    else sliced_q <= matched_q & info_enable_i;
  end

  always_ff @(posedge clk_i) begin
    if ((matched_q & info_enable_i) != '0) begin
      /* verilator unroll_disable */
      for (int unsigned i = 0; i < VP_NUM_COUNTERS; i++) begin
        if (matched_q[i]) operand_o[i] <= slice(event_info_i[i], info_q[i]);
      end
    end
  end

  assign plain_event_o = matched_q & ~info_enable_i;
  assign info_event_o  = sliced_q & info_enable_i;
  assign idle_o        = (matched_q | sliced_q) == '0;
endmodule
