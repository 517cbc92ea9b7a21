`include "../vp_assert.svh"

// Answers snoops from CVA6's data cache. It shares the miss handler's port to the memories, so it yields to that and
// goes before loads and stores.
//
// A snoop reads the set in one cycle, and in the next compares, answers and writes the new state. Nothing can come
// between the two. If the second cannot be done, the snoop starts again.
module vp_snoop_controller
  import ariane_pkg::*;
  import std_cache_pkg::*;
  import vp_ace_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_ni,
  input  snoop_t  snoop_i,
  output answer_t answer_o,
  output logic    writes_o,  // The line's state changes in this cycle.

  // A line that is being written back is snooped only after the response, or a read could overtake it.
  input  logic        evicting_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [63:0] victim_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic        sent_i,     // The victim's last beat leaves.
  input  logic        written_i,  // Its response.
  output logic        writing_back_o,

  // The miss handler's request, and that of both.
  input  logic [DCACHE_SET_ASSOC-1:0]        req_i,
  input  logic [DCACHE_INDEX_WIDTH-1:0]      addr_i,
  input  logic                               we_i,
  input  cl_be_t                             be_i,
  input  cache_line_t                        wdata_i,
  output logic [DCACHE_SET_ASSOC-1:0]        req_o,
  output logic [DCACHE_INDEX_WIDTH-1:0]      addr_o,
  output logic                               we_o,
  output cl_be_t                             be_o,
  output cache_line_t                        wdata_o,
  input  cache_line_t [DCACHE_SET_ASSOC-1:0] lines_i
);
  localparam int unsigned SetBits = DCACHE_INDEX_WIDTH - DCACHE_BYTE_OFFSET;

  logic [51:0] victim, sent_line_q;
  logic port_free, reads, comparing_q, changes;
  logic [DCACHE_SET_ASSOC-1:0] way;

  assign victim    = victim_i[55:DCACHE_BYTE_OFFSET];
  assign port_free = req_i == '0;

  function automatic logic leaving();
    return (evicting_i && victim == snoop_i.line) || (writing_back_o && sent_line_q == snoop_i.line);
  endfunction

  always_comb begin
    answer_o = '0;
    way      = '0;
    changes  = 1'b0;
    reads    = 1'b0;
    if (comparing_q) begin
      for (int unsigned w = 0; w < DCACHE_SET_ASSOC; w++) begin
        if (lines_i[w].valid && lines_i[w].tag == snoop_i.line[51:SetBits]) begin
          way[w]         = 1'b1;
          answer_o.hit   = 1'b1;
          answer_o.dirty = lines_i[w].dirty;
          answer_o.data  = lines_i[w].data;
          changes        = snoop_i.invalidate || !lines_i[w].shared;
        end
      end
      answer_o.valid = !leaving() && (port_free || !changes);
    end else if (snoop_i.valid) begin
      reads = port_free && !leaving();
    end
    writes_o = answer_o.valid && changes;
  end

  always_comb begin
    req_o   = req_i;
    addr_o  = addr_i;
    we_o    = we_i;
    be_o    = be_i;
    wdata_o = wdata_i;
    if (reads || writes_o) begin
      req_o          = '1;
      addr_o         = {snoop_i.line[SetBits-1:0], DCACHE_BYTE_OFFSET'(0)};
      we_o           = writes_o;
      be_o.vldrty    = way;
      wdata_o.valid  = !snoop_i.invalidate;
      wdata_o.dirty  = !snoop_i.invalidate && answer_o.dirty;
      wdata_o.shared = !snoop_i.invalidate;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      comparing_q    <= 1'b0;
      writing_back_o <= 1'b0;
      sent_line_q    <= '0;
    end else begin
      comparing_q <= reads;
      if (written_i) writing_back_o <= 1'b0;
      if (sent_i) {writing_back_o, sent_line_q} <= {1'b1, victim};
    end
  end

  `VP_ASSERT_STABLE(SnoopStable, snoop_i.valid, answer_o.valid, {snoop_i.invalidate, snoop_i.line})
  `VP_ASSERT(LineInOneWay, $onehot0(way))
  `VP_ASSERT(OneWriteBackAtATime, !(sent_i && writing_back_o) || written_i)
endmodule
