// Sizes of the AXI4 snooping unit.
package vp_spu_pkg;

  localparam int unsigned TableEntries = 17;
  localparam int unsigned FifoDepth = 8;
  localparam int unsigned NumEvents = 4;

  typedef logic [8:0] axi_id_t;
  // A cycle number or a latency, modulo 2^16.
  typedef logic [15:0] stamp_t;

endpackage
