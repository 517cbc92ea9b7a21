// Writes a dirty victim, or a write that bypasses, to memory and waits for the response. All else passes in order.
module vp_llc_evict_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  input  descriptor_t descriptor_i,
  input  tag_t        victim_i,
  output logic        take_o,
  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        take_i,
  // The ways
  output descriptor_t current_o,
  output logic        wants_way_o,
  input  logic        grant_i,
  output logic        holds_way_o,
  output logic        step_o,
  output logic [2:0]  word_o,
  input  word_t       way_data_i,    // Follows a step by one cycle.
  // The write buffer
  input  logic        beat_valid_i,
  input  write_beat_t beat_i,
  output logic        beat_take_o,
  // Memory
  output logic        aw_valid_o,
  input  logic        aw_ready_i,
  output address_t    aw_address_o,
  output beats_t      aw_len_o,
  output logic [2:0]  aw_size_o,
  output logic        w_valid_o,
  input  logic        w_ready_i,
  output write_beat_t w_beat_o,
  output logic        w_last_o,
  input  logic        b_valid_i,
  output logic        b_ready_o,
  input  logic        b_error_i
);
  typedef struct packed {
    tag_t        victim;
    descriptor_t descriptor;
  } job_t;

  job_t job, unused_addressed;
  descriptor_t finished;
  beats_t beats, sent_q;
  logic has_job, started_q, was_read_q, full, has_room, leaves;
  logic unused_queues, unused_done, unused_full;

  vp_llc_miss_queue #(.item_t(job_t)) i_front (
    .clk_i, .rst_ni,
    .valid_i, .item_i({victim_i, descriptor_i}), .take_o,
    .addressed_o(unused_addressed), .may_queue_i(1'b1), .queues_o(unused_queues),
    .valid_o(has_job), .item_o(job), .take_i(leaves)
  );

  assign current_o    = job.descriptor;
  assign beats        = current_o.bypass ? current_o.beats : beats_t'(LineBeats);
  assign wants_way_o  = has_job && current_o.evict && !started_q;
  assign beat_take_o  = step_o && current_o.bypass;
  assign aw_address_o = current_o.bypass ? current_o.address : {job.victim, current_o.address.set, 6'b0};
  assign aw_len_o     = beats - 1'b1;
  assign aw_size_o    = current_o.bypass ? current_o.size : 3'd3;
  assign w_last_o     = sent_q == aw_len_o;
  assign has_room     = !full || take_i;
  assign b_ready_o    = started_q && has_room;
  assign leaves       = has_job && has_room && (!current_o.evict || (started_q && b_valid_i));

  vp_llc_beat_counter i_beats (
    .clk_i, .rst_ni, .grant_i, .can_step_i(!current_o.bypass || beat_valid_i), .beats_i(beats),
    .holds_way_o, .step_o, .beat_o(word_o), .done_o(unused_done)
  );

  // It holds a whole line, so a slow memory does not keep the way busy.
  vp_llc_fifo #(.item_t(write_beat_t), .Depth(LineBeats)) i_line (
    .clk_i, .rst_ni,
    .push_i(was_read_q || beat_take_o), .item_i(was_read_q ? {way_data_i, 8'hFF} : beat_i), .full_o(unused_full),
    .valid_o(w_valid_o), .item_o(w_beat_o), .pop_i(w_valid_o && w_ready_i)
  );

  always_comb begin
    finished = current_o;
    if (current_o.bypass && current_o.evict) finished.error = b_error_i;
  end

  vp_llc_fifo #(.item_t(descriptor_t), .Depth(2)) i_finished (
    .clk_i, .rst_ni,
    .push_i(leaves), .item_i(finished), .full_o(full), .valid_o, .item_o(descriptor_o), .pop_i(take_i)
  );

  always_ff @(posedge clk_i) begin
    started_q  <= grant_i || (started_q && !leaves);
    aw_valid_o <= grant_i || (aw_valid_o && !aw_ready_i);
    was_read_q <= step_o && !current_o.bypass;
    if (w_valid_o && w_ready_i) sent_q <= w_last_o ? '0 : sent_q + 1'b1;
    if (!rst_ni) {started_q, aw_valid_o, was_read_q, sent_q} <= '0;
  end
endmodule
