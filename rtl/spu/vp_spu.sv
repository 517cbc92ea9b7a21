`include "../vp_assert.svh"

// The AXI4 snooping unit. It only observes its link. A trigger in cycle t gives a packet in t + 2 if nothing competes.
module vp_spu
  import vp_pkg::*;
  import vp_spu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  // The clock may stop while idle_o is high and the link's pins stand still with no handshake. This is the number of
  // cycles since the last edge: 1 with a free-running clock.
  input  stamp_t        cycles_i,
  output logic          idle_o,

  // Straps: a packet's source is (AXI ID >> shift) & mask.
  input  logic [3:0]    source_shift_i,
  input  logic [3:0]    source_mask_i,

  input  logic          ar_valid_i,
  input  logic          ar_ready_i,
  input  axi_id_t       ar_id_i,
  input  logic [63:0]   ar_addr_i,
  input  logic [7:0]    ar_len_i,
  input  logic [2:0]    ar_size_i,

  input  logic          aw_valid_i,
  input  logic          aw_ready_i,
  input  axi_id_t       aw_id_i,
  input  logic [63:0]   aw_addr_i,
  input  logic [7:0]    aw_len_i,
  input  logic [2:0]    aw_size_i,

  input  logic          r_valid_i,
  input  logic          r_ready_i,
  input  axi_id_t       r_id_i,
  input  logic          r_last_i,

  input  logic          b_valid_i,
  input  logic          b_ready_i,
  input  axi_id_t       b_id_i,

  // Bit i: a packet with event ID i + 1 entered its FIFO at the last edge. A trigger for DRAM without it was lost.
  output logic [NumEvents-1:0] accepted_o,

  output event_packet_t packet_o,
  output event_packet_t next_packet_o  // packet_o of the next cycle. It depends on no input.
);
  stamp_t now_d, now_q;
  assign now_d = now_q + cycles_i;

  // Indexed by event ID - 1.
  logic [NumEvents-1:0] triggered, accepted, queued;
  event_packet_t fresh[NumEvents], oldest[NumEvents];
  logic [$clog2(NumEvents)-1:0] winner;

  vp_spu_direction #(
    .RequestEvent (VP_SPU_READ_REQUEST),
    .ResponseEvent(VP_SPU_READ_RESPONSE)
  ) u_reads (
    .clk_i,
    .rst_ni,
    .now_i            (now_d),
    .source_shift_i,
    .source_mask_i,
    .req_valid_i      (ar_valid_i),
    .req_ready_i      (ar_ready_i),
    .req_id_i         (ar_id_i),
    .req_addr_i       (ar_addr_i),
    .req_len_i        (ar_len_i),
    .req_size_i       (ar_size_i),
    .rsp_valid_i      (r_valid_i && r_last_i),
    .rsp_ready_i      (r_ready_i),
    .rsp_id_i         (r_id_i),
    .request_o        (triggered[VP_SPU_READ_REQUEST-1]),
    .request_packet_o (fresh[VP_SPU_READ_REQUEST-1]),
    .response_o       (triggered[VP_SPU_READ_RESPONSE-1]),
    .response_packet_o(fresh[VP_SPU_READ_RESPONSE-1])
  );

  vp_spu_direction #(
    .RequestEvent (VP_SPU_WRITE_REQUEST),
    .ResponseEvent(VP_SPU_WRITE_RESPONSE)
  ) u_writes (
    .clk_i,
    .rst_ni,
    .now_i            (now_d),
    .source_shift_i,
    .source_mask_i,
    .req_valid_i      (aw_valid_i),
    .req_ready_i      (aw_ready_i),
    .req_id_i         (aw_id_i),
    .req_addr_i       (aw_addr_i),
    .req_len_i        (aw_len_i),
    .req_size_i       (aw_size_i),
    .rsp_valid_i      (b_valid_i),
    .rsp_ready_i      (b_ready_i),
    .rsp_id_i         (b_id_i),
    .request_o        (triggered[VP_SPU_WRITE_REQUEST-1]),
    .request_packet_o (fresh[VP_SPU_WRITE_REQUEST-1]),
    .response_o       (triggered[VP_SPU_WRITE_RESPONSE-1]),
    .response_packet_o(fresh[VP_SPU_WRITE_RESPONSE-1])
  );

  for (genvar i = 0; i < NumEvents; i++) begin : gen_fifos
    vp_spu_fifo u_fifo (
      .clk_i,
      .rst_ni,
      .push_i  (triggered[i]),
      .packet_i(fresh[i]),
      .accept_o(accepted[i]),
      .valid_o (queued[i]),
      .packet_o(oldest[i]),
      .pop_i   (queued[i] && winner == i)
    );
  end

  vp_spu_arbiter u_arbiter (
    .clk_i,
    .rst_ni,
    .request_i(queued),
    .winner_o (winner)
  );

  assign idle_o        = queued == '0;
  assign next_packet_o = idle_o ? '0 : oldest[winner];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      now_q      <= '0;
      accepted_o <= '0;
      packet_o   <= '0;
    end else begin
      now_q      <= now_d;
      accepted_o <= accepted;
      packet_o   <= next_packet_o;
    end
  end

  `VP_ASSERT_STABLE(ArStable, ar_valid_i, ar_ready_i, {ar_id_i, ar_addr_i, ar_len_i, ar_size_i})
  `VP_ASSERT_STABLE(AwStable, aw_valid_i, aw_ready_i, {aw_id_i, aw_addr_i, aw_len_i, aw_size_i})
  `VP_ASSERT_STABLE(RStable, r_valid_i, r_ready_i, r_id_i)
  `VP_ASSERT_STABLE(BStable, b_valid_i, b_ready_i, b_id_i)
  `VP_ASSERT(WinnerHasAPacket, idle_o || queued[winner])
  `VP_ASSERT(ClockStopsOnlyWhenIdle, cycles_i == stamp_t'(1) || idle_o)
  `VP_ASSERT_INIT(EventsAreAPowerOfTwo, NumEvents == 2 ** $clog2(NumEvents))
endmodule
