#include "platform/instruments/pe_log/firmware_watch.h"

#include <fmt/format.h>

#include <bit>

#include "firmware/sdk/include/vp/log.h"
#include "models/bus/archive.h"
#include "models/bus/ports.h"
#include "platform/guest/symbols.h"
#include "platform/guest/trap_text.h"
#include "platform/sim/firmware.h"
#include "platform/sim/pe_place.h"

namespace vp {
namespace {

constexpr unsigned kStackPointer = 2;
constexpr unsigned kWordBytes = sizeof(std::uint32_t);

}  // namespace

FirmwareWatch::FirmwareWatch(Apmu& apmu, const ApmuConfig& config, const Image& firmware,
                             const std::filesystem::path& folder, std::span<const Image> loadables)
    : apmu_(apmu),
      firmware_(firmware),
      loadables_(loadables),
      log_(firmware, folder, [this](Address address) { return read_string(address); }) {
  const FirmwareSize size = size_of(firmware, config);
  result_ = {.ispm_bytes = size.ispm_bytes, .dspm_bytes = size.dspm_bytes};
  if (firmware.find(symbols::kPeStart) && firmware.find(symbols::kStackLimit) && firmware.find(symbols::kStackTop)) {
    start_up_ = *firmware.find(symbols::kPeStart);
    stack_top_ = firmware.find(symbols::kStackTop)->address;
    stack_limit_ = firmware.find(symbols::kStackLimit)->address;
    apmu.add_observer(*this);
  }
}

void FirmwareWatch::on_commit(const PeCommit& commit, Cycle /*now*/) {
  if (commit.trap && !trapped_) apmu_.clock().stop();  // Or the firmware would start again.
  trapped_ |= commit.trap.has_value();
  if (!trapped_) last_pc_ = commit.pc;
  if (commit.rd == kStackPointer) follow_stack(commit);
}

void FirmwareWatch::on_commits(std::span<const TimedPeCommit> commits) {
  if (!trapped_) last_pc_ = commits.back().commit.pc;
  for (const auto& [commit, cycle] : commits) {
    if (commit.rd == kStackPointer) follow_stack(commit);
  }
}

void FirmwareWatch::follow_stack(const PeCommit& commit) {
  // Start-up code passes through other values while it makes the first one.
  if (commit.pc - start_up_.address < start_up_.size || overflow_pc_) return;
  if (commit.rd_value < stack_top_) result_.stack_bytes = std::max(result_.stack_bytes, stack_top_ - commit.rd_value);
  if (commit.rd_value >= stack_limit_) return;
  overflow_pc_ = commit.pc;
  apmu_.clock().stop();
}

bool FirmwareWatch::can_miss(const PeLoop& loop) const { return (loop.written_registers >> kStackPointer & 1) == 0; }

std::optional<std::string> FirmwareWatch::fault() const {
  if (overflow_pc_) {
    return fmt::format("the PE's stack overflowed at {}: it needs {} bytes or more, and the DSPM leaves it {}",
                       place(*overflow_pc_), result_.stack_bytes, stack_top_ - stack_limit_);
  }
  // Firmware with start-up code of its own may handle its traps.
  const PeStatus status = apmu_.pe_status();
  if (status.traps == 0 || stack_top_ == 0) return std::nullopt;
  const PeTrap& trap = status.first_trap;
  constexpr std::uint32_t kFetchFault = 1;
  return fmt::format("the PE's firmware trapped: {} at {}{}", cause_text(trap.cause, trap.tval), place(trap.pc),
                     trap.cause == kFetchFault ? ", coming from " + place(last_pc_) : "");
}

std::string FirmwareWatch::place(Address pc) const { return pe_place(apmu_, pc, firmware_, loadables_); }

std::uint32_t FirmwareWatch::peek(Address address) {
  std::array<std::uint8_t, kWordBytes> bytes{};
  debug_transfer(apmu_.bus().get_base_interface(), kRead, address, bytes);  // A wild %s reads as empty.
  return std::bit_cast<std::uint32_t>(bytes);
}

std::string FirmwareWatch::read_string(Address address) {
  constexpr std::size_t kLongest = 256;
  std::string text;
  while (text.size() < kLongest) {
    const auto character = static_cast<char>(peek(address + text.size()));
    if (character == '\0') break;
    text += character;
  }
  return text;
}

std::string FirmwareWatch::drain() {
  const std::optional<Image::Symbol> ring = firmware_.find(symbols::kLogRing);
  if (!ring || ring->size <= sizeof(VpLogCounts)) return {};
  const auto capacity = static_cast<std::uint32_t>((ring->size - sizeof(VpLogCounts)) / kWordBytes);
  const std::uint32_t end = peek(ring->address + offsetof(VpLogCounts, words));
  const auto next = [&] { return peek(ring->address + sizeof(VpLogCounts) + kWordBytes * (words_read_++ % capacity)); };

  // One entry may be half written, over the oldest.
  std::string text;
  const bool intact = end - words_read_ + VP_LOG_HEADER_WORDS + VP_LOG_MAX_WORDS <= capacity;
  while (intact && static_cast<std::int32_t>(end - words_read_) > 0) {
    const std::uint32_t header = next();
    const Cycle cycle = apmu_.cycle_of_reading(next());
    std::vector<std::uint32_t> words(header & 0xFF);
    for (std::uint32_t& word : words) word = next();
    const LogDescriptor* descriptor = log_.find(header);
    if (descriptor == nullptr) break;
    text += log_.write(*descriptor, cycle, words);
    ++entries_read_;
  }
  // The count of entries is raised second, so it may be one behind.
  const auto lost = static_cast<std::int32_t>(peek(ring->address + offsetof(VpLogCounts, entries)) - entries_read_);
  words_read_ = end;
  if (lost <= 0) return text;
  entries_read_ += lost;
  result_.lost_log_entries += lost;
  return text + fmt::format("[pe] {} log entries were lost\n", lost);
}

Json FirmwareWatch::metrics() {
  Json metrics = Json::object();
  for (const auto& [name, symbol] : firmware_.named(symbols::kMetric)) {
    std::vector<std::uint32_t> words;
    for (Address offset = 0; offset < symbol.size; offset += kWordBytes) words.push_back(peek(symbol.address + offset));
    metrics[name] = metric_json(words);
  }
  return metrics;
}

void FirmwareWatch::serialize(Archive& archive) {
  apmu_.flush_commits();
  archive(words_read_, entries_read_, result_.stack_bytes);
}

FirmwareResult FirmwareWatch::finish() {
  apmu_.flush_commits();
  result_.records = log_.close();
  return result_;
}

}  // namespace vp
