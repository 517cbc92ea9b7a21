// Part of vp_tile: brings commits, traps and stores out of CVA6.

// The scoreboard does not keep a load's address.
logic [63:0] load_vaddr_q[NR_SB_ENTRIES];

always_ff @(posedge clk_i) begin
  if (`VP_LSU.pop_ld) load_vaddr_q[i_cva6.lsu_addr_trans_id] <= i_cva6.lsu_addr;
end

assign commit_o = i_cva6.commit_ack;

for (genvar port = 0; port < 2; port++) begin : gen_commit_port
  assign commit_load_o[port]       = i_cva6.commit_instr_id_commit[port].fu == LOAD;
  assign commit_pc_o[port]         = i_cva6.commit_instr_id_commit[port].pc;
  assign commit_instr_o[port]      = i_cva6.commit_instr_id_commit[port].ex.tval[31:0];
  assign commit_rd_o[port]         = i_cva6.we_gpr_commit_id[port] || i_cva6.we_fpr_commit_id[port]
      ? {i_cva6.we_fpr_commit_id[port], i_cva6.waddr_commit_id[port]} : '0;
  assign commit_rd_data_o[port]    = i_cva6.wdata_commit_id[port];
  assign commit_load_vaddr_o[port] = load_vaddr_q[i_cva6.commit_instr_id_commit[port].trans_id];
end

assign privilege_o     = i_cva6.priv_lvl;
assign trap_o          = i_cva6.ex_commit.valid;
assign trap_cause_o    = i_cva6.ex_commit.cause;
assign trap_tval_o     = i_cva6.ex_commit.tval;
assign trap_return_o   = i_cva6.eret;
assign timer_enabled_o = i_cva6.irq_ctrl_csr_id.mie[riscv::IRQ_M_TIMER];

`define VP_STORE_BUFFER `VP_LSU.i_store_unit.store_buffer_i
`define VP_OLDEST_STORE `VP_STORE_BUFFER.speculative_queue_q[`VP_STORE_BUFFER.speculative_read_pointer_q]

// An atomic counts as a store if its operand is what it stored. The result is 0 for a store-conditional that succeeded.
logic atomic_stores;
assign atomic_stores = i_cva6.amo_req.amo_op == AMO_SWAP
    || (i_cva6.amo_req.amo_op inside {AMO_SC, AMO_ADD, AMO_OR, AMO_XOR} && i_cva6.amo_resp.result == '0);

always_comb begin
  store_o       = i_cva6.lsu_commit_commit_ex;
  store_paddr_o = 64'(`VP_OLDEST_STORE.address);
  store_data_o  = `VP_OLDEST_STORE.data;
  store_size_o  = `VP_OLDEST_STORE.data_size;
  if (i_cva6.amo_resp.ack && atomic_stores) begin
    store_o       = 1'b1;
    store_paddr_o = i_cva6.amo_req.operand_a;
    store_data_o  = i_cva6.amo_req.operand_b << {i_cva6.amo_req.operand_a[2:0], 3'b0};
    store_size_o  = i_cva6.amo_req.size;
  end
end

// An atomic never enters the store buffer, and is complete when it commits.
assign store_taken_o = i_cva6.dcache_req_ports_cache_ex[2].data_gnt || (store_o && i_cva6.amo_resp.ack);

localparam logic [3:0] MissHandlerIdle = 4'd0;
assign dcache_missing_o = `VP_DCACHE.i_miss_handler.state_q != MissHandlerIdle;

`undef VP_OLDEST_STORE
`undef VP_STORE_BUFFER
