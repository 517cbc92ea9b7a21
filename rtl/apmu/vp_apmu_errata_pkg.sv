// The bugs of the board's APMU, as docs/board.md lists them. Without `errata`, each function gives the intended design.
// The hang on a wild access is not here: the SoC never answers the manager port.
package vp_apmu_errata_pkg;
  import vp_pkg::*;
  import vp_apmu_pkg::*;

  // The first fetch after reset is granted and never answered. Ibex then credits each word to the request before it, so
  // it executes the word at PC + 4, and has one of its two request slots left.
  function automatic logic loses_fetch(logic errata, logic has_fetched);
    return errata && !has_fetched;
  endfunction

  // The Event Info word that a counter obeys.
  function automatic word_t obeyed(logic errata, word_t event_info);
    word_t opcode = opcode_of(event_info);
    if (errata) begin
      case (opcode)
        VP_OP_KEEP_MIN:    opcode = VP_OP_KEEP_MAX;
        VP_OP_ADD_CMP_EQ:  opcode = VP_OP_INCR_CMP_EQ;
        VP_OP_ADD_CMP_NEQ: opcode = VP_OP_INCR_CMP_NEQ;
        default:           ;
      endcase
    end
    return (event_info & ~(32'h1F << VP_INFO_OP_SHIFT)) | (opcode << VP_INFO_OP_SHIFT);
  endfunction

  // A disabled interrupt line keeps its level.
  function automatic counter_mask_t stuck_lines(logic errata, counter_mask_t lines, counter_mask_t enabled);
    return errata ? lines & ~enabled : '0;
  endfunction

  // On the bus, each byte address of a scratchpad selects a word of its own. The PE sees those of bank 0.
  typedef logic [1:0] bank_t;

  function automatic bank_t bank_of(logic errata, logic [3:0] strobe);
    if (!errata || strobe[0]) return 2'd0;
    if (strobe[1]) return 2'd1;
    if (strobe[2]) return 2'd2;
    return strobe[3] ? 2'd3 : 2'd0;
  endfunction
endpackage
