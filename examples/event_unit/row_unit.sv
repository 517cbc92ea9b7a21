// Tells whether each request to DRAM falls into the same 2 KiB row as the last one of its channel. A read and a write
// can come in one cycle, so it shows both ways to send two events at once. A real unit would choose one.
module row_unit (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [1:0]  valid_i,          // Bit 0 is the read channel, and bit 1 the write channel.
  input  logic [16:0] row_i[2],
  output logic [3:0]  parallel_id_o[2], // A port for each channel: 0 for no event, 1 for a hit and 2 for a miss.
  output logic [16:0] parallel_info_o[2],
  output logic [3:0]  multi_hot_id_o    // One port, with a bit for each of the four events.
);
  for (genvar c = 0; c < 2; c++) begin : g_channel
    logic [16:0] row_q;
    logic hit_q, miss_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        {row_q, hit_q, miss_q} <= '0;
      end else begin
        hit_q  <= valid_i[c] && row_i[c] == row_q;
        miss_q <= valid_i[c] && row_i[c] != row_q;
        if (valid_i[c]) row_q <= row_i[c];
      end
    end

    assign parallel_id_o[c]       = hit_q ? 4'd1 : miss_q ? 4'd2 : 4'd0;
    assign parallel_info_o[c]     = row_q;
    assign multi_hot_id_o[2*c+:2] = {miss_q, hit_q};
  end
endmodule
