// The LLC's own page, and its windows in the SoC control page. Gaps read as 0.
module vp_llc_registers
  import vp_llc_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  output logic        ready_o,          // A write that starts a flush waits for the one under way.
  input  logic        write_i,
  input  logic [31:0] address_i,
  input  logic [31:0] data_i,
  input  logic [3:0]  strobe_i,
  output logic [31:0] data_o,           // In the same cycle.
  output windows_t    windows_o,
  input  logic [5:0]  source_i,
  output ways_t       forbidden_ways_o,
  output logic        flush_request_o,  // Toggles.
  output ways_t       flush_ways_o,
  output ways_t       scratchpad_ways_o,
  input  logic        flushing_i,
  input  ways_t       flushed_ways_i,
  input  ways_t       failures_i
);
  localparam logic [31:0] ScratchpadWays = 32'h1040_1000;
  localparam logic [31:0] Flush = 32'h1040_1008;
  localparam logic [31:0] FlushedWays = 32'h1040_1010;
  localparam logic [31:0] SelfTest = 32'h1040_1018;
  localparam logic [31:0] Ways = 32'h1040_1020;
  localparam logic [31:0] Sets = 32'h1040_1028;
  localparam logic [31:0] Blocks = 32'h1040_1030;
  localparam logic [31:0] Version = 32'h1040_1038;
  localparam logic [31:0] WayMasks = 32'h1040_1040;
  localparam logic [31:0] CachedStart = 32'h1A10_6018;
  localparam logic [31:0] CachedEnd = 32'h1A10_601C;
  localparam logic [31:0] ScratchpadBase = 32'h1A10_6020;
  localparam int unsigned NumMaskWords = 32;

  logic [NumMaskWords-1:0][1:0][NumWays-1:0] masks_q;
  logic [31:0] mask_offset;
  logic is_mask, starts_flush;

  assign mask_offset      = address_i - WayMasks;
  assign is_mask          = mask_offset < 4 * NumMaskWords;
  assign starts_flush     = write_i && address_i inside {ScratchpadWays, Flush};
  assign ready_o          = !(starts_flush && flushing_i);
  assign forbidden_ways_o = masks_q[source_i[5:1]][source_i[0]];

  always_comb begin
    data_o = '0;
    if (valid_i) begin
      case (address_i)
        ScratchpadWays: data_o = 32'(scratchpad_ways_o);
        Flush:          data_o = flushing_i ? 32'(flush_ways_o) : '0;
        FlushedWays:    data_o = 32'(flushed_ways_i);
        SelfTest:       data_o = 32'(failures_i);
        Ways:           data_o = NumWays;
        Sets:           data_o = NumSets;
        Blocks:         data_o = LineBeats;
        Version:        data_o = 1;
        CachedStart:    data_o = {windows_o.cached_start, 6'b0};
        CachedEnd:      data_o = {windows_o.cached_end, 6'b0};
        ScratchpadBase: data_o = {windows_o.scratchpad_base, 17'b0};
        default:        data_o = is_mask ? masks_q[mask_offset[6:2]] : '0;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && write_i && ready_o) begin
      automatic logic [31:0] value = data_o;
      for (int lane = 0; lane < 4; lane++) begin
        if (strobe_i[lane]) value[8*lane+:8] = data_i[8*lane+:8];
      end
      if (starts_flush) {flush_request_o, flush_ways_o} <= {!flush_request_o, ways_t'(value)};
      if (address_i == ScratchpadWays) scratchpad_ways_o <= ways_t'(value);
      if (address_i == CachedStart) windows_o.cached_start <= value[31:6];
      if (address_i == CachedEnd) windows_o.cached_end <= value[31:6];
      if (address_i == ScratchpadBase) windows_o.scratchpad_base <= value[31:17];
      if (is_mask) masks_q[mask_offset[6:2]] <= value;
    end
    if (!rst_ni) begin
      {masks_q, flush_request_o, flush_ways_o, scratchpad_ways_o} <= '0;
      windows_o <= '{
        cached_start: 26'(32'h8000_0000 >> 6),
        cached_end: 26'(32'hA000_0000 >> 6),
        scratchpad_base: 15'(32'h7000_0000 >> 17)
      };
    end
  end
endmodule
