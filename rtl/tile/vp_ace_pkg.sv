// What a coherent data cache needs beyond AXI: the part of ACE that the board's cores use.
package vp_ace_pkg;
  // Of a data cache's read request. models/core/rtl/axi_pin_adapter.cpp knows the encoding.
  typedef enum logic [1:0] {
    ReadShared,
    ReadUnique,
    CleanUnique  // Ownership of a line that the cache has. Its one beat carries no data.
  } read_kind_e;

  // Stays until it is answered.
  typedef struct packed {
    logic        valid;
    logic        invalidate;  // Or else the line becomes shared.
    logic [51:0] line;        // The address without its offset.
  } snoop_t;

  typedef struct packed {
    logic [127:0] data;
    logic         valid;
    logic         hit;
    logic         dirty;
  } answer_t;

  typedef struct packed {
    snoop_t snoop;
    logic   fill_shared;  // Of the last fill: another cache keeps a copy.
  } to_cache_t;

  typedef struct packed {
    answer_t    answer;
    read_kind_e read_kind;
  } from_cache_t;
endpackage
