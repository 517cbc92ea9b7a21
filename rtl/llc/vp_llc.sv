`include "../vp_assert.svh"

// The last-level cache: 1 MiB in 16 ways, write-back. Work moves through it as descriptors, one per line:
//
//   AR splitter -+                         +-- hit path ------------------+         +- read unit  -> R
//   AW splitter -+- arbiter - hit/miss unit                               +- merge -+
//   flush unit  -+                         +-- evict unit -- refill unit -+         +- write unit -> B
//
// Both ports are AXI4 with INCR bursts of at most 9 beats; only a single beat may be narrow. Memory must answer reads
// in order. Reset is synchronous, and the self-test follows it.
module vp_llc
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        reg_clk_i,  // clk_i, which may be gated in cycles without reset or a register write.
  input  logic        rst_ni,
  output logic        idle_o,     // No state changes until a request comes.

  input  logic        reg_valid_i,
  output logic        reg_ready_o,
  input  logic        reg_write_i,
  input  logic [31:0] reg_addr_i,
  input  logic [31:0] reg_data_i,
  input  logic [3:0]  reg_strb_i,
  output logic [31:0] reg_data_o,

  input  logic        ar_valid_i,
  output logic        ar_ready_o,
  input  id_t         ar_id_i,
  input  logic [31:0] ar_addr_i,
  input  logic [7:0]  ar_len_i,
  input  logic [2:0]  ar_size_i,
  output logic        r_valid_o,
  input  logic        r_ready_i,
  output id_t         r_id_o,
  output word_t       r_data_o,
  output logic [1:0]  r_resp_o,
  output logic        r_last_o,
  input  logic        aw_valid_i,
  output logic        aw_ready_o,
  input  id_t         aw_id_i,
  input  logic [31:0] aw_addr_i,
  input  logic [7:0]  aw_len_i,
  input  logic [2:0]  aw_size_i,
  input  logic        w_valid_i,
  output logic        w_ready_o,
  input  word_t       w_data_i,
  input  logic [7:0]  w_strb_i,
  input  logic        w_last_i,
  output logic        b_valid_o,
  input  logic        b_ready_i,
  output id_t         b_id_o,
  output logic [1:0]  b_resp_o,

  output logic        mem_ar_valid_o,
  input  logic        mem_ar_ready_i,
  output id_t         mem_ar_id_o,
  output logic [31:0] mem_ar_addr_o,
  output logic [7:0]  mem_ar_len_o,
  output logic [2:0]  mem_ar_size_o,
  input  logic        mem_r_valid_i,
  output logic        mem_r_ready_o,
  input  id_t         mem_r_id_i,
  input  word_t       mem_r_data_i,
  input  logic [1:0]  mem_r_resp_i,
  input  logic        mem_r_last_i,
  output logic        mem_aw_valid_o,
  input  logic        mem_aw_ready_i,
  output id_t         mem_aw_id_o,
  output logic [31:0] mem_aw_addr_o,
  output logic [7:0]  mem_aw_len_o,
  output logic [2:0]  mem_aw_size_o,
  output logic        mem_w_valid_o,
  input  logic        mem_w_ready_i,
  output word_t       mem_w_data_o,
  output logic [7:0]  mem_w_strb_o,
  output logic        mem_w_last_o,
  input  logic        mem_b_valid_i,
  output logic        mem_b_ready_o,
  input  id_t         mem_b_id_i,
  input  logic [1:0]  mem_b_resp_i,

  // What the units begin in this cycle, for a simulator that needs a burst's data ahead of its beats.
  output logic [NumUnits-1:0] trace_start_o,
  output line_t       trace_line_o[NumUnits],
  output logic [2:0]  trace_read_word_o,
  output beats_t      trace_read_beats_o,
  output logic        trace_read_error_o,
  output logic        trace_flush_o,       // The write unit's descriptor is a flush.
  output logic        trace_write_ends_o   // The write unit finishes a burst.
);
  // Bursts are short and in order, so beats are counted.
  logic unused_inputs;
  assign unused_inputs = ^{ar_len_i[7:4], aw_len_i[7:4], w_last_i, mem_r_id_i, mem_r_last_i, mem_b_id_i,
                           mem_r_resp_i[0], mem_b_resp_i[0]};

  // Registers and flush
  windows_t windows;
  ways_t forbidden_ways, flush_ways, walked_ways, next_scratchpad_ways, scratchpad_ways, failures;
  logic [5:0] source;
  logic flush_request, flushing, drained, flush_valid, flush_take;
  descriptor_t flush;

  vp_llc_registers i_registers (
    .clk_i(reg_clk_i), .rst_ni,
    .valid_i(reg_valid_i), .ready_o(reg_ready_o), .write_i(reg_write_i), .address_i(reg_addr_i),
    .data_i(reg_data_i), .strobe_i(reg_strb_i), .data_o(reg_data_o),
    .windows_o(windows), .source_i(source), .forbidden_ways_o(forbidden_ways),
    .flush_request_o(flush_request), .flush_ways_o(flush_ways), .scratchpad_ways_o(next_scratchpad_ways),
    .flushing_i(flushing), .flushed_ways_i(scratchpad_ways | walked_ways), .failures_i(failures)
  );

  vp_llc_flush_unit i_flush_unit (
    .clk_i, .rst_ni,
    .request_i(flush_request), .ways_i(flush_ways), .scratchpad_ways_i(next_scratchpad_ways), .drained_i(drained),
    .busy_o(flushing), .walked_o(walked_ways), .scratchpad_ways_o(scratchpad_ways),
    .valid_o(flush_valid), .descriptor_o(flush), .take_i(flush_take)
  );

  // Splitters and arbiter
  descriptor_t ar, aw, arbitrated;
  logic tested, w_admit, read_retire, write_retire, ar_holds, aw_holds, ar_offers, aw_offers, ar_take, aw_take;
  logic arbiter_holds, arbitrated_valid, lookup_ready;

  vp_llc_splitter #(.Write(1'b0)) i_ar_splitter (
    .clk_i, .rst_ni, .admit_i(tested && !flushing), .retire_i(read_retire),
    .valid_i(ar_valid_i), .ready_o(ar_ready_o), .id_i(ar_id_i), .address_i(ar_addr_i), .len_i(ar_len_i[3:0]),
    .size_i(ar_size_i), .holds_o(ar_holds), .valid_o(ar_offers), .descriptor_o(ar), .take_i(ar_take)
  );

  vp_llc_splitter #(.Write(1'b1)) i_aw_splitter (
    .clk_i, .rst_ni, .admit_i(tested && !flushing && w_admit), .retire_i(write_retire),
    .valid_i(aw_valid_i), .ready_o(aw_ready_o), .id_i(aw_id_i), .address_i(aw_addr_i), .len_i(aw_len_i[3:0]),
    .size_i(aw_size_i), .holds_o(aw_holds), .valid_o(aw_offers), .descriptor_o(aw), .take_i(aw_take)
  );

  vp_llc_arbiter i_arbiter (
    .clk_i, .rst_ni,
    .read_valid_i(ar_offers), .read_i(ar), .read_take_o(ar_take),
    .write_valid_i(aw_offers), .write_i(aw), .write_take_o(aw_take),
    .flush_valid_i(tested && flush_valid), .flush_i(flush), .flush_take_o(flush_take),
    .holds_o(arbiter_holds), .valid_o(arbitrated_valid), .descriptor_o(arbitrated), .ready_i(lookup_ready)
  );

  // Hit/miss unit
  descriptor_t placed, evicted, refilled, reading, writing, evicting, refilling;
  tag_t victim;
  line_t unlock_line[2];
  logic lookup_holds, placed_valid, follows_miss_path, hit_valid, miss_enters, evicted_valid, evicted_take;
  logic refilled_valid, same_id_misses, write_misses, any_misses;
  logic read_valid, read_done, read_hit_take, read_miss_take, write_valid, write_done, write_hit_take, write_miss_take;

  assign unlock_line = '{trace_line_o[ReadUnit], trace_line_o[WriteUnit]};

  vp_llc_hit_miss_unit i_hit_miss_unit (
    .clk_i, .rst_ni, .tested_o(tested), .failures_o(failures),
    .windows_i(windows), .scratchpad_ways_i(scratchpad_ways), .source_o(source), .forbidden_ways_i(forbidden_ways),
    .writes_done_i(!write_misses && !write_valid), .unlock_i({write_done, read_done}), .unlock_line_i(unlock_line),
    .valid_i(arbitrated_valid), .descriptor_i(arbitrated), .ready_o(lookup_ready), .holds_o(lookup_holds),
    .valid_o(placed_valid), .descriptor_o(placed), .victim_o(victim),
    .take_i(miss_enters || read_hit_take || write_hit_take)
  );

  vp_llc_miss_counters i_miss_counters (
    .clk_i, .rst_ni,
    .enter_i(miss_enters), .enter_id_i(placed.id[3:0]), .enter_write_i(placed.write),
    .leave_i(read_miss_take || write_miss_take), .leave_id_i(refilled.id[3:0]), .leave_write_i(refilled.write),
    .same_id_o(same_id_misses), .any_write_o(write_misses), .any_o(any_misses)
  );

  // A hit must not overtake a miss with its ID, nor a write any other write, whose data comes first on W. The two
  // halves of a read stay together by both taking the miss path.
  assign follows_miss_path = placed.refill || placed.evict || same_id_misses ||
                             (placed.write ? write_misses : !(placed.first && placed.last));
  assign hit_valid = placed_valid && !follows_miss_path;

  // Miss path
  logic read_wants, read_holds, read_step, write_wants, write_holds, write_step;
  logic evict_wants, evict_holds, evict_step, refill_wants, refill_holds;
  logic [2:0] read_word, write_word, evict_word, refill_word;
  logic [NumUnits-1:0] grant;
  logic beat_valid, evict_beat_take;
  write_beat_t beat;
  word_t read_data, evict_data;
  beats_t mem_ar_len, mem_aw_len;

  vp_llc_evict_unit i_evict_unit (
    .clk_i, .rst_ni,
    .valid_i(placed_valid && follows_miss_path), .descriptor_i(placed), .victim_i(victim), .take_o(miss_enters),
    .valid_o(evicted_valid), .descriptor_o(evicted), .take_i(evicted_take),
    .current_o(evicting), .wants_way_o(evict_wants), .grant_i(grant[EvictUnit]), .holds_way_o(evict_holds),
    .step_o(evict_step), .word_o(evict_word), .way_data_i(evict_data),
    .beat_valid_i(beat_valid), .beat_i(beat), .beat_take_o(evict_beat_take),
    .aw_valid_o(mem_aw_valid_o), .aw_ready_i(mem_aw_ready_i), .aw_address_o(mem_aw_addr_o), .aw_len_o(mem_aw_len),
    .aw_size_o(mem_aw_size_o), .w_valid_o(mem_w_valid_o), .w_ready_i(mem_w_ready_i),
    .w_beat_o({mem_w_data_o, mem_w_strb_o}), .w_last_o(mem_w_last_o),
    .b_valid_i(mem_b_valid_i), .b_ready_o(mem_b_ready_o), .b_error_i(mem_b_resp_i[1])
  );

  vp_llc_refill_unit i_refill_unit (
    .clk_i, .rst_ni,
    .valid_i(evicted_valid), .descriptor_i(evicted), .take_o(evicted_take),
    .valid_o(refilled_valid), .descriptor_o(refilled), .take_i(read_miss_take || write_miss_take),
    .current_o(refilling), .wants_way_o(refill_wants), .grant_i(grant[RefillUnit]), .holds_way_o(refill_holds),
    .step_o(mem_r_ready_o), .word_o(refill_word),
    .ar_valid_o(mem_ar_valid_o), .ar_ready_i(mem_ar_ready_i), .ar_id_o(mem_ar_id_o), .ar_address_o(mem_ar_addr_o),
    .ar_len_o(mem_ar_len), .ar_size_o(mem_ar_size_o), .r_valid_i(mem_r_valid_i), .r_error_i(mem_r_resp_i[1])
  );

  assign mem_ar_len_o = 8'(mem_ar_len);
  assign mem_aw_len_o = 8'(mem_aw_len);
  assign mem_aw_id_o  = evicting.id;

  // Read and write units
  logic r_error, b_error, read_idle, write_idle;

  // No hit comes between the halves of a read.
  vp_llc_merge i_read_merge (
    .clk_i, .rst_ni,
    .hit_valid_i(hit_valid && !placed.write && reading.last), .hit_i(placed), .hit_take_o(read_hit_take),
    .miss_valid_i(refilled_valid && !refilled.write), .miss_i(refilled), .miss_take_o(read_miss_take),
    .valid_o(read_valid), .descriptor_o(reading), .done_i(read_done)
  );

  vp_llc_merge i_write_merge (
    .clk_i, .rst_ni,
    .hit_valid_i(hit_valid && placed.write), .hit_i(placed), .hit_take_o(write_hit_take),
    .miss_valid_i(refilled_valid && refilled.write), .miss_i(refilled), .miss_take_o(write_miss_take),
    .valid_o(write_valid), .descriptor_o(writing), .done_i(write_done)
  );

  vp_llc_read_unit i_read_unit (
    .clk_i, .rst_ni,
    .valid_i(read_valid), .descriptor_i(reading), .done_o(read_done), .retire_o(read_retire), .idle_o(read_idle),
    .wants_way_o(read_wants), .grant_i(grant[ReadUnit]), .holds_way_o(read_holds), .step_o(read_step),
    .word_o(read_word), .way_data_i(read_data),
    .r_valid_o, .r_ready_i, .r_id_o, .r_data_o, .r_error_o(r_error), .r_last_o
  );

  vp_llc_write_buffer i_write_buffer (
    .clk_i, .rst_ni, .admit_o(w_admit),
    .reserve_i(aw_valid_i && aw_ready_o ? aw_len_i[3:0] + 1'b1 : '0), .release_i(write_done ? writing.beats : '0),
    .w_valid_i, .w_ready_o, .w_beat_i({w_data_i, w_strb_i}),
    .valid_o(beat_valid), .beat_o(beat), .take_i(write_step || evict_beat_take)
  );

  vp_llc_write_unit i_write_unit (
    .clk_i, .rst_ni,
    .valid_i(write_valid), .descriptor_i(writing), .done_o(write_done), .retire_o(write_retire), .idle_o(write_idle),
    .wants_way_o(write_wants), .grant_i(grant[WriteUnit]), .holds_way_o(write_holds), .step_o(write_step),
    .word_o(write_word), .beat_valid_i(beat_valid),
    .b_valid_o, .b_ready_i, .b_id_o, .b_error_o(b_error)
  );

  assign r_resp_o = r_error ? RespSlaveError : RespOkay;
  assign b_resp_o = b_error ? RespSlaveError : RespOkay;

  // Ways
  way_t way[NumUnits];
  logic [12:0] index[NumUnits];
  logic unused_fields;

  assign way = '{reading.way, writing.way, evicting.way, refilling.way};
  assign index = '{
    {reading.address.set, read_word},
    {writing.address.set, write_word},
    {evicting.address.set, evict_word},
    {refilling.address.set, refill_word}
  };
  assign unused_fields = ^{evicting, refilling};

  vp_llc_way_arbiter i_way_arbiter (
    .clk_i, .rst_ni,
    .wants_i({refill_wants, evict_wants, write_wants, read_wants}),
    .holds_i({refill_holds, evict_holds, write_holds, read_holds}), .way_i(way), .grant_o(grant)
  );

  vp_llc_ways i_ways (
    .clk_i, .step_i({mem_r_ready_o, evict_step, write_step, read_step}), .way_i(way), .index_i(index),
    .write_beat_i(beat), .refill_data_i(mem_r_data_i), .read_data_o(read_data), .evict_data_o(evict_data)
  );

  assign drained = !(ar_holds || aw_holds || arbiter_holds || lookup_holds || any_misses || write_valid);
  assign idle_o  = tested && drained && !flushing && read_idle && write_idle;

  assign trace_start_o = grant;
  assign trace_line_o = '{
    line_of(reading.address.set, reading.way),
    line_of(writing.address.set, writing.way),
    line_of(evicting.address.set, evicting.way),
    line_of(refilling.address.set, refilling.way)
  };
  assign trace_read_word_o  = reading.address.word;
  assign trace_read_beats_o = reading.beats;
  assign trace_read_error_o = reading.error;
  assign trace_flush_o      = writing.flush;
  assign trace_write_ends_o = write_done && writing.last;

  `VP_ASSERT_STABLE(ArStable, ar_valid_i, ar_ready_o, {ar_id_i, ar_addr_i, ar_len_i, ar_size_i})
  `VP_ASSERT_STABLE(AwStable, aw_valid_i, aw_ready_o, {aw_id_i, aw_addr_i, aw_len_i, aw_size_i})
  `VP_ASSERT_STABLE(RStable, r_valid_o, r_ready_i, {r_id_o, r_data_o, r_resp_o, r_last_o})
  `VP_ASSERT_STABLE(BStable, b_valid_o, b_ready_i, {b_id_o, b_resp_o})
  `VP_ASSERT_STABLE(MemArStable, mem_ar_valid_o, mem_ar_ready_i,
                    {mem_ar_id_o, mem_ar_addr_o, mem_ar_len_o, mem_ar_size_o})
  `VP_ASSERT_STABLE(MemAwStable, mem_aw_valid_o, mem_aw_ready_i,
                    {mem_aw_id_o, mem_aw_addr_o, mem_aw_len_o, mem_aw_size_o})
  `VP_ASSERT_STABLE(MemWStable, mem_w_valid_o, mem_w_ready_i, {mem_w_data_o, mem_w_strb_o, mem_w_last_o})
  `VP_ASSERT(ArBurstFits, !ar_valid_i || ar_len_i < 8'(MaxBurstBeats))
  `VP_ASSERT(AwBurstFits, !aw_valid_i || aw_len_i < 8'(MaxBurstBeats))
  `VP_ASSERT(MemoryAnswersInOrder, !mem_r_ready_o || mem_r_id_i == refilling.id)
  `VP_ASSERT(OnePathTakesADescriptor, $onehot0({miss_enters, read_hit_take, write_hit_take}))
  `VP_ASSERT(IdleHasNoTransfer,
             !idle_o || !(r_valid_o || b_valid_o || mem_ar_valid_o || mem_aw_valid_o || mem_w_valid_o))
  `VP_ASSERT_INIT(TypesFitTheGeometry, $bits(address_t) == 32 && NumSets == 2 ** $bits(set_t))
endmodule
