// A single-port memory that starts out as zeros. The bus wins over the PE, which must then ask again.
module vp_apmu_scratchpad
  import vp_apmu_pkg::*;
  import vp_apmu_errata_pkg::*;
#(
  parameter int unsigned Bytes = 4096
) (
  input  logic    clk_i,
  input  word_t   base_i,
  input  logic    bus_req_i,
  input  access_t bus_access_i,
  input  bank_t   bus_bank_i,  // 0, but for an erratum.
  input  logic    pe_req_i,
  input  access_t pe_access_i,
  output word_t   rdata_o   // In the cycle after.
);
  localparam int unsigned BankWords = Bytes / 4;
  localparam int unsigned Words = BankWords << $bits(bank_t);
  typedef logic [$clog2(Words)-1:0] index_t;

  word_t words_q[Words];

  initial begin
    for (int unsigned i = 0; i < Words; i++) words_q[i] = '0;
  end

  function automatic index_t index_of(word_t addr);
    return index_t'(((addr - base_i) >> 2) % BankWords);
  endfunction

  always_ff @(posedge clk_i) begin
    if (bus_req_i || pe_req_i) begin
      automatic access_t access = bus_req_i ? bus_access_i : pe_access_i;
      automatic index_t index = index_of(access.addr) + index_t'(bus_req_i ? bus_bank_i * BankWords : 0);
      rdata_o <= words_q[index];
      if (access.write) words_q[index] <= merged(words_q[index], access.wdata, access.strobe);
    end
  end
endmodule
