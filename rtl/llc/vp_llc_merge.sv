// Loads the read or the write unit from the hit path and the miss path, which take turns.
module vp_llc_merge
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        hit_valid_i,
  input  descriptor_t hit_i,
  output logic        hit_take_o,
  input  logic        miss_valid_i,
  input  descriptor_t miss_i,
  output logic        miss_take_o,
  output logic        valid_o,
  output descriptor_t descriptor_o,  // Stays after it is done, until the next one.
  input  logic        done_i
);
  logic free, hit_won_q;

  assign free        = !valid_o || done_i;
  assign hit_take_o  = free && hit_valid_i && !(miss_valid_i && hit_won_q);
  assign miss_take_o = free && miss_valid_i && !hit_take_o;

  always_ff @(posedge clk_i) begin
    if (done_i) valid_o <= 1'b0;
    if (hit_take_o || miss_take_o) begin
      valid_o      <= 1'b1;
      descriptor_o <= hit_take_o ? hit_i : miss_i;
      hit_won_q    <= hit_take_o;
    end
    if (!rst_ni) begin
      {valid_o, hit_won_q} <= '0;
      descriptor_o <= '{last: 1'b1, default: '0};
    end
  end
endmodule
