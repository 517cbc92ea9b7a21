// Part of vp_tile: the EVU's events, by code.

logic [31:0] events;

`define VP_WALKER `VP_LSU.gen_mmu_sv39.i_cva6_mmu.i_ptw
logic walk_done;
assign walk_done = `VP_WALKER.itlb_update_o.valid || `VP_WALKER.dtlb_update_o.valid;

always_comb begin
  events = '0;
  events[VP_EVU_ICACHE_MISS]      = i_cva6.icache_miss_cache_perf;
  events[VP_EVU_DCACHE_MISS]      = `VP_DCACHE.i_miss_handler.fill_wanted;
  events[VP_EVU_ITLB_MISS]        = i_cva6.itlb_miss_ex_perf;
  events[VP_EVU_DTLB_MISS]        = i_cva6.dtlb_miss_ex_perf;
  events[VP_EVU_TRAP]             = trap_o;
  events[VP_EVU_TRAP_RETURN]      = trap_return_o;
  events[VP_EVU_MISPREDICT]       = i_cva6.resolved_branch.valid && i_cva6.resolved_branch.is_mispredict;
  events[VP_EVU_BRANCH_EXCEPTION] = i_cva6.flu_exception_ex_id.valid;
  events[VP_EVU_SCOREBOARD_FULL]  = i_cva6.sb_full;
  events[VP_EVU_FETCH_EMPTY]      = !i_cva6.fetch_valid_if_id;
  events[VP_EVU_ICACHE_REQUEST]   = i_cva6.icache_dreq_if_cache.req;
  events[VP_EVU_DCACHE_EVICTION]  = `VP_DCACHE.i_miss_handler.lfsr_enable;
  events[VP_EVU_TLB_FLUSH]        = i_cva6.flush_tlb_ctrl_ex;
  events[VP_EVU_ISSUE_STALL]      = i_cva6.issue_stage_i.i_issue_read_operands.stall
                                    && i_cva6.issue_stage_i.i_issue_read_operands.issue_instr_valid_i;
  events[VP_EVU_WALK]             = i_cva6.itlb_miss_ex_perf || i_cva6.dtlb_miss_ex_perf;
  events[VP_EVU_WALK_READ]        = `VP_WALKER.req_port_o.data_req && `VP_WALKER.req_port_i.data_gnt;
  events[VP_EVU_WALK_4K]          = walk_done && !`VP_WALKER.dtlb_update_o.is_2M && !`VP_WALKER.dtlb_update_o.is_1G;
  events[VP_EVU_WALK_2M]          = walk_done && `VP_WALKER.dtlb_update_o.is_2M;
  events[VP_EVU_WALK_1G]          = walk_done && `VP_WALKER.dtlb_update_o.is_1G;
  events[VP_EVU_WALK_FAULT]       = `VP_WALKER.ptw_error_o || `VP_WALKER.ptw_access_exception_o;

  for (int unsigned port = 0; port < 3; port++) begin
    events[VP_EVU_DCACHE_REQUEST] |= i_cva6.dcache_req_ports_ex_cache[port].data_req;
  end

  for (int unsigned port = 0; port < 2; port++) begin
    if (commit_o[port]) begin
      automatic fu_t unit = i_cva6.commit_instr_id_commit[port].fu;
      automatic fu_op op = i_cva6.commit_instr_id_commit[port].op;
      automatic logic [REG_ADDR_SIZE-1:0] rd = i_cva6.commit_instr_id_commit[port].rd;
      events[VP_EVU_LOAD]    |= unit == LOAD;
      events[VP_EVU_STORE]   |= unit == STORE;
      events[VP_EVU_INTEGER] |= unit == ALU || unit == MULT;
      events[VP_EVU_FLOAT]   |= unit == FPU;
      events[VP_EVU_BRANCH]  |= unit == CTRL_FLOW;
      // The decoder leaves jal with the default operation.
      events[VP_EVU_CALL]    |= unit == CTRL_FLOW && (op == ADD || op == JALR) && (rd == 'd1 || rd == 'd5);
      events[VP_EVU_RETURN]  |= op == JALR && rd == '0;
    end
  end
end

`undef VP_WALKER
