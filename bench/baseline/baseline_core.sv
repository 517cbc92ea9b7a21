// Stock CVA6 with its AXI structs unpacked: what anyone gets from Verilator. Never tune it.
module baseline_core (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [63:0] boot_addr_i,

  output logic        ar_valid_o,
  input  logic        ar_ready_i,
  output logic [3:0]  ar_id_o,
  output logic [63:0] ar_addr_o,
  output logic [7:0]  ar_len_o,
  input  logic        r_valid_i,
  output logic        r_ready_o,
  input  logic [3:0]  r_id_i,
  input  logic [63:0] r_data_i,
  input  logic        r_last_i,
  output logic        aw_valid_o,
  input  logic        aw_ready_i,
  output logic [3:0]  aw_id_o,
  output logic [63:0] aw_addr_o,
  output logic [7:0]  aw_len_o,
  output logic        w_valid_o,
  input  logic        w_ready_i,
  output logic [63:0] w_data_o,
  input  logic        b_valid_i,
  output logic        b_ready_o,
  input  logic [3:0]  b_id_i
);
  /* verilator lint_off UNUSEDSIGNAL */
  ariane_axi::req_t req;
  cvxif_pkg::cvxif_req_t cvxif_req;
  /* verilator lint_on UNUSEDSIGNAL */
  ariane_axi::resp_t resp;

  cva6 i_cva6 (
    .clk_i,
    .rst_ni,
    .boot_addr_i,
    .hart_id_i   ('0),
    .irq_i       ('0),
    .ipi_i       (1'b0),
    .time_irq_i  (1'b0),
    .debug_req_i (1'b0),
    .cvxif_req_o (cvxif_req),
    .cvxif_resp_i('0),
    .axi_req_o   (req),
    .axi_resp_i  (resp)
  );

  assign {ar_valid_o, ar_id_o, ar_addr_o, ar_len_o} = {req.ar_valid, req.ar.id, req.ar.addr, req.ar.len};
  assign {aw_valid_o, aw_id_o, aw_addr_o, aw_len_o} = {req.aw_valid, req.aw.id, req.aw.addr, req.aw.len};
  assign {w_valid_o, w_data_o, r_ready_o, b_ready_o} = {req.w_valid, req.w.data, req.r_ready, req.b_ready};
  assign resp = '{
      aw_ready: aw_ready_i,
      ar_ready: ar_ready_i,
      w_ready: w_ready_i,
      b_valid: b_valid_i,
      b: '{id: b_id_i, default: '0},
      r_valid: r_valid_i,
      r: '{id: r_id_i, data: r_data_i, last: r_last_i, default: '0}
  };
endmodule
