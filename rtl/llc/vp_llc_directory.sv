`include "../vp_assert.svh"

// The tag memory with the pseudo-LRU trees. An access takes three cycles: read, match, place.
// After reset it tests the memory with two patterns and leaves it cleared, which takes three passes over the sets.
module vp_llc_directory
  import vp_llc_pkg::*;
(
  input  logic  clk_i,
  input  logic  rst_ni,
  output logic  ready_o,      // The self-test has ended.
  output ways_t failures_o,
  input  logic  read_i,
  input  logic  match_i,
  input  logic  place_i,      // The outputs below hold in this cycle only.
  input  set_t  set_i,
  input  tag_t  tag_i,
  input  logic  write_i,
  input  logic  flush_i,      // Invalidate flush_way_i, whatever it holds.
  input  logic [3:0] flush_way_i,
  input  ways_t permitted_i,  // Not 0.
  output logic [3:0] way_o,
  output logic  miss_o,
  output logic  evict_o,
  output tag_t  victim_o
);
  typedef struct packed {
    ways_t              valid;
    ways_t              dirty;
    // Node n has the children 2n and 2n + 1, and the root is 1. A set bit: the upper half was used last.
    logic [NumWays-1:0] tree;
    tag_t [NumWays-1:0] tags;
  } row_t;

  localparam row_t Pattern = {($bits(row_t) / 2) {2'b01}};

  function automatic logic [3:0] choose_victim(logic [NumWays-1:0] tree, ways_t permitted, ways_t empty);
    logic [3:0] way = '0;
    for (int level = 3; level >= 0; level--) begin
      // As on the board, the last level looks only at the mask.
      ways_t wanted = empty != '0 && level != 0 ? empty : permitted;
      way[level] = !tree[4'({1'b1, way} >> (level + 1))];
      if (((wanted >> way) & ways_t'((1 << (1 << level)) - 1)) == '0) way[level] = !way[level];
    end
    return way;
  endfunction

  row_t rows_q[NumSets];
  row_t row_q;
  logic hit_q;
  logic [3:0] hit_way_q;
  logic [1:0] pass_q, checked_pass_q;
  set_t test_set_q, set;

  assign ready_o = checked_pass_q == 2'd3;
  assign set = pass_q == 2'd3 ? set_i : test_set_q;

  always_comb begin
    {way_o, miss_o, evict_o, victim_o} = '0;
    if (place_i) begin
      miss_o = !flush_i && !hit_q;
      if (miss_o) way_o = choose_victim(row_q.tree, permitted_i, permitted_i & ~row_q.valid);
      else way_o = flush_i ? flush_way_i : hit_way_q;
      evict_o  = (flush_i || miss_o) && row_q.dirty[way_o];
      victim_o = row_q.tags[way_o];
    end
  end

  always_ff @(posedge clk_i) begin
    if (read_i || !ready_o) row_q <= rows_q[set];
    if (place_i || pass_q != 2'd3) begin
      automatic row_t row = pass_q == 2'd0 ? Pattern : pass_q == 2'd1 ? ~Pattern : pass_q == 2'd2 ? '0 : row_q;
      if (place_i) begin
        row.valid[way_o] = !flush_i;
        row.dirty[way_o] = !flush_i && (write_i || (hit_q && row_q.dirty[way_o]));
        row.tags[way_o]  = tag_i;
        for (int level = 0; level < 4; level++) begin
          if (!flush_i) row.tree[4'({1'b1, way_o} >> (level + 1))] = way_o[level];
        end
      end
      rows_q[set] <= row;
    end
  end

  always_ff @(posedge clk_i) begin
    if (match_i) begin
      hit_q <= 1'b0;
      for (int way = 0; way < NumWays; way++) begin
        if (row_q.valid[way] && row_q.tags[way] == tag_i) {hit_q, hit_way_q} <= {1'b1, 4'(way)};
      end
    end
  end

  // Each pass reads what the one before it wrote.
  always_ff @(posedge clk_i) begin
    if (!ready_o) begin
      automatic row_t wrong = row_q ^ (checked_pass_q == 2'd1 ? Pattern : ~Pattern);
      if (pass_q != 2'd3) {pass_q, test_set_q} <= {pass_q, test_set_q} + 1'b1;
      checked_pass_q <= pass_q;
      for (int way = 0; way < NumWays; way++) begin
        if (checked_pass_q != 2'd0 && {wrong.valid[way], wrong.dirty[way], wrong.tree[way], wrong.tags[way]} != '0) begin
          failures_o[way] <= 1'b1;
        end
      end
    end
    if (!rst_ni) {pass_q, checked_pass_q, test_set_q, failures_o} <= '0;
  end

  function automatic ways_t ways_with_tag();
    for (int way = 0; way < NumWays; way++) ways_with_tag[way] = row_q.valid[way] && row_q.tags[way] == tag_i;
  endfunction

  `VP_ASSERT(LineInOneWay, !match_i || $onehot0(ways_with_tag()))
  `VP_ASSERT(DirtyLinesAreValid, !match_i || (row_q.dirty & ~row_q.valid) == '0)
  `VP_ASSERT(VictimIsPermitted, !miss_o || permitted_i[way_o])
  `VP_ASSERT(NoAccessDuringSelfTest, ready_o || !(read_i || match_i || place_i))
endmodule
