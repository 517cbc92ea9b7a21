// The tile's FPU behind its decoder. Registers 1 to 3 hold the operands.
module fpu_bench
  import ariane_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  input  logic [31:0] instruction_i,
  input  logic [63:0] registers_i[4],
  output logic        valid_o,
  output logic [63:0] result_o,
  output logic [4:0]  flags_o
);
  /* verilator lint_off UNUSEDSIGNAL */
  scoreboard_entry_t decoded;
  exception_t exception;
  logic is_control_flow, ready;
  logic [TRANS_ID_BITS-1:0] trans_id;
  /* verilator lint_on UNUSEDSIGNAL */

  decoder i_decoder (
    .debug_req_i            (1'b0),
    .pc_i                   ('0),
    .is_compressed_i        (1'b0),
    .compressed_instr_i     ('0),
    .is_illegal_i           (1'b0),
    .instruction_i,
    .branch_predict_i       ('0),
    .ex_i                   ('0),
    .irq_i                  ('0),
    .irq_ctrl_i             ('0),
    .priv_lvl_i             (riscv::PRIV_LVL_M),
    .debug_mode_i           (1'b0),
    .fs_i                   (riscv::Dirty),
    .frm_i                  ('0),
    .tvm_i                  (1'b0),
    .tw_i                   (1'b0),
    .tsr_i                  (1'b0),
    .instruction_o          (decoded),
    .is_control_flow_instr_o(is_control_flow)
  );

  fpu_wrap i_fpu (
    .clk_i,
    .rst_ni,
    .flush_i        (1'b0),
    .fpu_valid_i    (valid_i && !decoded.ex.valid),
    .fpu_ready_o    (ready),
    .fu_data_i      ('{
        fu: decoded.fu,
        operator: decoded.op,
        operand_a: registers_i[decoded.rs1[1:0]],
        operand_b: registers_i[decoded.rs2[1:0]],
        imm: is_imm_fpr(decoded.op) ? registers_i[decoded.result[1:0]] : decoded.result,
        trans_id: '0
    }),
    .fpu_fmt_i      (instruction_i[26:25]),
    .fpu_rm_i       (instruction_i[14:12]),
    .fpu_frm_i      ('0),
    .fpu_prec_i     ('0),
    .fpu_trans_id_o (trans_id),
    .result_o,
    .fpu_valid_o    (valid_o),
    .fpu_exception_o(exception)
  );

  assign flags_o = exception.cause[4:0];
endmodule
