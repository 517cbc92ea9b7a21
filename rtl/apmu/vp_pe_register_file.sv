// The PE's integer registers as one array, which simulates much faster than upstream's 31 separate ones.
module vp_pe_register_file
  import vp_apmu_pkg::*;
(
  input  logic       clk_i,
  input  logic [4:0] raddr_a_i,
  output word_t      rdata_a_o,
  input  logic [4:0] raddr_b_i,
  output word_t      rdata_b_o,
  input  logic       we_i,
  input  logic [4:0] waddr_i,
  input  word_t      wdata_i
);
  word_t registers_q[32];

  initial begin
    for (int unsigned i = 0; i < 32; i++) registers_q[i] = '0;
  end

  always_ff @(posedge clk_i) begin
    if (we_i && waddr_i != '0) registers_q[waddr_i] <= wdata_i;
  end

  assign rdata_a_o = registers_q[raddr_a_i];
  assign rdata_b_o = registers_q[raddr_b_i];
endmodule
