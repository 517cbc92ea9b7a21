`include "../vp_assert.svh"

// Sends each of the PE's loads and stores to the DSPM, the registers or the manager port. The last two go through a
// register, and nothing else is granted until they are answered, so responses stay in order.
module vp_pe_data_router
  import vp_apmu_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_ni,

  input  logic    req_i,
  input  access_t access_i,
  input  target_e target_i,
  output logic    gnt_o,
  output logic    rvalid_o,
  output word_t   rdata_o,
  output logic    error_o,

  output logic    dspm_req_o,           // With access_i.
  input  logic    dspm_busy_i,
  input  word_t   dspm_rdata_i,

  output access_t posted_o,
  output logic    registers_req_o,      // With posted_o, until it is served.
  input  logic    registers_served_i,
  input  word_t   registers_rdata_i,

  output logic    manager_req_o,        // With posted_o, until the cycle after manager_done_i.
  input  logic    manager_done_i,
  input  word_t   manager_rdata_i,
  input  logic    manager_error_i
);
  target_e target_q;
  word_t manager_rdata_q;

  assign gnt_o      = req_i && !registers_req_o && !manager_req_o && !(target_i == TargetDspm && dspm_busy_i);
  assign dspm_req_o = gnt_o && target_i == TargetDspm;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      target_q        <= TargetDspm;
      registers_req_o <= 1'b0;
      manager_req_o   <= 1'b0;
      rvalid_o        <= 1'b0;
      error_o         <= 1'b0;
    end else begin
      if (gnt_o) begin
        target_q        <= target_i;
        registers_req_o <= target_i == TargetRegisters;
        manager_req_o   <= target_i inside {TargetIspm, TargetOutside};
      end
      if (registers_served_i) registers_req_o <= 1'b0;
      if (manager_done_i) manager_req_o <= 1'b0;
      rvalid_o <= dspm_req_o || registers_served_i || manager_done_i;
      error_o  <= manager_done_i && manager_error_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (gnt_o) posted_o <= access_i;
    if (manager_done_i) manager_rdata_q <= manager_rdata_i;
  end

  always_comb begin
    unique case (target_q)
      TargetDspm:      rdata_o = dspm_rdata_i;
      TargetRegisters: rdata_o = registers_rdata_i;
      default:         rdata_o = manager_rdata_q;
    endcase
  end

  `VP_ASSERT(OneAccessAtATime, $onehot0({dspm_req_o, registers_req_o, manager_req_o}))
  `VP_ASSERT(RegistersAnswerARequest, !registers_served_i || registers_req_o)
  `VP_ASSERT(ManagerAnswersARequest, !manager_done_i || manager_req_o)
endmodule
