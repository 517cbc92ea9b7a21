#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/input_error.h"
#include "models/bus/archive.h"
#include "platform/instruments/snapshot/identity.h"

namespace vp::snapshot {

/// Raise it whenever the layout of the file, or of any part, changes.
inline constexpr unsigned kFormat = 1;

/// A file that was accepted does not fit after all, as the run's own process finds.
struct Misfit : InputError {
  using InputError::InputError;
};

/// That of one run.
struct SavedState {
  SavedState() = default;
  /// Empties the archive.
  SavedState(Identity identity, Archive& saved);

  /// Throws std::runtime_error if a part is damaged.
  Archive::Parts unpack() const;
  std::string digest() const;

  Identity identity;
  /// Each is compressed.
  Archive::Parts parts;
};

/// The file is a line with the format's number, the states, and a digest of both. It appears whole or not at all. These
/// throw InputError.
void write_snapshot(const std::filesystem::path& file, std::vector<SavedState> states);
std::vector<SavedState> read_snapshot(const std::filesystem::path& file);

/// A plain file is empty, or begins as a snapshot of any format does.
bool may_be_replaced(const std::filesystem::path& file);

}  // namespace vp::snapshot
