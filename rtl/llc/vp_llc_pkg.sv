// The LLC's geometry, and what its stages pass to each other.
package vp_llc_pkg;
  localparam int unsigned NumWays = 16;
  localparam int unsigned NumSets = 1024;
  localparam int unsigned LineBeats = 8;
  // 64 bytes that start in the middle of a beat.
  localparam int unsigned MaxBurstBeats = 9;
  // One more way, of a single line, carries the data that is not cached.
  localparam int unsigned BypassWay = NumWays;

  // The units that use the ways.
  localparam int unsigned ReadUnit = 0;
  localparam int unsigned WriteUnit = 1;
  localparam int unsigned EvictUnit = 2;
  localparam int unsigned RefillUnit = 3;
  localparam int unsigned NumUnits = 4;

  localparam logic [1:0] RespOkay = 2'b00;
  localparam logic [1:0] RespSlaveError = 2'b10;

  typedef logic [7:0] id_t;
  typedef logic [15:0] tag_t;
  typedef logic [9:0] set_t;
  typedef logic [4:0] way_t;
  typedef logic [14:0] line_t;
  typedef logic [3:0] beats_t;
  typedef logic [63:0] word_t;
  typedef logic [NumWays-1:0] ways_t;

  typedef struct packed {
    tag_t       tag;
    set_t       set;
    logic [2:0] word;
    logic [2:0] lane;
  } address_t;

  // The work on one line.
  typedef struct packed {
    address_t   address;
    id_t        id;
    beats_t     beats;
    logic [2:0] size;
    logic       write;
    logic       first;   // Of its burst.
    logic       last;
    logic       flush;   // Names its way from the start, and travels as a write without data or response.
    // From the hit/miss unit on:
    way_t       way;
    logic       bypass;
    logic       evict;   // Needs a write to memory: the victim's, or its own if it bypasses.
    logic       refill;  // Needs a read from memory.
    logic       error;
  } descriptor_t;

  typedef struct packed {
    word_t      data;
    logic [7:0] strobe;
  } write_beat_t;

  // Which addresses go where.
  typedef struct packed {
    logic [31:6]  cached_start;
    logic [31:6]  cached_end;
    logic [31:17] scratchpad_base;
  } windows_t;

  function automatic line_t line_of(set_t set, way_t way);
    return way == way_t'(BypassWay) ? line_t'(NumSets * NumWays) : {1'b0, set, way[3:0]};
  endfunction
endpackage
