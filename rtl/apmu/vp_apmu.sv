`include "../vp_assert.svh"

// The central performance monitor: event ports, counters, timer, scratchpads and the processing element (PE).
// docs/apmu.md is its reference. No output depends on an input of the same cycle.
module vp_apmu
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  // The clock may stop while no input is active, for as long as its next edge stands for at most idle_cycles_o cycles.
  // cycles_i is the number of cycles since the last edge: 1 with a free-running clock.
  input  logic [63:0]   cycles_i,
  output logic [63:0]   idle_cycles_o,

  // Straps, sampled at each clock edge, in reset too: powers of two, up to VP_ISPM_MAX_SIZE and VP_DSPM_MAX_SIZE.
  input  word_t         ispm_bytes_i,
  input  word_t         dspm_bytes_i,
  input  logic          errata_i,  // A strap too: have the bugs of vp_apmu_errata_pkg.

  input  event_packet_t packets_i[VP_NUM_PORTS],  // Element 0 is port 1.
  output counter_mask_t irq_o,

  // Subordinate port. A request lasts one cycle, and the next may come with bus_done_o: 2 cycles later, unless it has
  // to wait for a counter. An address with nothing behind it reads 0.
  input  logic          bus_req_i,
  input  logic          bus_write_i,
  input  word_t         bus_addr_i,
  input  logic [3:0]    bus_strobe_i,
  input  word_t         bus_wdata_i,
  output logic          bus_done_o,
  output word_t         bus_rdata_o,

  // Manager port. A request stays until manager_done_i, and is low in the cycle after that.
  output logic          manager_req_o,
  output logic          manager_write_o,
  output word_t         manager_addr_o,
  output logic [3:0]    manager_strobe_o,
  output word_t         manager_wdata_o,
  input  logic          manager_done_i,
  input  word_t         manager_rdata_i,
  input  logic          manager_error_i,

  // The PE's state and its commits, as vp_pe describes them.
  output logic          pe_held_o,
  output word_t         pe_pc_o,
  output wait_e         pe_wait_o,
  output word_t         pe_wait_mask_o,
  output logic          pe_retired_o,
  output logic          pe_trapped_o,
  output commit_t       pe_commit_o
);
  word_t ispm_bytes_q, dspm_bytes_q;
  logic errata_q;

  always_ff @(posedge clk_i) begin
    ispm_bytes_q <= ispm_bytes_i;
    dspm_bytes_q <= dspm_bytes_i;
    errata_q     <= errata_i;
  end

  //////////////////////
  // Subordinate port //
  //////////////////////

  logic bus_req_q, bus_at_registers, bus_at_ispm, bus_at_dspm, bus_served_by_registers, bus_served;
  access_t bus_access_q;
  target_e bus_target_q;
  vp_apmu_errata_pkg::bank_t bus_bank_q;
  word_t registers_rdata, ispm_rdata, dspm_rdata;

  assign bus_at_registers = bus_req_q && bus_target_q == TargetRegisters;
  assign bus_at_ispm      = bus_req_q && bus_target_q == TargetIspm;
  assign bus_at_dspm      = bus_req_q && bus_target_q == TargetDspm;
  assign bus_served       = bus_at_registers ? bus_served_by_registers : bus_req_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      bus_req_q  <= 1'b0;
      bus_done_o <= 1'b0;
    end else begin
      bus_req_q  <= bus_req_i || (bus_req_q && !bus_served);
      bus_done_o <= bus_served;
    end
  end

  always_ff @(posedge clk_i) begin
    if (bus_req_i) begin
      bus_access_q <= '{write: bus_write_i, strobe: bus_strobe_i, wdata: bus_wdata_i, addr: bus_addr_i};
      bus_target_q <= target_of(bus_addr_i, ispm_bytes_q, dspm_bytes_q);
      bus_bank_q   <= vp_apmu_errata_pkg::bank_of(errata_q, bus_strobe_i);
    end
  end

  always_comb begin
    unique case (bus_target_q)
      TargetRegisters: bus_rdata_o = registers_rdata;
      TargetIspm:      bus_rdata_o = ispm_rdata;
      TargetDspm:      bus_rdata_o = dspm_rdata;
      default:         bus_rdata_o = '0;
    endcase
  end

  //////////////
  // Counters //
  //////////////

  word_t event_sel[VP_NUM_COUNTERS], event_info[VP_NUM_COUNTERS], budget[VP_NUM_COUNTERS];
  value_t value[VP_NUM_COUNTERS];
  logic [3:0] ports_matched[VP_NUM_COUNTERS];
  info_t operand[VP_NUM_COUNTERS];
  counter_mask_t info_enable, irq_enable, plain_event, info_event, pending, overflow;
  counter_mask_t counter_busy, bus_counter_write, pe_counter_write, clear_pending;
  word_t bus_counter_word, boot_addr;
  value_t pe_counter_value;
  logic [63:0] timer, period, before_reload;
  logic reload, hold, pe_at_registers, pe_served_by_registers, selector_idle, counters_idle;
  access_t pe_posted;

  vp_apmu_registers u_registers (
    .clk_i,
    .rst_ni,
    .bus_req_i      (bus_at_registers),
    .bus_access_i   (bus_access_q),
    .bus_served_o   (bus_served_by_registers),
    .pe_req_i       (pe_at_registers),
    .pe_access_i    (pe_posted),
    .pe_served_o    (pe_served_by_registers),
    .rdata_o        (registers_rdata),
    .timer_i        (timer),
    .period_o       (period),
    .hold_o         (hold),
    .boot_addr_o    (boot_addr),
    .value_i        (value),
    .pending_i      (pending),
    .counter_busy_i (counter_busy),
    .counter_write_o(bus_counter_write),
    .counter_word_o (bus_counter_word),
    .event_sel_o    (event_sel),
    .event_info_o   (event_info),
    .budget_o       (budget),
    .info_enable_o  (info_enable),
    .irq_enable_o   (irq_enable)
  );

  vp_apmu_timer u_timer (
    .clk_i,
    .rst_ni,
    .cycles_i,
    .period_i   (period),
    .timer_o    (timer),
    .reload_o   (reload),
    .remaining_o(before_reload)
  );

  vp_apmu_selector u_selector (
    .clk_i,
    .rst_ni,
    .packets_i,
    .event_sel_i    (event_sel),
    .event_info_i   (event_info),
    .info_enable_i  (info_enable),
    .plain_event_o  (plain_event),
    .ports_matched_o(ports_matched),
    .info_event_o   (info_event),
    .operand_o      (operand),
    .idle_o         (selector_idle)
  );

  vp_apmu_counters u_counters (
    .clk_i,
    .rst_ni,
    .errata_i       (errata_q),
    .pe_write_i     (pe_counter_write),
    .pe_value_i     (pe_counter_value),
    .reload_i       (reload),
    .budget_i       (budget),
    .plain_event_i  (plain_event),
    .ports_matched_i(ports_matched),
    .info_event_i   (info_event),
    .operand_i      (operand),
    .event_info_i   (event_info),
    .busy_o         (counter_busy),
    .bus_write_i    (bus_counter_write),
    .bus_word_i     (bus_counter_word),
    .clear_pending_i(clear_pending),
    .irq_enable_i   (irq_enable),
    .value_o        (value),
    .pending_o      (pending),
    .overflow_o     (overflow),
    .irq_o,
    .idle_o         (counters_idle)
  );

  /////////////////////////
  // PE and its memories //
  /////////////////////////

  logic pe_idle, fetch_req, data_req, data_gnt, data_rvalid, data_error, pe_at_dspm;
  word_t fetch_addr, data_rdata;
  access_t data_access;

  vp_pe u_pe (
    .clk_i,
    .rst_ni,
    .cycles_i,
    .errata_i       (errata_q),
    .idle_o         (pe_idle),
    .hold_i         (hold),
    .boot_addr_i    (boot_addr),
    .fetch_req_o    (fetch_req),
    .fetch_addr_o   (fetch_addr),
    .fetch_gnt_i    (!bus_at_ispm),
    .fetch_fault_i  (fetch_addr - VP_ISPM_BASE >= ispm_bytes_q),
    .fetch_rdata_i  (ispm_rdata),
    .data_req_o     (data_req),
    .data_access_o  (data_access),
    .data_gnt_i     (data_gnt),
    .data_rvalid_i  (data_rvalid),
    .data_rdata_i   (data_rdata),
    .data_error_i   (data_error),
    .value_i        (value),
    .pending_i      (pending),
    .overflow_i     (overflow),
    .counter_write_o(pe_counter_write),
    .counter_value_o(pe_counter_value),
    .clear_pending_o(clear_pending),
    .held_o         (pe_held_o),
    .pc_o           (pe_pc_o),
    .wait_o         (pe_wait_o),
    .wait_mask_o    (pe_wait_mask_o),
    .retired_o      (pe_retired_o),
    .trapped_o      (pe_trapped_o),
    .commit_o       (pe_commit_o)
  );

  vp_pe_data_router u_data_router (
    .clk_i,
    .rst_ni,
    .req_i             (data_req),
    .access_i          (data_access),
    .target_i          (target_of(data_access.addr, ispm_bytes_q, dspm_bytes_q)),
    .gnt_o             (data_gnt),
    .rvalid_o          (data_rvalid),
    .rdata_o           (data_rdata),
    .error_o           (data_error),
    .dspm_req_o        (pe_at_dspm),
    .dspm_busy_i       (bus_at_dspm),
    .dspm_rdata_i      (dspm_rdata),
    .posted_o          (pe_posted),
    .registers_req_o   (pe_at_registers),
    .registers_served_i(pe_served_by_registers),
    .registers_rdata_i (registers_rdata),
    .manager_req_o,
    .manager_done_i,
    .manager_rdata_i,
    .manager_error_i
  );

  vp_apmu_scratchpad #(
    .Bytes(VP_ISPM_MAX_SIZE)
  ) u_ispm (
    .clk_i,
    .base_i      (VP_ISPM_BASE),
    .bus_req_i   (bus_at_ispm),
    .bus_access_i(bus_access_q),
    .bus_bank_i  (bus_bank_q),
    .pe_req_i    (fetch_req),
    .pe_access_i ('{addr: fetch_addr, default: '0}),
    .rdata_o     (ispm_rdata)
  );

  vp_apmu_scratchpad #(
    .Bytes(VP_DSPM_MAX_SIZE)
  ) u_dspm (
    .clk_i,
    .base_i      (dspm_base(ispm_bytes_q)),
    .bus_req_i   (bus_at_dspm),
    .bus_access_i(bus_access_q),
    .bus_bank_i  (bus_bank_q),
    .pe_req_i    (pe_at_dspm),
    .pe_access_i (data_access),
    .rdata_o     (dspm_rdata)
  );

  assign manager_write_o  = pe_posted.write;
  assign manager_addr_o   = pe_posted.addr;
  assign manager_strobe_o = pe_posted.strobe;
  assign manager_wdata_o  = pe_posted.wdata;

  assign idle_cycles_o = pe_idle && selector_idle && counters_idle && !bus_req_q ? before_reload : '0;

  `VP_ASSERT(OneBusRequestAtATime, !(bus_req_i && bus_req_q))
  `VP_ASSERT_STABLE(ManagerStable, manager_req_o, manager_done_i, pe_posted)
  `VP_ASSERT(ClockStopsOnlyWhenIdle, cycles_i == 64'd1 || cycles_i <= idle_cycles_o)
  `VP_ASSERT(IspmSizeIsLegal, $onehot(ispm_bytes_q) && ispm_bytes_q <= VP_ISPM_MAX_SIZE)
  `VP_ASSERT(DspmSizeIsLegal, $onehot(dspm_bytes_q) && dspm_bytes_q <= VP_DSPM_MAX_SIZE)
  `VP_ASSERT(RetiresOrTraps, !(pe_retired_o && pe_trapped_o))
  `VP_ASSERT_INIT(MasksFitAWord, VP_NUM_COUNTERS <= $bits(word_t))
  `VP_ASSERT_INIT(PortNumbersFitEventSel, VP_NUM_PORTS < 16)
endmodule
