// The processing element: patched Ibex (RV32IMC, two stages), its registers, the counter instructions and the hold.
module vp_pe
  import vp_pkg::*;
  import vp_apmu_pkg::*;
  import vp_apmu_errata_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic [63:0]   cycles_i,
  input  logic          errata_i,
  output logic          idle_o,       // Only an input can change anything but the cycle counters.

  input  logic          hold_i,       // One cycle is enough to stop the PE and make it start again.
  input  word_t         boot_addr_i,

  // Fetches. The word is due in the cycle after the grant.
  output logic          fetch_req_o,
  output word_t         fetch_addr_o,
  input  logic          fetch_gnt_i,
  input  logic          fetch_fault_i,  // With the grant.
  input  word_t         fetch_rdata_i,

  output logic          data_req_o,
  output access_t       data_access_o,
  input  logic          data_gnt_i,
  input  logic          data_rvalid_i,
  input  word_t         data_rdata_i,
  input  logic          data_error_i,

  input  value_t        value_i[VP_NUM_COUNTERS],
  input  counter_mask_t pending_i,
  input  counter_mask_t overflow_i,
  output counter_mask_t counter_write_o,
  output value_t        counter_value_o,
  output counter_mask_t clear_pending_o,

  // The state in this cycle.
  output logic          held_o,
  output word_t         pc_o,
  output wait_e         wait_o,
  output word_t         wait_mask_o,

  // The instruction that retired or trapped in the cycle before.
  output logic          retired_o,
  output logic          trapped_o,
  output commit_t       commit_o
);
  logic hold_q, hold, booting, fetching, has_fetched_q, fetch_rvalid_q, fetch_fault_q;
  ibex_pkg::ibex_mubi_t busy;

  assign hold = hold_i || hold_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      hold_q         <= 1'b0;
      has_fetched_q  <= 1'b0;
      fetch_rvalid_q <= 1'b0;
      fetch_fault_q  <= 1'b0;
    end else begin
      hold_q         <= hold && !booting;
      has_fetched_q  <= has_fetched_q || (fetch_req_o && fetch_gnt_i);
      fetch_rvalid_q <= fetch_req_o && fetch_gnt_i && !loses_fetch(errata_i, has_fetched_q);
      fetch_fault_q  <= fetch_fault_i;
    end
  end

  logic [4:0] raddr_a, raddr_b, waddr, trap_cause;
  word_t rdata_a, rdata_b, wdata, operand, store_data, counter_rdata, insn, trap_value;
  logic we, counter_req, counter_rvalid, insn_valid, compressed, mem_start, retired, trapped;
  ibex_pkg::priv_lvl_e privilege;
  // Only its current_pc is of use here.
  /* verilator lint_off UNUSEDSIGNAL */
  ibex_pkg::crash_dump_t crash_dump;
  /* verilator lint_on UNUSEDSIGNAL */

  // The open outputs belong to features that are turned off.
  /* verilator lint_off PINCONNECTEMPTY */
  ibex_core #(
    .MHPMCounterNum(10)
  ) u_ibex (
    .clk_i,
    .rst_ni,
    .cycles_i,
    .hart_id_i             (32'd1),
    .boot_addr_i,
    .fetch_enable_i        (hold ? ibex_pkg::IbexMuBiOff : ibex_pkg::IbexMuBiOn),
    .booting_o             (booting),
    .core_busy_o           (busy),

    .instr_req_o           (fetch_req_o),
    .instr_addr_o          (fetch_addr_o),
    .instr_gnt_i           (fetch_gnt_i),
    .instr_rvalid_i        (fetch_rvalid_q),
    .instr_rdata_i         (fetch_rdata_i),
    .instr_err_i           (fetch_fault_q),

    .data_req_o,
    .data_we_o             (data_access_o.write),
    .data_be_o             (data_access_o.strobe),
    .data_addr_o           (data_access_o.addr),
    .data_wdata_o          (data_access_o.wdata),
    .data_gnt_i,
    .data_rvalid_i,
    .data_rdata_i,
    .data_err_i            (data_error_i),

    .cnt_req_o             (counter_req),
    .operand_o             (operand),
    .store_data_o          (store_data),
    .cnt_rvalid_i          (counter_rvalid),
    .cnt_rdata_i           (counter_rdata),

    .rf_raddr_a_o          (raddr_a),
    .rf_rdata_a_ecc_i      (rdata_a),
    .rf_raddr_b_o          (raddr_b),
    .rf_rdata_b_ecc_i      (rdata_b),
    .rf_we_wb_o            (we),
    .rf_waddr_wb_o         (waddr),
    .rf_wdata_wb_ecc_o     (wdata),

    .crash_dump_o          (crash_dump),
    .insn_valid_o          (insn_valid),
    .insn_o                (insn),
    .insn_compressed_o     (compressed),
    .insn_priv_o           (privilege),
    .insn_mem_start_o      (mem_start),
    .insn_retired_o        (retired),
    .insn_trapped_o        (trapped),
    .trap_cause_o          (trap_cause),
    .trap_value_o          (trap_value),

    .irq_software_i        (1'b0),
    .irq_timer_i           (1'b0),
    .irq_external_i        (1'b0),
    .irq_fast_i            ('0),
    .irq_nm_i              (1'b0),
    .debug_req_i           (1'b0),
    .ic_tag_rdata_i        ('{default: '0}),
    .ic_data_rdata_i       ('{default: '0}),
    .ic_scr_key_valid_i    (1'b0),
    .irq_pending_o         (),
    .dummy_instr_id_o      (),
    .dummy_instr_wb_o      (),
    .ic_tag_req_o          (),
    .ic_tag_write_o        (),
    .ic_tag_addr_o         (),
    .ic_tag_wdata_o        (),
    .ic_data_req_o         (),
    .ic_data_write_o       (),
    .ic_data_addr_o        (),
    .ic_data_wdata_o       (),
    .ic_scr_key_req_o      (),
    .double_fault_seen_o   (),
    .alert_minor_o         (),
    .alert_major_internal_o(),
    .alert_major_bus_o     ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  vp_pe_register_file u_register_file (
    .clk_i,
    .raddr_a_i(raddr_a),
    .rdata_a_o(rdata_a),
    .raddr_b_i(raddr_b),
    .rdata_b_o(rdata_b),
    .we_i     (we),
    .waddr_i  (waddr),
    .wdata_i  (wdata)
  );

  wait_e counter_wait;

  vp_pe_counter_unit u_counter_unit (
    .clk_i,
    .rst_ni,
    .req_i    (counter_req),
    .funct3_i (insn[13:12]),
    .funct7_i (insn[25]),
    .operand_i(operand),
    .rvalid_o (counter_rvalid),
    .rdata_o  (counter_rdata),
    .wait_o   (counter_wait),
    .value_i,
    .pending_i,
    .overflow_i,
    .write_o  (counter_write_o),
    .clear_pending_o
  );

  assign counter_value_o = value_t'(store_data);
  assign held_o          = hold_i && booting;
  assign pc_o            = insn_valid ? crash_dump.current_pc : commit_o.pc;
  assign fetching        = fetch_req_o || fetch_rvalid_q;
  assign wait_o          = busy == ibex_pkg::IbexMuBiOff && !fetching ? WaitInterrupt : counter_wait;
  assign wait_mask_o     = counter_wait == WaitNone ? '0 : operand;
  assign idle_o          = (held_o || wait_o != WaitNone) && !fetching;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      retired_o <= 1'b0;
      trapped_o <= 1'b0;
      commit_o  <= '0;
    end else begin
      retired_o <= retired;
      trapped_o <= trapped;
      // The adder moves on to the second word of a misaligned access.
      if (mem_start) commit_o.mem_addr <= operand;
      if (retired || trapped) begin
        commit_o.pc         <= crash_dump.current_pc;
        commit_o.insn       <= insn;
        commit_o.store_data <= store_data;
        commit_o.result     <= trapped ? trap_value : wdata;
        commit_o.compressed <= compressed;
        commit_o.privilege  <= privilege;
        commit_o.cause      <= trap_cause;
        commit_o.rd         <= we ? waddr : '0;
      end
    end
  end
endmodule
