`include "../vp_assert.svh"

// Queues the packets of one event type. A packet that finds it full is dropped, even in the cycle of a pop.
module vp_spu_fifo
  import vp_pkg::*;
  import vp_spu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          push_i,
  input  event_packet_t packet_i,
  output logic          accept_o,  // The push of this cycle finds room.
  output logic          valid_o,   // Follows a push by one cycle.
  output event_packet_t packet_o,
  input  logic          pop_i      // Only with valid_o.
);
  localparam int unsigned IndexWidth = $clog2(FifoDepth);

  event_packet_t slots_q[FifoDepth];
  // The extra bit tells full from empty.
  logic [IndexWidth:0] head_q, tail_q;

  assign accept_o = push_i && tail_q - head_q != (IndexWidth + 1)'(FifoDepth);
  assign valid_o  = head_q != tail_q;
  assign packet_o = slots_q[head_q[IndexWidth-1:0]];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
    end else begin
      if (accept_o) tail_q <= tail_q + 1'b1;
      if (pop_i) head_q <= head_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (accept_o) slots_q[tail_q[IndexWidth-1:0]] <= packet_i;
  end

  `VP_ASSERT(NoOverflow, tail_q - head_q <= (IndexWidth + 1)'(FifoDepth))
  `VP_ASSERT(NoUnderflow, !pop_i || valid_o)
  `VP_ASSERT_INIT(DepthIsAPowerOfTwo, FifoDepth >= 2 && FifoDepth == 2 ** IndexWidth)
endmodule
