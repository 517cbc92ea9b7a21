`include "../vp_assert.svh"

// Takes the place of the FPU's divider, with its name, ports and latencies. Upstream's rounds some results wrongly.
//
// Restoring division and square root, three bits a cycle. The result is there 10 cycles after the start for a single, 20
// for a double, and 1 if it follows from the operands' classes. The next operation may start in that cycle.
module div_sqrt_top_mvp
  import fpnew_pkg::*;
(
  input  logic        Clk_CI,
  input  logic        Rst_RBI,
  input  logic        Div_start_SI,
  input  logic        Sqrt_start_SI,
  input  logic [63:0] Operand_a_DI,
  input  logic [63:0] Operand_b_DI,
  input  logic [2:0]  RM_SI,
  input  logic [5:0]  Precision_ctl_SI,  // 0: all bits.
  input  logic [1:0]  Format_sel_SI,     // 0 single, 1 double.
  input  logic        Kill_SI,
  output logic [63:0] Result_DO,
  output logic [4:0]  Fflags_SO,
  output logic        Ready_SO,
  output logic        Done_SO
);
  localparam int unsigned StepsPerCycle = 3;
  localparam int unsigned Point = 56;  // Bits after it, in a fixed_t.

  typedef logic [Point+3:0] fixed_t;
  typedef logic signed [13:0] exponent_t;  // Without a bias.
  typedef enum logic [1:0] {Ordinary, Zero, Infinite, Nan} class_e;

  typedef struct packed {
    class_e    kind;
    logic      signalling;
    logic      sign;
    exponent_t exponent;
    fixed_t    significand;  // From 1 to 2, also of a subnormal number.
  } operand_t;

  // What is known of a result from the start.
  typedef struct packed {
    logic       is_root;
    logic       is_double;
    roundmode_e mode;
    class_e     kind;
    logic       invalid;
    logic       divides_by_zero;
    logic       sign;
    exponent_t  exponent;
  } task_t;

  typedef struct packed {
    fixed_t divisor;
    fixed_t remainder;  // In units of the weight.
    fixed_t quotient;
    fixed_t weight;     // Of the quotient's next bit.
  } progress_t;

  function automatic exponent_t bias_of(logic is_double);
    return is_double ? 1023 : 127;
  endfunction

  function automatic operand_t unpack(logic [63:0] bits, logic is_double);
    exponent_t   field    = is_double ? exponent_t'(bits[62:52]) : exponent_t'(bits[30:23]);
    logic [51:0] fraction = is_double ? bits[51:0] : {bits[22:0], 29'b0};
    logic        boxed    = is_double || bits[63:32] == '1;
    operand_t    operand;
    if (!boxed) operand.kind = Nan;
    else if (field > 2 * bias_of(is_double)) operand.kind = fraction == '0 ? Infinite : Nan;
    else operand.kind = field == 0 && fraction == '0 ? Zero : Ordinary;
    operand.signalling  = boxed && operand.kind == Nan && !fraction[51];
    operand.sign        = is_double ? bits[63] : bits[31];
    operand.exponent    = (field == 0 ? 1 : field) - bias_of(is_double);
    operand.significand = fixed_t'({field != 0, fraction}) << Point - 52;
    for (int shift = 32; shift > 0; shift /= 2) begin
      if (operand.significand >> Point + 1 - shift == '0) begin
        operand.significand <<= shift;
        operand.exponent -= exponent_t'(shift);
      end
    end
    return operand;
  endfunction

  function automatic progress_t step(progress_t from, logic is_root);
    fixed_t trial = is_root ? from.quotient << 1 | from.weight : from.divisor;
    logic   fits  = from.remainder >= trial;
    return '{
        divisor: from.divisor,
        remainder: (fits ? from.remainder - trial : from.remainder) << 1,
        quotient: fits ? from.quotient | from.weight : from.quotient,
        weight: from.weight >> 1
    };
  endfunction

  logic clk_i, rst_ni, starts;
  assign {clk_i, rst_ni} = {Clk_CI, Rst_RBI};
  assign starts = Div_start_SI || Sqrt_start_SI;

  task_t      task_q;
  progress_t  progress_q;
  logic [4:0] cycles_left_q;  // 1 with the result.

  assign Done_SO  = cycles_left_q == 1;
  assign Ready_SO = cycles_left_q <= 1;

  // All is in the clocked block, so that a simulator has nothing to evaluate while the clock is gated.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      task_q        <= '0;
      progress_q    <= '0;
      cycles_left_q <= '0;
    end else if (Kill_SI) begin
      cycles_left_q <= '0;
    end else if (starts) begin
      automatic operand_t a = unpack(Operand_a_DI, Format_sel_SI[0]);
      automatic operand_t b = unpack(Operand_b_DI, Format_sel_SI[0]);
      automatic task_t next = '0;
      next.is_root   = Sqrt_start_SI;
      next.is_double = Format_sel_SI[0];
      next.mode      = roundmode_e'(RM_SI);
      if (next.is_root) begin
        next.invalid  = a.signalling || (a.sign && a.kind inside {Ordinary, Infinite});
        next.kind     = next.invalid ? Nan : a.kind;
        next.sign     = a.sign;
        next.exponent = a.exponent >>> 1;
      end else begin
        next.invalid         = a.signalling || b.signalling || (a.kind == b.kind && a.kind inside {Zero, Infinite});
        next.divides_by_zero = a.kind == Ordinary && b.kind == Zero;
        next.sign            = a.sign ^ b.sign;
        next.exponent        = a.exponent - b.exponent;
        if (next.invalid || a.kind == Nan || b.kind == Nan) next.kind = Nan;
        else if (a.kind == Infinite || b.kind == Zero) next.kind = Infinite;
        else next.kind = a.kind == Zero || b.kind == Infinite ? Zero : Ordinary;
      end
      task_q <= next;
      progress_q <= '{
          divisor: b.significand,
          remainder: a.significand << (next.is_root && a.exponent[0]),
          quotient: '0,
          weight: fixed_t'(1) << Point
      };
      cycles_left_q <= next.kind != Ordinary ? 1 : next.is_double ? 20 : 10;
    end else if (cycles_left_q != 0) begin
      automatic progress_t next = progress_q;
      for (int unsigned i = 0; i < StepsPerCycle; i++) next = step(next, task_q.is_root);
      progress_q    <= next;
      cycles_left_q <= cycles_left_q - 1;
    end
  end

  // Rounding. Even with an unbounded exponent no quotient rounds up to a power of two, so it is tiny before as after.
  always_comb begin
    automatic int unsigned fraction_bits = task_q.is_double ? 52 : 23;
    automatic logic [62:0] infinity = (task_q.is_double ? 63'h7FF : 63'hFF) << fraction_bits;
    automatic logic below_one = !progress_q.quotient[Point];
    automatic int field = int'(task_q.exponent) + int'(bias_of(task_q.is_double)) - int'(below_one);
    automatic logic tiny = field < 1;
    automatic int dropped = Point - fraction_bits - int'(below_one) + (tiny ? 1 - field : 0);
    automatic fixed_t kept = progress_q.quotient >> dropped;
    automatic fixed_t with_half = progress_q.quotient >> dropped - 1;
    automatic logic sticky = progress_q.remainder != '0 || with_half << dropped - 1 != progress_q.quotient;
    automatic logic inexact = with_half[0] || sticky;
    automatic logic nearest = task_q.mode inside {RNE, RMM};
    automatic logic outward = task_q.mode == (task_q.sign ? RDN : RUP);
    automatic logic up = nearest ? with_half[0] && (sticky || kept[0] || task_q.mode == RMM) : outward && inexact;
    // The leading bit of a normal number adds the 1 that the field lacks.
    automatic logic [63:0] rounded = (tiny ? '0 : 64'(field) - 1 << fraction_bits) + 64'(kept) + 64'(up);
    automatic logic overflows = rounded >= 64'(infinity);
    automatic logic sign = task_q.sign && task_q.kind != Nan;
    automatic logic [62:0] magnitude;
    automatic status_t status = '{NV: task_q.invalid, DZ: task_q.divides_by_zero, default: 1'b0};

    unique case (task_q.kind)
      Zero:     magnitude = '0;
      Infinite: magnitude = infinity;
      Nan:      magnitude = infinity | infinity >> 1;
      Ordinary: begin
        magnitude = !overflows ? rounded[62:0] : nearest || outward ? infinity : infinity - 1;
        status.OF = overflows;
        status.UF = tiny && inexact;
        status.NX = overflows || inexact;
      end
    endcase
    Result_DO = task_q.is_double ? {sign, magnitude} : {32'hFFFF_FFFF, sign, magnitude[30:0]};
    Fflags_SO = status;
  end

  `VP_ASSERT(StartsOnlyWhenReady, !starts || Ready_SO)
  `VP_ASSERT(OneOperationAtATime, !(Div_start_SI && Sqrt_start_SI))
  `VP_ASSERT(SingleOrDoubleInFull, !starts || (!Format_sel_SI[1] && Precision_ctl_SI == '0))
endmodule
