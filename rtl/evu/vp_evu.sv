`include "../vp_assert.svh"

// The event unit of one core: four slots that each watch one event, and four PC milestones.
module vp_evu
  import vp_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // Bit c: event code c happens in this cycle. The milestone code's bit is made here.
  input  logic [31:0]   events_i,
  input  logic [1:0]    commit_i,
  input  logic [63:0]   commit_pc_i[2],

  // Registers, by word from this core's base. A write shows in the next cycle; a read answers at once.
  input  logic [3:0]    reg_word_i,
  input  logic [3:0]    reg_write_bytes_i,
  input  logic [31:0]   reg_wdata_i,
  output logic [31:0]   reg_rdata_o,

  // Not registered: the event link is the register that puts an event of cycle t on the port in t + 1.
  output event_packet_t packet_o
);
  localparam int unsigned NumWords = VP_EVU_STRIDE / 4;
  localparam int unsigned Slot0Word = VP_EVU_SLOT0 / 4;
  localparam int unsigned Milestone0Word = VP_EVU_MILESTONE0 / 4;

  // A simulator's debug transport also writes these, between clock edges.
  /* verilator lint_off BLKANDNBLK */
  /* verilator lint_off MULTIDRIVEN */
  logic [31:0] words_q[NumWords];
  /* verilator lint_on MULTIDRIVEN */
  /* verilator lint_on BLKANDNBLK */

  assign reg_rdata_o = 32'(reg_word_i) < NumWords ? words_q[reg_word_i] : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      words_q <= '{default: '0};
    end else if (reg_write_bytes_i != '0 && 32'(reg_word_i) < NumWords) begin
      for (int unsigned b = 0; b < 4; b++) begin
        if (reg_write_bytes_i[b]) words_q[reg_word_i][8*b+:8] <= reg_wdata_i[8*b+:8];
      end
    end
  end

  // A milestone takes two cycles longer than the other events.
  logic [VP_EVU_NUM_MILESTONES-1:0] hits, hits_q, hits_qq;

  always_comb begin
    hits = '0;
    for (int unsigned port = 0; port < 2; port++) begin
      if (commit_i[port]) begin
        for (int unsigned m = 0; m < VP_EVU_NUM_MILESTONES; m++) begin
          hits[m] |= commit_pc_i[port] == {words_q[Milestone0Word+2*m+1], words_q[Milestone0Word+2*m]};
        end
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      hits_q  <= '0;
      hits_qq <= '0;
    end else begin
      hits_q  <= hits;
      hits_qq <= hits_q;
    end
  end

  always_comb begin
    packet_o = '0;
    for (int unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; slot++) begin
      if (words_q[Slot0Word-slot][4:0] == 5'(VP_EVU_MILESTONE)) begin
        packet_o.id[slot] = hits_qq != '0;
        packet_o.info     = 17'(hits_qq);
      end else begin
        packet_o.id[slot] = events_i[words_q[Slot0Word-slot][4:0]];
      end
    end
  end

  `VP_ASSERT(WriteHitsARegister, reg_write_bytes_i == '0 || 32'(reg_word_i) < NumWords)
  `VP_ASSERT(MilestoneCodeIsFree, !events_i[VP_EVU_MILESTONE])
  `VP_ASSERT_INIT(SlotsFitTheEventId, VP_EVU_NUM_SLOTS <= $bits(packet_o.id))
  `VP_ASSERT_INIT(MilestonesFitThePage, Milestone0Word + 2 * VP_EVU_NUM_MILESTONES <= NumWords)
endmodule
