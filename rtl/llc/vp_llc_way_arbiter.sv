`include "../vp_assert.svh"

// A round robin for each way. The unit that wins a way keeps it for all beats of its descriptor.
module vp_llc_way_arbiter
  import vp_llc_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic [NumUnits-1:0] wants_i,
  input  logic [NumUnits-1:0] holds_i,
  input  way_t                way_i[NumUnits],
  output logic [NumUnits-1:0] grant_o
);
  // The unit that comes first.
  logic [NumWays:0][1:0] first_q;

  always_comb begin
    grant_o = wants_i;
    for (int unit = 0; unit < NumUnits; unit++) begin
      if (wants_i[unit]) begin
        for (int rival = 0; rival < NumUnits; rival++) begin
          if (rival != unit && way_i[rival] == way_i[unit] && (holds_i[rival] ||
              (wants_i[rival] && 2'(2'(rival) - first_q[way_i[unit]]) < 2'(2'(unit) - first_q[way_i[unit]])))) begin
            grant_o[unit] = 1'b0;
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int unit = 0; unit < NumUnits; unit++) begin
      if (grant_o[unit]) first_q[way_i[unit]] <= 2'(unit + 1);
    end
    if (!rst_ni) first_q <= '0;
  end

  function automatic logic two_units_share_a_way();
    logic [NumUnits-1:0] users = grant_o | holds_i;
    for (int unit = 0; unit < NumUnits; unit++) begin
      for (int rival = 0; rival < unit; rival++) begin
        if (users[unit] && users[rival] && way_i[unit] == way_i[rival]) return 1;
      end
    end
    return 0;
  endfunction

  `VP_ASSERT(OneUnitPerWay, !two_units_share_a_way())
endmodule
