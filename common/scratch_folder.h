#pragma once

#include <filesystem>
#include <string_view>

namespace vp {

/// A new temporary folder, which goes with all that is in it.
class ScratchFolder {
 public:
  /// Throws InputError if the system's temporary folder is missing, closed or full.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path path() const { return path_; }

  /// For a tool that has failed here with these messages. Throws InputError if that was for lack of room.
  void blame_if_full(std::string_view messages) const;

 private:
  std::filesystem::path path_;
};

}  // namespace vp
