// Takes the place of CVA6's memory macro, with its ports and its behaviour. Upstream cuts every memory into 64-bit
// banks and reads each of them in each cycle, which is slow to simulate.
/* verilator lint_off UNUSEDPARAM */
/* verilator lint_off UNUSEDSIGNAL */
module sram #(
  parameter int unsigned DATA_WIDTH = 64,
  parameter int unsigned USER_WIDTH = 1,
  parameter int unsigned USER_EN    = 0,  // The user bits are not stored.
  parameter int unsigned NUM_WORDS  = 1024
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         req_i,
  input  logic                         we_i,
  input  logic [$clog2(NUM_WORDS)-1:0] addr_i,
  input  logic [USER_WIDTH-1:0]        wuser_i,
  input  logic [DATA_WIDTH-1:0]        wdata_i,
  input  logic [(DATA_WIDTH+7)/8-1:0]  be_i,
  output logic [USER_WIDTH-1:0]        ruser_o,
  output logic [DATA_WIDTH-1:0]        rdata_o  // Follows the word that was read last, a cycle late.
);
  /* verilator lint_on UNUSEDPARAM */
  /* verilator lint_on UNUSEDSIGNAL */
  localparam int unsigned NumBytes = (DATA_WIDTH + 7) / 8;

  // A simulator's debugger also writes these, between clock edges.
  /* verilator lint_off BLKANDNBLK */
  /* verilator lint_off MULTIDRIVEN */
  logic [DATA_WIDTH-1:0] words[NUM_WORDS];
  /* verilator lint_on MULTIDRIVEN */
  /* verilator lint_on BLKANDNBLK */
  logic [$clog2(NUM_WORDS)-1:0] read_addr_q;
  logic written_q;

  assign ruser_o = '0;

  function automatic logic [DATA_WIDTH-1:0] merge(logic [DATA_WIDTH-1:0] old_word);
    /* verilator lint_off UNUSEDSIGNAL */
    logic [8*NumBytes-1:0] mask;
    /* verilator lint_on UNUSEDSIGNAL */
    for (int unsigned b = 0; b < NumBytes; b++) mask[8*b+:8] = {8{be_i[b]}};
    return (old_word & ~mask[DATA_WIDTH-1:0]) | (wdata_i & mask[DATA_WIDTH-1:0]);
  endfunction

  always_ff @(posedge clk_i) begin
    written_q <= req_i && we_i;
    if (req_i && !we_i) begin
      rdata_o     <= words[addr_i];
      read_addr_q <= addr_i;
    end else if (written_q) begin
      rdata_o <= words[read_addr_q];
    end
    if (req_i && we_i) words[addr_i] <= merge(words[addr_i]);
  end
endmodule
