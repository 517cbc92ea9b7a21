#include "models/memory/llc_block.h"

#include <bit>
#include <cstring>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {
namespace {

void exchange_bytes(const Payload& payload, std::uint8_t* stored, unsigned bytes) {
  if (payload.is_write()) {
    std::memcpy(stored, payload.get_data_ptr(), bytes);
  } else {
    std::memcpy(payload.get_data_ptr(), stored, bytes);
  }
}

/// By address, since they lie in two pages.
std::vector<Register> llc_register_table() {
  constexpr Address kPage = VP_LLC_CONFIG_BASE;
  constexpr Register::Access kReadOnly = Register::kReadOnly;
  return {
      {.name = "SCRATCHPAD_WAYS", .offset = kPage + VP_LLC_SCRATCHPAD_WAYS, .bytes = 8},
      {.name = "FLUSH", .offset = kPage + VP_LLC_FLUSH, .bytes = 8},
      {.name = "FLUSHED_WAYS", .offset = kPage + VP_LLC_FLUSHED_WAYS, .bytes = 8, .access = kReadOnly},
      {.name = "SELF_TEST", .offset = kPage + VP_LLC_SELF_TEST, .bytes = 8, .access = kReadOnly},
      {.name = "NUM_WAYS", .offset = kPage + VP_LLC_NUM_WAYS, .bytes = 8, .access = kReadOnly},
      {.name = "NUM_SETS", .offset = kPage + VP_LLC_NUM_SETS, .bytes = 8, .access = kReadOnly},
      {.name = "NUM_BLOCKS", .offset = kPage + VP_LLC_NUM_BLOCKS, .bytes = 8, .access = kReadOnly},
      {.name = "VERSION", .offset = kPage + VP_LLC_VERSION, .bytes = 8, .access = kReadOnly},
      {.name = "WAY_MASK", .offset = kPage + VP_LLC_WAY_MASK, .count = VP_LLC_NUM_SOURCES, .bytes = 2},
      {.name = "CACHED_START", .offset = VP_LLC_CACHED_START},
      {.name = "CACHED_END", .offset = VP_LLC_CACHED_END},
      {.name = "SCRATCHPAD_START", .offset = VP_LLC_SCRATCHPAD_START},
  };
}

}  // namespace

unsigned axi_size_of(const Payload& payload) {
  const Address differing = payload.get_address() ^ (payload.get_address() + payload.get_data_length() - 1);
  return std::bit_width(std::min<Address>(differing, kBeatBytes - 1));
}

LlcBlock::LlcBlock(const sc_core::sc_module_name& name, Clock& clock, const LlcConfig& config)
    : Block(name, clock),
      in("bus", *this, [this](Payload& payload) { return transport_debug(payload); }),
      register_port("registers", *this,
                    [this](const WordAccess& access) {
                      if (access.write) wake(this->clock().now() + 1);  // It may start a flush.
                      return debug_register(access);
                    }),
      ways_(config.ways),
      sets_(config.sets),
      holds_(std::size_t{config.sets} * config.ways, kNothing),
      half_filled_(bypass_line()),
      register_map_(this->name(), llc_register_table()) {}

void LlcBlock::complete_register(const WordAccess& access, std::uint32_t read_data) {
  register_map_.log(access.address, access, read_data, clock().now());
  register_port.complete(read_data);
}

void LlcBlock::begin_refill(unsigned line, Address address) {
  if (line != bypass_line()) holds_[line] = address;
  half_filled_ = line;
}

void LlcBlock::send_to_memory(Payload& payload) {
  at_memory_[channel_of(payload)].push(&payload);
  out.send(payload);
}

void LlcBlock::finish_memory_response(Channel channel, Cycle cycles_left) {
  check(at_memory_[channel].pop() == out.response(channel), "memory must answer the LLC in order");
  out.finish(channel, cycles_left);
}

unsigned LlcBlock::transport_debug(Payload& payload) {
  const Address address = payload.get_address();
  const Address in_line = address % kLlcLineBytes;
  payload.set_data_length(std::min<unsigned>(payload.get_data_length(), kLlcLineBytes - in_line));
  poked = poked || payload.is_write();
  if (const Address offset = address - peek_register(VP_LLC_SCRATCHPAD_START); offset < VP_LLC_SCRATCHPAD_SIZE) {
    return debug_scratchpad(payload, offset);
  }

  const unsigned done = out.debug(payload);
  if (payload.is_write()) patch_memory_traffic(payload);
  const unsigned set = address / kLlcLineBytes % sets_;
  for (unsigned line = line_of(set, 0); line < line_of(set, ways_); ++line) {
    if (holds_[line] != address - in_line) continue;
    // Like the bus, a read ignores a line that the window has left behind.
    if (payload.is_write() || (line != half_filled_ && address >= peek_register(VP_LLC_CACHED_START) &&
                               address < peek_register(VP_LLC_CACHED_END))) {
      exchange_bytes(payload, line_bytes(line) + in_line, done);
    }
  }
  return done;
}

unsigned LlcBlock::debug_scratchpad(Payload& payload, Address offset) {
  const unsigned way = offset / kLlcLineBytes / sets_;
  if (way >= ways_ || (peek_register(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS) >> way & 1) == 0) return 0;
  std::uint8_t* line = line_bytes(line_of(offset / kLlcLineBytes % sets_, way));
  exchange_bytes(payload, line + offset % kLlcLineBytes, payload.get_data_length());
  return payload.get_data_length();
}

void LlcBlock::patch_memory_traffic(const Payload& write) {
  for (const auto& payloads : at_memory_) {
    for (std::size_t age = 0; age < payloads.size(); ++age) {
      const Payload& moving = *payloads[age];
      for (unsigned byte = 0; byte < write.get_data_length(); ++byte) {
        const Address offset = write.get_address() + byte - moving.get_address();
        if (offset < moving.get_data_length()) moving.get_data_ptr()[offset] = write.get_data_ptr()[byte];
      }
    }
  }
}

}  // namespace vp
