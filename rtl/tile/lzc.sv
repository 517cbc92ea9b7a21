// Takes the place of CVA6's leading or trailing zero counter, with its ports and its behaviour. Upstream's tree of
// single bits is slow to simulate, and the divider and the PMP have 26 wide ones.
module lzc #(
  parameter int unsigned WIDTH     = 2,     // 2 or more.
  parameter bit          MODE      = 1'b0,  // 0 counts trailing zeros, 1 leading zeros.
  parameter int unsigned CNT_WIDTH = $clog2(WIDTH)
) (
  input  logic [WIDTH-1:0]     in_i,
  output logic [CNT_WIDTH-1:0] cnt_o,
  output logic                 empty_o
);
  // What upstream's tree happens to give for no bit at all.
  localparam int unsigned EmptyCount = WIDTH + 1 >= 2 ** CNT_WIDTH ? WIDTH - 1 : 0;

  function automatic logic [CNT_WIDTH-1:0] count(logic [WIDTH-1:0] bits);
    count = '0;
    for (int step = CNT_WIDTH - 1; step >= 0; step--) begin
      if (MODE ? bits >> (WIDTH - 2 ** step) == '0 : bits << (WIDTH - 2 ** step) == '0) begin
        bits        = MODE ? bits << 2 ** step : bits >> 2 ** step;
        count[step] = 1'b1;
      end
    end
  endfunction

  assign empty_o = in_i == '0;

  always_comb begin
    if (empty_o) cnt_o = CNT_WIDTH'(EmptyCount);
    else if (in_i[MODE ? WIDTH - 1 : 0]) cnt_o = '0;
    else cnt_o = count(in_i);
  end
endmodule
