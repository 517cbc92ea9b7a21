// Steps a unit through the beats of a descriptor, from the cycle in which it is granted its way.
module vp_llc_beat_counter
  import vp_llc_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       grant_i,
  input  logic       can_step_i,
  input  beats_t     beats_i,
  output logic       holds_way_o,  // Granted in an earlier cycle.
  output logic       step_o,
  output logic [2:0] beat_o,
  output logic       done_o        // The step is the last.
);
  assign step_o = (grant_i || holds_way_o) && can_step_i;
  assign done_o = step_o && beats_t'(beat_o) + 1'b1 == beats_i;

  always_ff @(posedge clk_i) begin
    holds_way_o <= (grant_i || holds_way_o) && !done_o;
    if (step_o) beat_o <= done_o ? '0 : beat_o + 1'b1;
    if (!rst_ni) {holds_way_o, beat_o} <= '0;
  end
endmodule
