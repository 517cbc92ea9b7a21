`include "../vp_assert.svh"

// Cuts the bursts of AR or AW at the ends of lines. The first descriptor is offered in the cycle of the handshake.
module vp_llc_splitter
  import vp_llc_pkg::*;
#(
  parameter bit Write = 1'b0
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        admit_i,    // A new burst may enter.
  input  logic        retire_i,   // A burst's response begins.
  input  logic        valid_i,
  output logic        ready_o,
  input  id_t         id_i,
  input  address_t    address_i,
  input  beats_t      len_i,
  input  logic [2:0]  size_i,
  output logic        holds_o,    // A burst from an earlier cycle.
  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        take_i
);
  localparam logic [3:0] MaxOutstanding = 10;

  typedef struct packed {
    address_t   address;
    id_t        id;
    beats_t     beats;
    logic [2:0] size;
    logic       first;
  } burst_t;

  burst_t burst, burst_q;
  beats_t room;
  logic [3:0] outstanding_q;

  assign ready_o = admit_i && !holds_o && outstanding_q < MaxOutstanding;
  assign valid_o = holds_o || (valid_i && ready_o);
  assign burst = holds_o ? burst_q : '{address: address_i, id: id_i, beats: len_i + 1'b1, size: size_i, first: 1'b1};
  assign room = beats_t'(LineBeats) - beats_t'(burst.address.word);
  assign descriptor_o = '{
    address: burst.address,
    id: burst.id,
    beats: burst.beats < room ? burst.beats : room,
    size: burst.size,
    write: Write,
    first: burst.first,
    last: burst.beats <= room,
    default: '0
  };

  always_ff @(posedge clk_i) begin
    outstanding_q <= outstanding_q + 4'(valid_i && ready_o) - 4'(retire_i);
    if (valid_o) begin
      holds_o <= !(take_i && descriptor_o.last);
      burst_q <= burst;
      if (take_i) begin
        burst_q.address <= {burst.address[31:6] + 1'b1, 6'b0};
        burst_q.beats   <= burst.beats - room;
        burst_q.first   <= 1'b0;
      end
    end
    if (!rst_ni) begin
      holds_o       <= 1'b0;
      outstanding_q <= '0;
    end
  end

  `VP_ASSERT(ResponseHasARequest, !retire_i || outstanding_q != '0)
endmodule
