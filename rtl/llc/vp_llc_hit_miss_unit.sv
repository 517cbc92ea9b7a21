// Finds a descriptor its way, in three cycles, and holds it until its line is locked and its path takes it.
// The directory changes in the third cycle, before any data moves.
module vp_llc_hit_miss_unit
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        tested_o,         // The self-test has ended; no descriptor may come before.
  output ways_t       failures_o,
  input  windows_t    windows_i,
  input  ways_t       scratchpad_ways_i,
  output logic [5:0]  source_o,
  input  ways_t       forbidden_ways_i, // Of source_o.
  input  logic        writes_done_i,    // No write is on the miss path or in the write unit.
  input  logic [1:0]  unlock_i,
  input  line_t       unlock_line_i[2],
  input  logic        valid_i,
  input  descriptor_t descriptor_i,
  output logic        ready_o,
  output logic        holds_o,
  output logic        valid_o,
  output descriptor_t descriptor_o,
  output tag_t        victim_o,
  input  logic        take_i
);
  typedef enum logic [2:0] {Empty, Read, Match, Place, Placed, Locked} state_e;

  state_e state_q;
  descriptor_t held_q;
  tag_t victim, victim_q;
  ways_t permitted;
  logic in_scratchpad, in_cache, miss, evict, locked;
  logic [3:0] way;

  assign in_scratchpad = !held_q.flush && held_q.address[31:17] == windows_i.scratchpad_base;
  assign in_cache = held_q.flush || (!in_scratchpad && !(&scratchpad_ways_i) &&
                    held_q.address[31:6] >= windows_i.cached_start && held_q.address[31:6] < windows_i.cached_end);
  assign source_o = held_q.id[7:2];
  // A mask that leaves no way forbids none.
  assign permitted = &(scratchpad_ways_i | forbidden_ways_i) ? ~scratchpad_ways_i
                                                             : ~(scratchpad_ways_i | forbidden_ways_i);

  vp_llc_directory i_directory (
    .clk_i, .rst_ni, .ready_o(tested_o), .failures_o,
    .read_i(state_q == Read), .match_i(state_q == Match), .place_i(state_q == Place && in_cache),
    .set_i(held_q.address.set), .tag_i(held_q.address.tag), .write_i(held_q.write),
    .flush_i(held_q.flush), .flush_way_i(held_q.way[3:0]), .permitted_i(permitted),
    .way_o(way), .miss_o(miss), .evict_o(evict), .victim_o(victim)
  );

  always_comb begin
    descriptor_o = held_q;
    victim_o     = victim_q;
    if (state_q == Place) begin
      victim_o = victim;
      if (in_cache) begin
        descriptor_o.way    = way_t'(way);
        descriptor_o.refill = miss;
        descriptor_o.evict  = evict;
      end else if (in_scratchpad) begin
        descriptor_o.error = !scratchpad_ways_i[4'(held_q.address.tag[0])];
        descriptor_o.way   = descriptor_o.error ? way_t'(BypassWay) : way_t'(held_q.address.tag[0]);
      end else begin
        descriptor_o.way    = way_t'(BypassWay);
        descriptor_o.bypass = 1'b1;
        descriptor_o.refill = !held_q.write;
        descriptor_o.evict  = held_q.write;
      end
    end
  end

  // A write that bypasses takes its beats in the evict unit, so those of earlier writes must be gone.
  vp_llc_lock_box i_lock_box (
    .clk_i, .rst_ni,
    .lock_i(state_q inside {Place, Placed} && (writes_done_i || !(descriptor_o.bypass && descriptor_o.write))),
    .line_i(line_of(descriptor_o.address.set, descriptor_o.way)), .locked_o(locked),
    .unlock_i, .unlock_line_i
  );

  assign holds_o = state_q != Empty;
  assign valid_o = locked || state_q == Locked;
  assign ready_o = !holds_o || take_i;

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      state_q <= valid_i ? Read : Empty;
      held_q  <= descriptor_i;
    end else begin
      state_q  <= state_q == Read ? Match : state_q == Match ? Place : valid_o ? Locked : Placed;
      held_q   <= descriptor_o;
      victim_q <= victim_o;
    end
    if (!rst_ni) state_q <= Empty;
  end
endmodule
