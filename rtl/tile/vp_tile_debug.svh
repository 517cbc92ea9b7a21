// Part of vp_tile: lets debug transport see the data cache, and read and write the EVU's registers. Simulation only.

`ifndef SYNTHESIS
export "DPI-C" function vp_tile_peek_dcache;

`define VP_PEEK_WAY(WAY) \
  if (state[8*WAY+1] && `VP_DCACHE.sram_block[WAY].tag_sram.words[set] == tag) begin \
    {high, low} = `VP_DCACHE.sram_block[WAY].data_sram.words[set]; \
    return 32'(state[8*WAY+:3]); \
  end

// The state of line number `line`, {shared, valid, dirty}, and its data in two halves. 0 if the cache lacks it.
function automatic int unsigned vp_tile_peek_dcache(input longint unsigned line, output longint unsigned low,
                                                    output longint unsigned high);
  localparam int unsigned SetBits = DCACHE_INDEX_WIDTH - std_cache_pkg::DCACHE_BYTE_OFFSET;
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

`undef VP_PEEK_WAY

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
