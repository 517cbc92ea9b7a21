`include "../vp_assert.svh"

// A queue. An item can leave from the cycle after its push.
module vp_llc_fifo #(
  parameter type         item_t = logic,
  parameter int unsigned Depth  = 2       // A power of two.
) (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  logic  push_i,  // While full, only together with pop_i.
  input  item_t item_i,
  output logic  full_o,
  output logic  valid_o,
  output item_t item_o,
  input  logic  pop_i    // Only with valid_o.
);
  localparam int unsigned IndexWidth = $clog2(Depth);

  item_t slots_q[Depth];
  // The extra bit tells full from empty.
  logic [IndexWidth:0] head_q, tail_q;

  assign full_o  = (head_q ^ tail_q) == (IndexWidth + 1)'(Depth);
  assign valid_o = head_q != tail_q;
  assign item_o  = slots_q[head_q[IndexWidth-1:0]];

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      slots_q[tail_q[IndexWidth-1:0]] <= item_i;
      tail_q <= tail_q + 1'b1;
    end
    if (pop_i) head_q <= head_q + 1'b1;
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
    end
  end

  `VP_ASSERT(NoOverflow, !(push_i && full_o) || pop_i)
  `VP_ASSERT(NoUnderflow, !pop_i || valid_o)
  `VP_ASSERT_INIT(DepthIsAPowerOfTwo, Depth >= 2 && Depth == 2 ** IndexWidth)
endmodule
