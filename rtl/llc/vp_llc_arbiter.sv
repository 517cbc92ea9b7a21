// Lets the two splitters take turns, with the flush unit behind both, and queues two descriptors. One that finds the
// queue empty is offered at once.
module vp_llc_arbiter
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        read_valid_i,
  input  descriptor_t read_i,
  output logic        read_take_o,
  input  logic        write_valid_i,
  input  descriptor_t write_i,
  output logic        write_take_o,
  input  logic        flush_valid_i,
  input  descriptor_t flush_i,
  output logic        flush_take_o,
  output logic        holds_o,
  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        ready_i
);
  logic full, granted, read_won_q;
  descriptor_t winner, oldest;

  assign read_take_o  = !full && read_valid_i && !(write_valid_i && read_won_q);
  assign write_take_o = !full && write_valid_i && !read_take_o;
  assign flush_take_o = !full && flush_valid_i && !read_valid_i && !write_valid_i;
  assign granted      = read_take_o || write_take_o || flush_take_o;
  assign winner       = read_take_o ? read_i : write_take_o ? write_i : flush_i;
  assign valid_o      = holds_o || granted;
  assign descriptor_o = holds_o ? oldest : winner;

  vp_llc_fifo #(.item_t(descriptor_t), .Depth(2)) i_queue (
    .clk_i, .rst_ni,
    .push_i(granted && (holds_o || !ready_i)), .item_i(winner), .full_o(full),
    .valid_o(holds_o), .item_o(oldest), .pop_i(holds_o && ready_i)
  );

  always_ff @(posedge clk_i) begin
    if (read_take_o || write_take_o) read_won_q <= read_take_o;
    if (!rst_ni) read_won_q <= 1'b0;
  end
endmodule
