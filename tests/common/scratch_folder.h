#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

#include "common/input_error.h"
#include "common/scratch_folder.h"

namespace vp {

/// A fixture whose tests each run in an empty working folder of their own.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::current_path(folder_.path()); }
  void TearDown() override { std::filesystem::current_path(earlier_); }

  static void write(const std::filesystem::path& path, std::string_view bytes) {
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
  }

  static std::string read(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  /// Everything below `folder`, hidden or not, with each file's content.
  static std::map<std::string, std::string> contents(const std::filesystem::path& folder) {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      found[entry.path().lexically_relative(folder).string()] = entry.is_regular_file() ? read(entry.path()) : "";
    }
    return found;
  }

 private:
  std::filesystem::path earlier_ = std::filesystem::current_path();
  ScratchFolder folder_;
};

/// The message of the InputError that `action` throws, as the user sees it.
template <typename Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return format_error(error);
  }
  return "(no error)";
}

}  // namespace vp
