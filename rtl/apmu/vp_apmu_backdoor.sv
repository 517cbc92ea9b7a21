// Lets a simulator read and load the APMU between clock edges. It binds itself into the design, so synthesis just
// leaves this file out. Peek and poke return 0 if they refuse the address.
module vp_apmu_backdoor
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input logic          clk_i,
  input word_t         ispm_bytes_i,
  input word_t         dspm_bytes_i,
  input counter_mask_t overwrite_i  // The counters whose value is replaced in this cycle.
);
  export "DPI-C" function vp_apmu_peek;
  export "DPI-C" function vp_apmu_peek_csr;
  export "DPI-C" function vp_apmu_peek_pe;
  export "DPI-C" function vp_apmu_poke;
  export "DPI-C" function vp_apmu_take_overwritten;

  function automatic bit vp_apmu_peek(input int unsigned addr, output int unsigned word);
    word = '0;
    unique case (target_of(addr, ispm_bytes_i, dspm_bytes_i))
      TargetRegisters: word = u_registers.read(addr);
      TargetIspm:      word = u_ispm.words_q[u_ispm.index_of(addr)];
      TargetDspm:      word = u_dspm.words_q[u_dspm.index_of(addr)];
      default:         return 1'b0;
    endcase
    return 1'b1;
  endfunction

  `define VP_CSRS u_pe.u_ibex.cs_registers_i

  function automatic bit vp_apmu_peek_csr(input int unsigned number, output int unsigned word);
    word = '0;
    if (number > 32'hFFF) return 1'b0;
    case (12'(number))
      ibex_pkg::CSR_MSTATUS: begin
        word[ibex_pkg::CSR_MSTATUS_MIE_BIT]        = `VP_CSRS.mstatus_q.mie;
        word[ibex_pkg::CSR_MSTATUS_MPIE_BIT]       = `VP_CSRS.mstatus_q.mpie;
        word[ibex_pkg::CSR_MSTATUS_MPP_BIT_LOW+:2] = `VP_CSRS.mstatus_q.mpp;
        word[ibex_pkg::CSR_MSTATUS_MPRV_BIT]       = `VP_CSRS.mstatus_q.mprv;
        word[ibex_pkg::CSR_MSTATUS_TW_BIT]         = `VP_CSRS.mstatus_q.tw;
      end
      ibex_pkg::CSR_MCAUSE: begin
        word = {`VP_CSRS.mcause_q.irq_ext, 26'b0, `VP_CSRS.mcause_q.lower_cause};
        if (`VP_CSRS.mcause_q.irq_int) word[31:5] = '1;
      end
      ibex_pkg::CSR_MTVEC:    word = `VP_CSRS.mtvec_q;
      ibex_pkg::CSR_MSCRATCH: word = `VP_CSRS.mscratch_q;
      ibex_pkg::CSR_MEPC:     word = `VP_CSRS.mepc_q;
      ibex_pkg::CSR_MTVAL:    word = `VP_CSRS.mtval_q;
      ibex_pkg::CSR_MCYCLE:   word = `VP_CSRS.mhpmcounter[0][31:0];
      ibex_pkg::CSR_MIE: begin
        {word[3], word[7], word[11], word[30:16]} = `VP_CSRS.mie_q;
      end
      ibex_pkg::CSR_MCOUNTINHIBIT: word = `VP_CSRS.mcountinhibit;
      ibex_pkg::CSR_CPUCTRLSTS:    word = 32'(`VP_CSRS.cpuctrlsts_part_q);
      default:                     return 1'b0;
    endcase
    return 1'b1;
  endfunction

  // The first fields of the PE in models/monitor/apmu_state.h. 0 unless it is held, waits, or can repeat its instruction.
  function automatic bit vp_apmu_peek_pe(output int unsigned runs, output int unsigned pc,
                                         output int unsigned privilege);
    logic has_acted = !u_pe.u_ibex.instr_new_id
        && u_pe.insn[6:0] inside {ibex_pkg::OPCODE_LOAD, ibex_pkg::OPCODE_STORE, ibex_pkg::OPCODE_COUNTER};
    logic executes = u_pe.insn_valid && u_pe.u_ibex.id_stage_i.controller_i.ctrl_fsm_cs == ibex_pkg::DECODE;
    runs      = 32'(!u_pe.held_o);
    pc        = u_pe.held_o ? '0 : u_pe.pc_o;
    privilege = 32'(`VP_CSRS.priv_lvl_q);
    return u_pe.held_o || (!u_pe.hold && (u_pe.wait_o != WaitNone || (executes && !has_acted)));
  endfunction

  `undef VP_CSRS

  // What a loader and a sampler need, and no more. Every write is made right here, since Verilator updates the logic
  // behind a variable only if an exported function writes it itself.
  function automatic bit vp_apmu_poke(input int unsigned addr, input int unsigned word);
    target_e target = target_of(addr, ispm_bytes_i, dspm_bytes_i);
    word_t name = u_registers.register_of(addr);
    counter_index_t index = u_registers.counter_of(addr);
    if (target == TargetIspm) u_ispm.words_q[u_ispm.index_of(addr)] = word;
    else if (target == TargetDspm) u_dspm.words_q[u_dspm.index_of(addr)] = word;
    else if (target != TargetRegisters) return 1'b0;
    else if (addr == VP_APMU_STATUS) u_registers.status_q = word;
    else if (addr == VP_APMU_BOOT_ADDRESS) u_registers.boot_addr_q = word;
    else if (name == VP_APMU_COUNTER0 + VP_COUNTER_EVENT_SEL) u_registers.event_sel_o[index] = word;
    else if (name == VP_APMU_COUNTER0 + VP_COUNTER_VALUE) begin
      u_counters.value_o[index]    = value_t'(word);
      u_counters.overflow_o[index] = (word & VP_COUNTER_OVERFLOW) != '0;
      u_counters.pending_o[index]  = (word & VP_COUNTER_PENDING) != '0;
    end else if (name == VP_APMU_COUNTER0 + VP_COUNTER_EVENT_INFO) begin
      u_registers.event_info_o[index]  = word;
      u_registers.info_enable_o[index] = word[VP_INFO_ENABLE_SHIFT];
      u_registers.irq_enable_o[index]  = word[VP_INFO_IRQ_ENABLE_SHIFT];
    end else return 1'b0;
    return 1'b1;
  endfunction

  counter_mask_t overwritten;

  /* verilator lint_off BLKSEQ */
  always @(posedge clk_i) overwritten |= overwrite_i;
  /* verilator lint_on BLKSEQ */

  function automatic int unsigned vp_apmu_take_overwritten();
    vp_apmu_take_overwritten = overwritten;
    overwritten = '0;
  endfunction
endmodule

bind vp_apmu vp_apmu_backdoor u_backdoor (
  .clk_i,
  .ispm_bytes_i,
  .dspm_bytes_i,
  .overwrite_i(pe_counter_write | bus_counter_write | {VP_NUM_COUNTERS{reload}})
);
