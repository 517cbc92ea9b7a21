`include "../vp_assert.svh"

// Counts the descriptors on the miss path, which is too short to overflow a counter.
module vp_llc_miss_counters (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       enter_i,
  input  logic [3:0] enter_id_i,
  input  logic       enter_write_i,
  input  logic       leave_i,
  input  logic [3:0] leave_id_i,
  input  logic       leave_write_i,
  output logic       same_id_o,      // One has enter_id_i.
  output logic       any_write_o,
  output logic       any_o
);
  logic [15:0][3:0] by_id_q;
  logic [3:0] writes_q, all_q;

  assign same_id_o   = by_id_q[enter_id_i] != '0;
  assign any_write_o = writes_q != '0;
  assign any_o       = all_q != '0;

  always_ff @(posedge clk_i) begin
    if (enter_i || leave_i) begin
      automatic logic [15:0][3:0] by_id = by_id_q;
      by_id[enter_id_i] += 4'(enter_i);
      by_id[leave_id_i] -= 4'(leave_i);
      by_id_q  <= by_id;
      writes_q <= writes_q + 4'(enter_i && enter_write_i) - 4'(leave_i && leave_write_i);
      all_q    <= all_q + 4'(enter_i) - 4'(leave_i);
    end
    if (!rst_ni) {by_id_q, writes_q, all_q} <= '0;
  end

  `VP_ASSERT(NoOverflow, !enter_i || all_q != '1)
  `VP_ASSERT(NoUnderflow, !leave_i || by_id_q[leave_id_i] != '0)
endmodule
