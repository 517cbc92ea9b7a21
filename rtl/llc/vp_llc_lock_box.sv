`include "../vp_assert.svh"

// Which lines have a descriptor under way. It is a counting Bloom filter, so a free line can look locked.
module vp_llc_lock_box
  import vp_llc_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       lock_i,
  input  line_t      line_i,
  output logic       locked_o,  // The request of this cycle succeeds.
  input  logic [1:0] unlock_i,  // From the read and the write unit. Seen from the next cycle.
  input  line_t      unlock_line_i[2]
);
  localparam int unsigned NumHashes = 3;
  localparam int unsigned NumBuckets = 64;
  // Above this, a line whose hashes all agree would overflow its bucket.
  localparam logic [2:0] MaxCountToLock = 3'(7 - NumHashes);

  function automatic logic [5:0] bucket_of(line_t line, int hash);
    return 6'((32'(line) * 32'h9E3779B1) >> (26 - 6 * hash));
  endfunction

  logic [NumBuckets-1:0][2:0] counts_q;

  always_comb begin
    logic looks_free, has_room;
    looks_free = 1'b0;
    has_room   = 1'b1;
    if (lock_i) begin
      for (int hash = 0; hash < NumHashes; hash++) begin
        looks_free |= counts_q[bucket_of(line_i, hash)] == '0;
        has_room &= counts_q[bucket_of(line_i, hash)] <= MaxCountToLock;
      end
    end
    locked_o = looks_free && has_room;
  end

  always_ff @(posedge clk_i) begin
    if (locked_o || unlock_i != '0) begin
      automatic logic [NumBuckets-1:0][2:0] counts = counts_q;
      for (int hash = 0; hash < NumHashes; hash++) begin
        if (locked_o) counts[bucket_of(line_i, hash)] += 1'b1;
        for (int unit = 0; unit < 2; unit++) begin
          if (unlock_i[unit]) counts[bucket_of(unlock_line_i[unit], hash)] -= 1'b1;
        end
      end
      counts_q <= counts;
    end
    if (!rst_ni) counts_q <= '0;
  end

  function automatic logic looks_locked(line_t line);
    looks_locked = 1'b1;
    for (int hash = 0; hash < NumHashes; hash++) looks_locked &= counts_q[bucket_of(line, hash)] != '0;
  endfunction

  `VP_ASSERT(ReadUnlocksALockedLine, !unlock_i[ReadUnit] || looks_locked(unlock_line_i[ReadUnit]))
  `VP_ASSERT(WriteUnlocksALockedLine, !unlock_i[WriteUnit] || looks_locked(unlock_line_i[WriteUnit]))
endmodule
