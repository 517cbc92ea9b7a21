// Part of vp_tile: lets a simulator read the CSRs, and read and write the data cache and the EVU. Simulation only.

`ifndef SYNTHESIS
export "DPI-C" function vp_tile_peek_dcache;

localparam int unsigned SetBits = DCACHE_INDEX_WIDTH - std_cache_pkg::DCACHE_BYTE_OFFSET;

`define VP_WAY_HITS(WAY) (state[8*WAY+1] && `VP_DCACHE.sram_block[WAY].tag_sram.words[set] == tag)
`define VP_PEEK_WAY(WAY) \
  if (`VP_WAY_HITS(WAY)) begin \
    {high, low} = `VP_DCACHE.sram_block[WAY].data_sram.words[set]; \
    return 32'(state[8*WAY+:3]); \
  end

// The state of line number `line`, {shared, valid, dirty}, and its data in two halves. 0 if the cache lacks it.
function automatic int unsigned vp_tile_peek_dcache(input longint unsigned line, output longint unsigned low,
                                                    output longint unsigned high);
  logic [SetBits-1:0] set = SetBits'(line);
  logic [DCACHE_TAG_WIDTH-1:0] tag = DCACHE_TAG_WIDTH'(line >> SetBits);
  /* verilator lint_off UNUSEDSIGNAL */
  logic [63:0] state = `VP_DCACHE.valid_dirty_sram.words[set];  // A byte per way.
  /* verilator lint_on UNUSEDSIGNAL */
  {high, low} = '0;
  `VP_PEEK_WAY(0)
  `VP_PEEK_WAY(1)
  `VP_PEEK_WAY(2)
  `VP_PEEK_WAY(3)
  `VP_PEEK_WAY(4)
  `VP_PEEK_WAY(5)
  `VP_PEEK_WAY(6)
  `VP_PEEK_WAY(7)
  return 0;
endfunction

export "DPI-C" function vp_tile_poke_dcache;

`define VP_POKE_WAY(WAY) \
  if (`VP_WAY_HITS(WAY)) `VP_DCACHE.sram_block[WAY].data_sram.words[set][8*address[3:0]+:8] = value;

/* verilator lint_off UNUSEDSIGNAL */
function automatic void vp_tile_poke_dcache(input longint unsigned address, input byte unsigned value);
  logic [SetBits-1:0] set = SetBits'(address >> std_cache_pkg::DCACHE_BYTE_OFFSET);
  logic [DCACHE_TAG_WIDTH-1:0] tag = DCACHE_TAG_WIDTH'(address >> DCACHE_INDEX_WIDTH);
  logic [63:0] state = `VP_DCACHE.valid_dirty_sram.words[set];
  `VP_POKE_WAY(0)
  `VP_POKE_WAY(1)
  `VP_POKE_WAY(2)
  `VP_POKE_WAY(3)
  `VP_POKE_WAY(4)
  `VP_POKE_WAY(5)
  `VP_POKE_WAY(6)
  `VP_POKE_WAY(7)
endfunction
/* verilator lint_on UNUSEDSIGNAL */

`undef VP_POKE_WAY
`undef VP_PEEK_WAY
`undef VP_WAY_HITS

export "DPI-C" function vp_tile_peek_csr;
export "DPI-C" function vp_tile_peek_privilege;

`define VP_CSR(NAME) (next ? i_cva6.csr_regfile_i.NAME``_d : i_cva6.csr_regfile_i.NAME``_q)

// A CSR in this cycle or in the `next`; mcycle always in the next. 0 if it is not one of these.
function automatic bit vp_tile_peek_csr(input int unsigned number, input bit next, output longint unsigned value);
  logic [63:0] pending = `VP_CSR(mip) | 64'(external_irq_q[1]) << riscv::IRQ_S_EXT;
  logic [7:0] fcsr = 8'(`VP_CSR(fcsr));
  value = '0;
  if (number > 32'hFFF) return 1'b0;
  case (12'(number))
    riscv::CSR_FFLAGS:   value = 64'(fcsr[4:0]);
    riscv::CSR_FRM:      value = 64'(fcsr[7:5]);
    riscv::CSR_FCSR:     value = 64'(fcsr);
    riscv::CSR_SSTATUS:  value = `VP_CSR(mstatus) & SMODE_STATUS_READ_MASK;
    riscv::CSR_SIE:      value = `VP_CSR(mie) & `VP_CSR(mideleg);
    riscv::CSR_SIP:      value = pending & `VP_CSR(mideleg);
    riscv::CSR_MIP:      value = pending;
    riscv::CSR_STVEC:    value = `VP_CSR(stvec);
    riscv::CSR_SSCRATCH: value = `VP_CSR(sscratch);
    riscv::CSR_SEPC:     value = `VP_CSR(sepc);
    riscv::CSR_SCAUSE:   value = `VP_CSR(scause);
    riscv::CSR_STVAL:    value = `VP_CSR(stval);
    riscv::CSR_SATP:     value = `VP_CSR(satp);
    riscv::CSR_MSTATUS:  value = `VP_CSR(mstatus);
    riscv::CSR_MEDELEG:  value = `VP_CSR(medeleg);
    riscv::CSR_MIDELEG:  value = `VP_CSR(mideleg);
    riscv::CSR_MIE:      value = `VP_CSR(mie);
    riscv::CSR_MTVEC:    value = `VP_CSR(mtvec);
    riscv::CSR_MSCRATCH: value = `VP_CSR(mscratch);
    riscv::CSR_MEPC:     value = `VP_CSR(mepc);
    riscv::CSR_MCAUSE:   value = `VP_CSR(mcause);
    riscv::CSR_MTVAL:    value = `VP_CSR(mtval);
    riscv::CSR_MCYCLE:   value = i_cva6.csr_regfile_i.cycle_d;
    default:             return 1'b0;
  endcase
  return 1'b1;
endfunction

function automatic byte unsigned vp_tile_peek_privilege(input bit next);
  return 8'(`VP_CSR(priv_lvl));
endfunction

`undef VP_CSR

export "DPI-C" function vp_tile_peek_evu;
export "DPI-C" function vp_tile_poke_evu;

/* verilator lint_off UNUSEDSIGNAL */
function automatic int unsigned vp_tile_peek_evu(input int unsigned word);
  return i_evu.words_q[4'(word)];
endfunction

function automatic void vp_tile_poke_evu(input int unsigned word, input int unsigned value);
  i_evu.words_q[4'(word)] = value;
endfunction
/* verilator lint_on UNUSEDSIGNAL */
`endif
