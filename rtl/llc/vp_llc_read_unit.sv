// Reads a beat per cycle into a buffer that feeds R. A burst begins once its last descriptor has its way, so its
// beats never pause.
module vp_llc_read_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  descriptor_t descriptor_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic        done_o,
  output logic        retire_o,    // A burst is on R from the next cycle.
  output logic        idle_o,
  // The ways
  output logic        wants_way_o,
  input  logic        grant_i,
  output logic        holds_way_o,
  output logic        step_o,
  output logic [2:0]  word_o,
  input  word_t       way_data_i,  // Follows a step by one cycle.
  // R
  output logic        r_valid_o,
  input  logic        r_ready_i,
  output id_t         r_id_o,
  output word_t       r_data_o,
  output logic        r_error_o,
  output logic        r_last_o
);
  // A burst may start if no more than this then waits behind the one on R. Its second line is always let in.
  localparam logic [4:0] MaxWaitingBeats = 8;

  typedef struct packed {
    id_t    id;
    beats_t beats;
  } burst_t;

  burst_t burst, oldest;
  beats_t first_beats_q, left_q;
  logic [4:0] waiting_q;
  logic [2:0] beat;
  logic has_burst, was_read_q, error_q;
  logic unused_bursts_full, unused_beats_full, unused_beats_valid;

  assign wants_way_o = valid_i && !holds_way_o &&
                       (!descriptor_i.first || waiting_q + 5'(descriptor_i.beats) <= MaxWaitingBeats);
  assign word_o   = descriptor_i.address.word + beat;
  assign burst    = '{id: descriptor_i.id, beats: descriptor_i.beats + (descriptor_i.first ? '0 : first_beats_q)};
  assign r_valid_o = left_q != '0;
  assign r_last_o = left_q == beats_t'(1);
  assign retire_o = has_burst && (!r_valid_o || (r_last_o && r_ready_i));
  assign idle_o   = !valid_i && !has_burst && !r_valid_o;

  vp_llc_beat_counter i_beats (
    .clk_i, .rst_ni, .grant_i, .can_step_i(1'b1), .beats_i(descriptor_i.beats),
    .holds_way_o, .step_o, .beat_o(beat), .done_o
  );

  vp_llc_fifo #(.item_t(burst_t), .Depth(8)) i_bursts (
    .clk_i, .rst_ni,
    .push_i(grant_i && descriptor_i.last), .item_i(burst), .full_o(unused_bursts_full),
    .valid_o(has_burst), .item_o(oldest), .pop_i(retire_o)
  );

  vp_llc_fifo #(.item_t(logic [64:0]), .Depth(32)) i_buffer (
    .clk_i, .rst_ni,
    .push_i(was_read_q), .item_i({error_q, error_q ? '0 : way_data_i}), .full_o(unused_beats_full),
    .valid_o(unused_beats_valid), .item_o({r_error_o, r_data_o}), .pop_i(r_valid_o && r_ready_i)
  );

  always_ff @(posedge clk_i) begin
    was_read_q <= step_o;
    error_q    <= descriptor_i.error;
    waiting_q  <= waiting_q + (grant_i ? 5'(descriptor_i.beats) : '0) - (retire_o ? 5'(oldest.beats) : '0);
    if (grant_i) first_beats_q <= descriptor_i.beats;
    if (retire_o) {r_id_o, left_q} <= oldest;
    else if (r_valid_o && r_ready_i) left_q <= left_q - 1'b1;
    if (!rst_ni) {was_read_q, waiting_q, left_q} <= '0;
  end
endmodule
