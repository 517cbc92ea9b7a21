#include "platform/instruments/gdb/connect_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace vp::gdb {
namespace {

bool is_plain(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
         std::string_view("/._-+").find(character) != std::string_view::npos;
}

std::string for_shell(std::string_view word) {
  if (std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char character : word) quoted += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
  return quoted + "'";
}

std::string for_gdb(std::string_view word) {
  std::string escaped_word;
  for (const char character : word) escaped_word += fmt::format("{}{}", is_plain(character) ? "" : "\\", character);
  return escaped_word;
}

}  // namespace

std::string connect_command(std::span<const std::filesystem::path> files, std::uint16_t port) {
  std::string command = "gdb-multiarch -q";
  for (const std::filesystem::path& file : files) {
    command += &file == files.data()
                   ? " " + for_shell(file.native())
                   : " -ex " + for_shell("with confirm off -- add-symbol-file " + for_gdb(file.native()));
  }
  return command + fmt::format(" -ex 'target remote 127.0.0.1:{}'", port);
}

}  // namespace vp::gdb
