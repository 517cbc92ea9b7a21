// Makes a descriptor for each line of the ways to flush. The scratchpad ways change only once the last is done, so
// that no request finds a way half emptied.
module vp_llc_flush_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        request_i,          // Toggles to start a flush. The next two hold still until it ends.
  input  ways_t       ways_i,
  input  ways_t       scratchpad_ways_i,
  input  logic        drained_i,          // No descriptor is anywhere but in the read unit.
  output logic        busy_o,
  output ways_t       walked_o,
  output ways_t       scratchpad_ways_o,  // Those in effect.
  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        take_i
);
  logic acknowledge_q;
  set_t set_q;
  ways_t left;

  assign busy_o  = request_i != acknowledge_q;
  assign left    = ways_i & ~walked_o;
  assign valid_o = busy_o && left != '0;

  always_comb begin
    descriptor_o = '{write: 1'b1, flush: 1'b1, default: '0};
    if (valid_o) begin
      descriptor_o.address.set = set_q;
      for (int way = NumWays - 1; way >= 0; way--) begin
        if (left[way]) descriptor_o.way = way_t'(way);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      set_q <= set_q + 1'b1;
      if (&set_q) walked_o[descriptor_o.way[3:0]] <= 1'b1;
    end
    if (busy_o && !valid_o && drained_i) begin
      acknowledge_q     <= request_i;
      walked_o          <= '0;
      scratchpad_ways_o <= scratchpad_ways_i;
    end
    if (!rst_ni) begin
      acknowledge_q     <= 1'b0;
      set_q             <= '0;
      walked_o          <= '0;
      scratchpad_ways_o <= '0;
    end
  end
endmodule
