#include "common/text_file.h"

#include <cerrno>
#include <system_error>

#include "common/input_error.h"
#include "common/line_reader.h"

namespace vp {

std::ifstream open_to_read(const std::filesystem::path& path) {
  if (std::ifstream file(path, std::ios::binary); file) return file;
  throw InputError("cannot read the file: " + std::generic_category().message(errno),
                   {.where = path.string(), .hint = "check the path and the file's permissions"});
}

std::string read_text_file(const std::filesystem::path& path) {
  std::ifstream file = open_to_read(path);
  return LineReader(file, path).whole();
}

}  // namespace vp
