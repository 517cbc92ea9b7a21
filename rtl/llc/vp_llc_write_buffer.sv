// Keeps W beats until their descriptor needs them. AW waits for room, so W never does.
module vp_llc_write_buffer
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        admit_o,    // The longest burst would fit, and W is about to be free for it.
  input  beats_t      reserve_i,  // The beats of the AW handshake, or 0.
  input  beats_t      release_i,  // The beats of a descriptor that ends, or 0.
  input  logic        w_valid_i,
  output logic        w_ready_o,
  input  write_beat_t w_beat_i,
  output logic        valid_o,
  output write_beat_t beat_o,
  input  logic        take_i
);
  localparam int unsigned Depth = 32;

  logic [5:0] reserved_q;
  beats_t expected_q;
  logic unused_full;

  assign admit_o   = reserved_q <= 6'(Depth - MaxBurstBeats) && expected_q <= beats_t'(1);
  assign w_ready_o = expected_q != '0;

  vp_llc_fifo #(.item_t(write_beat_t), .Depth(Depth)) i_beats (
    .clk_i, .rst_ni,
    .push_i(w_valid_i && w_ready_o), .item_i(w_beat_i), .full_o(unused_full), .valid_o, .item_o(beat_o), .pop_i(take_i)
  );

  always_ff @(posedge clk_i) begin
    reserved_q <= reserved_q + 6'(reserve_i) - 6'(release_i);
    expected_q <= expected_q + reserve_i - beats_t'(w_valid_i && w_ready_o);
    if (!rst_ni) {reserved_q, expected_q} <= '0;
  end
endmodule
