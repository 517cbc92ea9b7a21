// Stores a beat per cycle. B follows a burst's last beat by one cycle.
module vp_llc_write_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  descriptor_t descriptor_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic        done_o,
  output logic        retire_o,  // A response is on B from the next cycle.
  output logic        idle_o,
  // The ways
  output logic        wants_way_o,
  input  logic        grant_i,
  output logic        holds_way_o,
  output logic        step_o,    // Takes a beat from the write buffer.
  output logic [2:0]  word_o,
  input  logic        beat_valid_i,
  // B
  output logic        b_valid_o,
  input  logic        b_ready_i,
  output id_t         b_id_o,
  output logic        b_error_o
);
  typedef struct packed {
    id_t  id;
    logic error;
  } response_t;

  response_t response, oldest;
  logic [2:0] beat;
  logic has_data, step, answers, full, waiting, error_q;

  // The evict unit has dealt with the others, which only end here.
  assign has_data    = !descriptor_i.flush && !descriptor_i.bypass;
  assign wants_way_o = valid_i && !holds_way_o && !full;
  assign step_o      = step && has_data;
  assign word_o      = descriptor_i.address.word + beat;
  assign answers     = done_o && descriptor_i.last;
  assign response    = '{id: descriptor_i.id, error: descriptor_i.error || (!descriptor_i.first && error_q)};
  assign retire_o    = (waiting || answers) && (!b_valid_o || b_ready_i);
  assign idle_o      = !valid_i && !b_valid_o;

  vp_llc_beat_counter i_beats (
    .clk_i, .rst_ni, .grant_i, .can_step_i(!has_data || beat_valid_i),
    .beats_i(has_data ? descriptor_i.beats : beats_t'(1)),
    .holds_way_o, .step_o(step), .beat_o(beat), .done_o
  );

  vp_llc_fifo #(.item_t(response_t), .Depth(8)) i_responses (
    .clk_i, .rst_ni,
    .push_i(answers && (waiting || !retire_o)), .item_i(response), .full_o(full),
    .valid_o(waiting), .item_o(oldest), .pop_i(waiting && retire_o)
  );

  always_ff @(posedge clk_i) begin
    if (done_o) error_q <= descriptor_i.error;
    b_valid_o <= retire_o || (b_valid_o && !b_ready_i);
    if (retire_o) {b_id_o, b_error_o} <= waiting ? oldest : response;
    if (!rst_ni) b_valid_o <= 1'b0;
  end
endmodule
