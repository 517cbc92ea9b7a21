// The data memories: one for each way, 64 bits wide with a single port, and the line for data that bypasses.
module vp_llc_ways
  import vp_llc_pkg::*;
(
  input  logic                clk_i,
  input  logic [NumUnits-1:0] step_i,           // No two of them on one way.
  input  way_t                way_i  [NumUnits],
  input  logic [12:0]         index_i[NumUnits],
  input  write_beat_t         write_beat_i,
  input  word_t               refill_data_i,
  output word_t               read_data_o,      // Both follow their step by one cycle.
  output word_t               evict_data_o
);
  // Debug transport reaches into these two.
  word_t words_q[NumWays][NumSets*LineBeats]  /*verilator public_flat_rd*/;
  word_t bypass_q[LineBeats]  /*verilator public_flat_rd*/;

  word_t output_q[NumWays+1];
  way_t read_way_q, evict_way_q;

  assign read_data_o  = output_q[read_way_q];
  assign evict_data_o = output_q[evict_way_q];

  always_ff @(posedge clk_i) begin
    if (step_i != '0) begin
      automatic logic [NumWays:0] enable = '0;
      automatic logic [NumWays:0][1:0] user = '0;
      automatic word_t strobed = '0;
      for (int unit = 0; unit < NumUnits; unit++) begin
        if (step_i[unit]) {enable[way_i[unit]], user[way_i[unit]]} = {1'b1, 2'(unit)};
      end
      for (int lane = 0; lane < 8; lane++) strobed[8*lane+:8] = {8{write_beat_i.strobe[lane]}};

      for (int way = 0; way <= NumWays; way++) begin
        if (enable[way]) begin
          automatic logic [12:0] index = index_i[user[way]];
          automatic word_t old = way == BypassWay ? bypass_q[index[2:0]] : words_q[way%NumWays][index];
          automatic word_t data = user[way] == 2'(RefillUnit) ? refill_data_i
                                                              : (old & ~strobed) | (write_beat_i.data & strobed);
          if (user[way] inside {2'(ReadUnit), 2'(EvictUnit)}) output_q[way] <= old;
          else if (way == BypassWay) bypass_q[index[2:0]] <= data;
          else words_q[way%NumWays][index] <= data;
        end
      end
      read_way_q  <= way_i[ReadUnit];
      evict_way_q <= way_i[EvictUnit];
    end
  end
endmodule
