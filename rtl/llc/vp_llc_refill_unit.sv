// Reads a missing line, or the beats of a read that bypasses, and stores them all before the descriptor goes on.
// Reads overlap, and memory must answer them in order.
module vp_llc_refill_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  input  descriptor_t descriptor_i,
  output logic        take_o,
  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        take_i,
  // The ways
  output descriptor_t current_o,
  output logic        wants_way_o,
  input  logic        grant_i,
  output logic        holds_way_o,
  output logic        step_o,        // Also RREADY.
  output logic [2:0]  word_o,
  // Memory
  output logic        ar_valid_o,
  input  logic        ar_ready_i,
  output id_t         ar_id_o,
  output address_t    ar_address_o,
  output beats_t      ar_len_o,
  output logic [2:0]  ar_size_o,
  input  logic        r_valid_i,
  input  logic        r_error_i
);
  /* verilator lint_off UNUSEDSIGNAL */
  descriptor_t addressed;  // Only part of it makes the request.
  /* verilator lint_on UNUSEDSIGNAL */
  logic queues, has_job, done, stored_q, error_q;
  logic [2:0] beat;

  vp_llc_miss_queue #(.item_t(descriptor_t)) i_front (
    .clk_i, .rst_ni,
    .valid_i, .item_i(descriptor_i), .take_o,
    .addressed_o(addressed), .may_queue_i(!addressed.refill || !ar_valid_o || ar_ready_i), .queues_o(queues),
    .valid_o(has_job), .item_o(current_o), .take_i
  );

  vp_llc_beat_counter i_beats (
    .clk_i, .rst_ni, .grant_i, .can_step_i(r_valid_i),
    .beats_i(current_o.bypass ? current_o.beats : beats_t'(LineBeats)),
    .holds_way_o, .step_o, .beat_o(beat), .done_o(done)
  );

  assign wants_way_o = has_job && current_o.refill && !holds_way_o && !stored_q && r_valid_i;
  assign word_o      = current_o.bypass ? current_o.address.word + beat : beat;
  assign valid_o     = has_job && (!current_o.refill || done || stored_q);

  always_comb begin
    descriptor_o = current_o;
    if (error_q || (step_o && r_error_i)) descriptor_o.error = 1'b1;
  end

  always_ff @(posedge clk_i) begin
    stored_q <= (stored_q || done) && !take_i;
    error_q  <= (error_q || (step_o && r_error_i)) && !take_i;
    if (ar_ready_i) ar_valid_o <= 1'b0;
    if (queues && addressed.refill) begin
      ar_valid_o   <= 1'b1;
      ar_id_o      <= addressed.id;
      ar_address_o <= addressed.bypass ? addressed.address : {addressed.address[31:6], 6'b0};
      ar_len_o     <= (addressed.bypass ? addressed.beats : beats_t'(LineBeats)) - 1'b1;
      ar_size_o    <= addressed.bypass ? addressed.size : 3'd3;
    end
    if (!rst_ni) {stored_q, error_q, ar_valid_o} <= '0;
  end
endmodule
