#include "platform/guest/inputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/inputs.h"

namespace vp {
namespace {

constexpr std::size_t kRoomStep = 4096;
constexpr std::uintmax_t kLargestFile = 56 << 20;

std::size_t round_up(std::size_t bytes, std::size_t step) { return (bytes + step - 1) / step * step; }

}  // namespace

ProgramInputs::ProgramInputs(std::vector<std::string> arguments, const std::vector<std::string>& files)
    : arguments_(std::move(arguments)) {
  for (const std::filesystem::path path : files) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (!error && access(path.c_str(), R_OK) != 0) error.assign(errno, std::generic_category());
    if (error)
      throw InputError("cannot read the input file: " + error.message(), {.where = path, .hint = "check the path"});
    if (size > kLargestFile) {
      throw InputError(
          fmt::format("the input file has {} bytes, and a program has 64 MiB for everything", with_commas(size)),
          {.where = path, .hint = "use a smaller one"});
    }
    if (std::ranges::count(files_, path.filename().string(), &File::name) != 0) {
      throw InputError("two input files have this name, and a program opens them by name alone",
                       {.where = path, .hint = "rename one"});
    }
    files_.push_back({path.filename(), read_bytes(path)});
  }
}

const std::string* ProgramInputs::find(std::string_view name) const {
  const auto file = std::ranges::find(files_, name, &File::name);
  return file != files_.end() ? &file->bytes : nullptr;
}

std::size_t ProgramInputs::room() const { return round_up(bytes_at(0).size(), kRoomStep); }

std::size_t ProgramInputs::argument_bytes() const { return ProgramInputs(arguments_, {}).bytes_at(0).size(); }

std::vector<std::uint8_t> ProgramInputs::bytes_at(Address base) const {
  std::vector<std::uint8_t> bytes(sizeof(VpInputs));
  // Each piece ends in a zero, which makes text a C string and argv a list that ends.
  const auto append = [&](const auto& piece) {
    const std::size_t offset = bytes.size();
    const std::size_t size = piece.size() * sizeof piece[0];
    bytes.resize(round_up(offset + size + 1, sizeof(Address)));
    if (size != 0) std::memcpy(&bytes[offset], piece.data(), size);
    return base + offset;
  };
  std::vector<Address> argv;
  argv.reserve(arguments_.size());
  for (const std::string& argument : arguments_) argv.push_back(append(argument));
  const Address argv_address = append(argv);
  std::vector<VpInputFile> table;
  table.reserve(files_.size());
  for (const File& file : files_) table.push_back({append(file.name), append(file.bytes), file.bytes.size()});
  const VpInputs header = {argv.size(), argv_address, table.size(), append(table)};
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace vp
