#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "models/monitor/apmu.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/pe_log/log_format.h"

namespace vp {

/// Looks after firmware from outside, at no cost in cycles: its log, its metrics, its stack.
class FirmwareWatch final : PeObserver {
 public:
  /// Each record gets a CSV file in `folder`.
  FirmwareWatch(Apmu& apmu, const ApmuConfig& config, const Image& firmware, const std::filesystem::path& folder,
                std::span<const Image> loadables = {});

  /// Appends the new records to their files, and returns the new lines of text. The PE cannot fill a log ring of
  /// the usual size in kStopCycles.
  std::string drain();
  /// A stack overflow, or a trap of firmware with our start-up code, in words and with its function.
  std::optional<std::string> fault() const;
  /// As in results.json.
  Json metrics();
  /// How far the log has been drained, and the stack's deepest use.
  void serialize(Archive& archive);
  /// Closes the files.
  FirmwareResult finish();

 private:
  void on_commit(const PeCommit& commit, Cycle now) override;
  bool can_miss(const PeLoop& loop) const override;
  bool can_wait() const override { return true; }
  std::uint32_t stack_limit() const override { return stack_limit_; }
  void on_commits(std::span<const TimedPeCommit> commits) override;
  void follow_stack(const PeCommit& commit);
  std::string place(Address pc) const;
  std::uint32_t peek(Address address);
  std::string read_string(Address address);

  Apmu& apmu_;
  const Image& firmware_;
  std::span<const Image> loadables_;
  FirmwareResult result_;
  LogWriter log_;
  std::uint32_t words_read_ = 0;
  std::uint32_t entries_read_ = 0;

  Image::Symbol start_up_;
  Address stack_top_ = 0;
  Address stack_limit_ = 0;
  std::optional<Address> overflow_pc_;
  bool trapped_ = false;
  /// Before the first trap.
  Address last_pc_ = 0;
};

}  // namespace vp
