`include "../vp_assert.svh"

// Remembers the open requests of one direction, oldest first. Both ports see the table as it was at the start of the
// cycle: a request that finds it full is not tracked, and a response cannot retire a request of the same cycle.
module vp_spu_table
  import vp_spu_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_ni,
  input  stamp_t  now_i,

  input  logic    request_i,
  input  axi_id_t request_id_i,
  input  logic    request_in_dram_i,

  // Retires the oldest entry with this ID. The outputs describe it in the same cycle.
  input  logic    response_i,
  input  axi_id_t response_id_i,
  output logic    found_o,
  output logic    in_dram_o,
  output stamp_t  latency_o
);
  typedef logic [$clog2(TableEntries + 1)-1:0] index_t;
  typedef struct packed {
    logic    in_dram;
    axi_id_t id;
    stamp_t  stamp;
  } entry_t;

  entry_t entries_q[TableEntries];
  index_t used_q, kept, oldest;
  logic   track;

  always_comb begin
    found_o = 1'b0;
    oldest  = '0;
    if (response_i) begin
      for (int unsigned i = 0; i < TableEntries; i++) begin
        if (index_t'(i) == used_q) break;
        if (entries_q[i].id == response_id_i) begin
          found_o = 1'b1;
          oldest  = index_t'(i);
          break;
        end
      end
    end
  end

  assign in_dram_o = entries_q[oldest].in_dram;
  assign latency_o = now_i - entries_q[oldest].stamp;
  assign track     = request_i && used_q != index_t'(TableEntries);
  assign kept      = used_q - index_t'(found_o);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) used_q <= '0;
    else used_q <= kept + index_t'(track);
  end

  always_ff @(posedge clk_i) begin
    if (found_o) begin
      /* verilator unroll_disable */
      for (int unsigned i = 0; i < TableEntries - 1; i++) begin
        if (index_t'(i) == kept) break;
        if (index_t'(i) >= oldest) entries_q[i] <= entries_q[i+1];
      end
    end
    if (track) entries_q[kept] <= '{in_dram: request_in_dram_i, id: request_id_i, stamp: now_i};
  end

  `VP_ASSERT(NoOverflow, used_q <= index_t'(TableEntries))
endmodule
