// Named assertions, after lowRISC's prim_assert.sv. They use the module's clk_i and rst_ni.
//
// Each is compiled in, and checked only with the plusarg +vp_assert, so tests and users share one build of a design.
// SystemVerilog's own would sample their signals even while they are off, and --assert would bring in upstream's too.
`ifndef VP_ASSERT_SVH
`define VP_ASSERT_SVH

// A name that begins with _ is left out of waveforms.
package vp_assert;
  bit _on = $test$plusargs("vp_assert") != 0;
endpackage

// It ends the simulation as any broken invariant of a model does.
`define VP_ASSERT_FAIL $c("throw std::logic_error(", $sformatf("the RTL violates its assertion %m"), ");")

`define VP_ASSERT_BLOCK(name, body) \
  /* verilator lint_off SYNCASYNCNET */ \
  always @(posedge clk_i) if (vp_assert::_on) begin : name body end \
  /* verilator lint_on SYNCASYNCNET */

// `holds` at each clock edge outside reset.
`define VP_ASSERT(name, holds) `VP_ASSERT_BLOCK(name, if (rst_ni && !(holds)) `VP_ASSERT_FAIL;)

// Once `valid` is high, it and `payload` stay as they are up to a cycle with `ready`.
`define VP_ASSERT_STABLE(name, valid, ready, payload) `VP_ASSERT_BLOCK(name, \
  static bit _waits; \
  static logic [$bits(payload)-1:0] _offered; \
  if (rst_ni && _waits && !((valid) && (payload) == _offered)) `VP_ASSERT_FAIL; \
  _waits   <= rst_ni && (valid) && !(ready); \
  _offered <= (valid) ? (payload) : '0;)

// For parameters. It is always checked, when the design is elaborated.
`define VP_ASSERT_INIT(name, holds) \
  if (!(holds)) begin : name \
    $fatal(1, `"the parameters violate the assertion name`"); \
  end

`endif
