// Turns the reads or the writes of an AXI4 link into request and response packets, in the cycle of the trigger.
// Traffic outside DRAM gives empty packets, which take their turn like any other.
module vp_spu_direction
  import vp_pkg::*;
  import vp_spu_pkg::*;
#(
  parameter int unsigned RequestEvent  = VP_SPU_READ_REQUEST,
  parameter int unsigned ResponseEvent = VP_SPU_READ_RESPONSE
) (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  stamp_t        now_i,
  input  logic [3:0]    source_shift_i,
  input  logic [3:0]    source_mask_i,

  // AR or AW
  input  logic          req_valid_i,
  input  logic          req_ready_i,
  input  axi_id_t       req_id_i,
  input  logic [63:0]   req_addr_i,
  input  logic [7:0]    req_len_i,
  input  logic [2:0]    req_size_i,

  // The last R beat, or B
  input  logic          rsp_valid_i,
  input  logic          rsp_ready_i,
  input  axi_id_t       rsp_id_i,

  output logic          request_o,
  output event_packet_t request_packet_o,
  output logic          response_o,
  output event_packet_t response_packet_o
);
  // A transfer triggers in its first cycle only, however long it waits for ready.
  logic req_waiting_q, rsp_waiting_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      req_waiting_q <= 1'b0;
      rsp_waiting_q <= 1'b0;
    end else begin
      req_waiting_q <= req_valid_i && !req_ready_i;
      rsp_waiting_q <= rsp_valid_i && !rsp_ready_i;
    end
  end

  logic request_in_dram, response_in_dram;
  stamp_t latency;

  assign request_o       = req_valid_i && !req_waiting_q;
  assign request_in_dram = req_addr_i - 64'(VP_DRAM_BASE) < 64'(VP_DRAM_SIZE);

  vp_spu_table u_table (
    .clk_i,
    .rst_ni,
    .now_i,
    .request_i        (request_o),
    .request_id_i     (req_id_i),
    .request_in_dram_i(request_in_dram),
    .response_i       (rsp_valid_i && !rsp_waiting_q),
    .response_id_i    (rsp_id_i),
    .found_o          (response_o),
    .in_dram_o        (response_in_dram),
    .latency_o        (latency)
  );

  function automatic event_packet_t packet(logic [3:0] event_id, axi_id_t axi_id, logic [15:0] info);
    return '{source: 4'(axi_id >> source_shift_i) & source_mask_i, info: {1'b1, info}, id: event_id};
  endfunction

  always_comb begin
    request_packet_o  = '0;
    response_packet_o = '0;
    if (request_o && request_in_dram) begin
      request_packet_o =
          packet(4'(RequestEvent), req_id_i, {req_addr_i[5:0] != '0, (15'(req_len_i) + 15'd1) << req_size_i});
    end
    if (response_o && response_in_dram) response_packet_o = packet(4'(ResponseEvent), rsp_id_i, latency);
  end
endmodule
