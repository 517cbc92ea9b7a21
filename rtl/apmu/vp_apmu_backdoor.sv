// Lets a simulator read and load the APMU between clock edges. It binds itself into the design, so synthesis just
// leaves this file out. Both functions return 0 if they refuse the address.
module vp_apmu_backdoor
  import vp_pkg::*;
  import vp_apmu_pkg::*;
(
  input word_t ispm_bytes_i,
  input word_t dspm_bytes_i
);
  export "DPI-C" function vp_apmu_peek;
  export "DPI-C" function vp_apmu_poke;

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

  // Only what a loader needs: programming the counters is for guest code.
  function automatic bit vp_apmu_poke(input int unsigned addr, input int unsigned word);
    target_e target = target_of(addr, ispm_bytes_i, dspm_bytes_i);
    if (target == TargetIspm) u_ispm.words_q[u_ispm.index_of(addr)] = word;
    else if (target == TargetDspm) u_dspm.words_q[u_dspm.index_of(addr)] = word;
    else if (addr == VP_APMU_STATUS) u_registers.status_q = word;
    else if (addr == VP_APMU_BOOT_ADDRESS) u_registers.boot_addr_q = word;
    else return 1'b0;
    return 1'b1;
  endfunction
endmodule

bind vp_apmu vp_apmu_backdoor u_backdoor (.ispm_bytes_i, .dspm_bytes_i);
