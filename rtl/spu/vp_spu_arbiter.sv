// Round robin that starts after the last winner. An idle cycle counts as a win of request 0.
module vp_spu_arbiter
  import vp_spu_pkg::*;
(
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic [NumEvents-1:0]         request_i,
  output logic [$clog2(NumEvents)-1:0] winner_o   // 0 if there is no request.
);
  typedef logic [$clog2(NumEvents)-1:0] index_t;

  index_t last_q;

  always_comb begin
    winner_o = '0;
    for (int unsigned distance = NumEvents; distance > 0; distance--) begin
      if (request_i[last_q+index_t'(distance)]) winner_o = last_q + index_t'(distance);
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) last_q <= '0;
    else last_q <= winner_o;
  end
endmodule
