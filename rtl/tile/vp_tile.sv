`include "../vp_assert.svh"

// One core: upstream CVA6 with its L1 caches, and our EVU.
//
// Every input passes a register, so the model sets the inputs of cycle t, gives one clock edge, and reads the outputs of
// cycle t. No logic has to be evaluated twice. What CVA6 has no port for is read by its hierarchical name.
module vp_tile
  import ariane_pkg::*;
  import vp_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        core_rst_ni,  // Stays low for a core that runs nothing. Its EVU still answers.
  input  logic [2:0]  hart_id_i,
  input  logic [63:0] boot_addr_i,

  input  logic [1:0]  external_irq_i,  // Machine, supervisor.
  input  logic        software_irq_i,
  input  logic        timer_irq_i,

  output logic        moving_o,  // An instruction enters or leaves a stage, so this cycle is no stall.
  output logic        wfi_o,
  output logic        quiet_o,  // In wfi with nothing moving. After a few such cycles the clock may stop.
  input  logic [63:0] slept_i,  // How many edges were left out before this one. It goes straight to the counters.

  // AXI4 manager. Bursts are incrementing, and the strobes follow from address and size.
  output logic        ar_valid_o,
  input  logic        ar_ready_i,
  output logic [3:0]  ar_id_o,
  output logic [63:0] ar_addr_o,
  output logic [7:0]  ar_len_o,
  output logic [2:0]  ar_size_o,
  output logic        ar_lock_o,
  output logic [1:0]  ar_kind_o,  // A vp_ace_pkg::read_kind_e, for the data cache's ID.
  input  logic        r_valid_i,
  output logic        r_ready_o,
  input  logic [3:0]  r_id_i,
  input  logic [63:0] r_data_i,
  input  logic        r_last_i,
  input  logic        r_shared_i,
  output logic        aw_valid_o,
  input  logic        aw_ready_i,
  output logic [3:0]  aw_id_o,
  output logic [63:0] aw_addr_o,
  output logic [7:0]  aw_len_o,
  output logic [2:0]  aw_size_o,
  output logic        aw_lock_o,
  output logic [5:0]  aw_atop_o,
  output logic        w_valid_o,
  input  logic        w_ready_i,
  output logic [63:0] w_data_o,
  input  logic        b_valid_i,
  output logic        b_ready_o,
  input  logic [3:0]  b_id_i,
  input  logic        b_exokay_i,

  // A snoop and its answer, as in vp_ace_pkg.
  input  logic         snoop_valid_i,
  input  logic         snoop_invalidate_i,
  input  logic [51:0]  snoop_line_i,
  output logic         answer_valid_o,
  output logic         answer_hit_o,
  output logic         answer_dirty_o,
  output logic [127:0] answer_data_o,

  // The EVU's registers and its packet.
  input  logic [3:0]  evu_word_i,
  input  logic [3:0]  evu_write_bytes_i,
  input  logic [31:0] evu_wdata_i,
  output logic [31:0] evu_rdata_o,
  output logic [$bits(event_packet_t)-1:0] evu_packet_o,

  // The two commit ports. Port 0 shows the oldest instruction, also while it cannot commit.
  output logic [1:0]  commit_o,
  output logic [1:0]  commit_load_o,
  output logic [63:0] commit_pc_o[2],
  output logic [31:0] commit_instr_o[2],
  output logic [5:0]  commit_rd_o[2],  // 0 if no register is written. The FPU's are 32 to 63.
  output logic [63:0] commit_rd_data_o[2],
  output logic [63:0] commit_load_vaddr_o[2],
  output logic [1:0]  privilege_o,
  output logic        trap_o,
  output logic [63:0] trap_cause_o,
  output logic [63:0] trap_tval_o,
  output logic        trap_return_o,
  output logic        timer_enabled_o,

  // A store commits, or an atomic that stores its operand. The data lies in its byte lanes.
  output logic        store_o,
  output logic [63:0] store_paddr_o,
  output logic [63:0] store_data_o,
  output logic [1:0]  store_size_o,
  output logic        store_taken_o,  // The data cache takes the oldest committed store.
  output logic        dcache_missing_o
);
  // Everything but DRAM is non-idempotent, so that a squashed load never reaches a device or an unmapped address.
  localparam logic [63:0] DramEnd = 64'(VP_DRAM_BASE) + 64'(VP_DRAM_SIZE);
  localparam int unsigned RuleBits = NrMaxRules * 64;

  function automatic ariane_cfg_t core_config();
    ariane_cfg_t cfg = ArianeDefaultConfig;
    cfg.NrNonIdempotentRules  = 2;
    cfg.NonIdempotentAddrBase = RuleBits'({DramEnd, 64'h0});
    cfg.NonIdempotentLength   = RuleBits'({-DramEnd, 64'(VP_DRAM_BASE)});
    cfg.NrExecuteRegionRules  = 2;
    cfg.ExecuteRegionAddrBase = RuleBits'({64'(VP_DRAM_BASE), 64'(VP_SRAM_BASE)});
    cfg.ExecuteRegionLength   = RuleBits'({64'(VP_DRAM_SIZE), 64'(VP_SRAM_SIZE)});
    cfg.NrCachedRegionRules   = 1;
    cfg.CachedRegionAddrBase  = RuleBits'(VP_DRAM_BASE);
    cfg.CachedRegionLength    = RuleBits'(VP_DRAM_SIZE);
    return cfg;
  endfunction

  // Upstream's data cache uses AXI ID 12, the board's 7. The SPU reports bit 0 of it.
  localparam logic [3:0] UpstreamDataId = 4'd12;
  localparam logic [3:0] BoardDataId = 4'd7;

  function automatic logic [3:0] to_board(logic [3:0] id);
    return id == UpstreamDataId ? BoardDataId : id;
  endfunction

  function automatic logic [3:0] to_upstream(logic [3:0] id);
    return id == BoardDataId ? UpstreamDataId : id;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  ariane_axi::req_t axi_req;
  cvxif_pkg::cvxif_req_t cvxif_req;
  /* verilator lint_on UNUSEDSIGNAL */
  ariane_axi::resp_t axi_resp_q;
  vp_ace_pkg::to_cache_t ace_q;
  vp_ace_pkg::from_cache_t ace;
  logic [2:0] hart_id_q;
  logic [1:0] external_irq_q;
  logic software_irq_q, timer_irq_q;
  logic [63:0] boot_addr_q;
  logic [3:0] evu_word_q, evu_write_bytes_q;
  logic [31:0] evu_wdata_q;

  always_ff @(posedge clk_i) begin
    hart_id_q         <= hart_id_i;
    boot_addr_q       <= boot_addr_i;
    external_irq_q    <= external_irq_i;
    software_irq_q    <= software_irq_i;
    timer_irq_q       <= timer_irq_i;
    evu_word_q        <= evu_word_i;
    evu_write_bytes_q <= evu_write_bytes_i;
    evu_wdata_q       <= evu_wdata_i;
    ace_q.snoop       <= '{valid: snoop_valid_i, invalidate: snoop_invalidate_i, line: snoop_line_i};
    if (r_valid_i && r_id_i == BoardDataId) ace_q.fill_shared <= r_shared_i;
    axi_resp_q <= '{
        aw_ready: aw_ready_i,
        ar_ready: ar_ready_i,
        w_ready: w_ready_i,
        b_valid: b_valid_i,
        b: '{id: to_upstream(b_id_i), resp: {1'b0, b_exokay_i}, user: '0},
        r_valid: r_valid_i,
        r: '{id: to_upstream(r_id_i), data: r_data_i, resp: '0, last: r_last_i, user: '0}
    };
  end

  cva6 #(
    .ArianeCfg(core_config())
  ) i_cva6 (
    .clk_i,
    .rst_ni      (core_rst_ni),
    .boot_addr_i (boot_addr_q),
    .hart_id_i   (64'(hart_id_q)),
    .irq_i       (external_irq_q),
    .ipi_i       (software_irq_q),
    .time_irq_i  (timer_irq_q),
    .debug_req_i (1'b0),
    .slept_i,
    .ace_i       (ace_q),
    .ace_o       (ace),
    .cvxif_req_o (cvxif_req),
    .cvxif_resp_i('0),
    .axi_req_o   (axi_req),
    .axi_resp_i  (axi_resp_q)
  );

  assign ar_valid_o = axi_req.ar_valid;
  assign ar_id_o    = to_board(axi_req.ar.id);
  assign ar_addr_o  = axi_req.ar.addr;
  assign ar_len_o   = axi_req.ar.len;
  assign ar_size_o  = axi_req.ar.size;
  assign ar_lock_o  = axi_req.ar.lock;
  assign ar_kind_o  = ace.read_kind;
  assign r_ready_o  = axi_req.r_ready;
  assign aw_valid_o = axi_req.aw_valid;
  assign aw_id_o    = to_board(axi_req.aw.id);
  assign aw_addr_o  = axi_req.aw.addr;
  assign aw_len_o   = axi_req.aw.len;
  assign aw_size_o  = axi_req.aw.size;
  assign aw_lock_o  = axi_req.aw.lock;
  assign aw_atop_o  = axi_req.aw.atop;
  assign w_valid_o  = axi_req.w_valid;
  assign w_data_o   = axi_req.w.data;
  assign b_ready_o  = axi_req.b_ready;

  assign {answer_data_o, answer_valid_o, answer_hit_o, answer_dirty_o} = ace.answer;

  `define VP_DCACHE i_cva6.i_cache_subsystem.i_nbdcache
  `define VP_LSU i_cva6.ex_stage_i.lsu_i
  `include "vp_tile_commits.svh"
  `include "vp_tile_events.svh"
  `include "vp_tile_debug.svh"

  localparam logic [2:0] IcacheIdle = 3'd1;

  assign moving_o = (i_cva6.fetch_valid_if_id && i_cva6.fetch_ready_id_if) || i_cva6.issue_instr_issue_id
      || i_cva6.wt_valid_ex_id != '0 || commit_o != '0;
  assign wfi_o = i_cva6.halt_csr_ctrl;
  assign quiet_o = wfi_o && !moving_o
      && !events[VP_EVU_ICACHE_REQUEST] && !events[VP_EVU_DCACHE_REQUEST]
      && i_cva6.i_cache_subsystem.i_cva6_icache_axi_wrapper.i_cva6_icache.state_q == IcacheIdle
      && `VP_DCACHE.busy == '0 && !dcache_missing_o && !ace_q.snoop.valid && i_cva6.no_st_pending_ex
      && i_cva6.ex_stage_i.mult_ready && !i_cva6.ex_stage_i.fpu_gen.fpu_i.fpu_gen.busy;
  `undef VP_DCACHE
  `undef VP_LSU

  vp_evu i_evu (
    .clk_i,
    .rst_ni,
    .events_i         (events),
    .commit_i         (commit_o),
    .commit_pc_i      (commit_pc_o),
    .reg_word_i       (evu_word_q),
    .reg_write_bytes_i(evu_write_bytes_q),
    .reg_wdata_i      (evu_wdata_q),
    .reg_rdata_o      (evu_rdata_o),
    .packet_o         (evu_packet_o)
  );

  `VP_ASSERT_STABLE(ArStable, ar_valid_o, axi_resp_q.ar_ready, {ar_id_o, ar_addr_o, ar_len_o, ar_size_o, ar_lock_o})
  `VP_ASSERT_STABLE(AwStable, aw_valid_o, axi_resp_q.aw_ready, {aw_id_o, aw_addr_o, aw_len_o, aw_size_o, aw_atop_o})
  `VP_ASSERT(CommitsInOrder, commit_o != 2'b10)
  `VP_ASSERT(CommitsOrTraps, !(commit_o[0] && trap_o))
  `VP_ASSERT(StoreIsACommit, !store_o || commit_o[0])
  `VP_ASSERT(ClockStopsOnlyWhenStill, !core_rst_ni || slept_i == '0 || !moving_o)
endmodule
