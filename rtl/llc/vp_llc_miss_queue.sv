// The front of the evict or the refill unit: an address stage that accepts every second cycle at best, a queue of
// four, and the register of the data stage.
module vp_llc_miss_queue #(
  parameter type item_t = logic
) (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  logic  valid_i,
  input  item_t item_i,
  output logic  take_o,
  output item_t addressed_o,  // In the address stage.
  input  logic  may_queue_i,
  output logic  queues_o,     // It leaves that stage.
  output logic  valid_o,      // In the data stage.
  output item_t item_o,
  input  logic  take_i
);
  logic addressed_q, took_q, full, waiting, advance;
  item_t oldest;

  assign advance  = waiting && (!valid_o || take_i);
  assign queues_o = addressed_q && may_queue_i && (!full || advance);
  assign take_o   = valid_i && !took_q && (!addressed_q || queues_o);

  vp_llc_fifo #(.item_t(item_t), .Depth(4)) i_queue (
    .clk_i, .rst_ni,
    .push_i(queues_o), .item_i(addressed_o), .full_o(full), .valid_o(waiting), .item_o(oldest), .pop_i(advance)
  );

  always_ff @(posedge clk_i) begin
    took_q      <= take_o;
    addressed_q <= take_o || (addressed_q && !queues_o);
    valid_o     <= advance || (valid_o && !take_i);
    if (take_o) addressed_o <= item_i;
    if (advance) item_o <= oldest;
    if (!rst_ni) {took_q, addressed_q, valid_o} <= '0;
  end
endmodule
