// Counts from 0 to period - 1, and asks for a reload of the counters in the last cycle. A period of 0 stops it.
module vp_apmu_timer (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [63:0] cycles_i,     // Above 1 only up to remaining_o.
  input  logic [63:0] period_i,
  output logic [63:0] timer_o,
  output logic        reload_o,
  output logic [63:0] remaining_o   // The cycles before the next reload; all ones if there is none.
);
  always_comb begin
    if (period_i == '0) remaining_o = '1;
    else if (timer_o >= period_i) remaining_o = '0;
    else remaining_o = period_i - 64'd1 - timer_o;
  end

  assign reload_o = remaining_o == '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) timer_o <= '0;
    else if (reload_o) timer_o <= '0;
    else if (period_i != '0) timer_o <= timer_o + cycles_i;
  end
endmodule
