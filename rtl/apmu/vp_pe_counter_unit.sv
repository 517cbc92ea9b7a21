// Executes cnt.rd, cnt.wr, cnt.wfp and cnt.wfo. Each acts in the first cycle in which it can, and retires in the next.
module vp_pe_counter_unit
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  logic          req_i,       // High until the cycle before rvalid_o.
  input  logic [1:0]    funct3_i,
  input  logic          funct7_i,    // Bit 0 of the field.
  input  word_t         operand_i,   // An index or a mask.
  output logic          rvalid_o,
  output word_t         rdata_o,
  output wait_e         wait_o,      // What the instruction is blocked on in this cycle.

  input  value_t        value_i[VP_NUM_COUNTERS],
  input  counter_mask_t pending_i,
  input  counter_mask_t overflow_i,
  output counter_mask_t write_o,
  output counter_mask_t clear_pending_o
);
  localparam logic [1:0] Funct3Read = 2'd0;
  localparam logic [1:0] Funct3Write = 2'd1;

  word_t result;

  always_comb begin
    result          = '0;
    wait_o          = WaitNone;
    write_o         = '0;
    clear_pending_o = '0;
    if (req_i) begin
      if (funct3_i == Funct3Read) begin
        if (operand_i < VP_NUM_COUNTERS) result = word_t'(value_i[counter_index_t'(operand_i)]);
      end else if (funct3_i == Funct3Write) begin
        if (operand_i < VP_NUM_COUNTERS) write_o[counter_index_t'(operand_i)] = 1'b1;
      end else if (funct7_i) begin
        result = overflow_i & operand_i;
        if (result == '0) wait_o = WaitOverflow;
      end else begin
        result          = pending_i & operand_i;
        clear_pending_o = result;
        if (result == '0) wait_o = WaitPending;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rvalid_o <= 1'b0;
    else rvalid_o <= req_i && wait_o == WaitNone;
  end

  always_ff @(posedge clk_i) rdata_o <= result;
endmodule
