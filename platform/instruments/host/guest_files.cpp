#include "platform/instruments/host/guest_files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>
#include <vector>

#include "common/input_error.h"
#include "models/bus/archive.h"

namespace vp::host {
namespace {

constexpr std::uint64_t kStandardStreams = 3;
constexpr std::uint64_t kMostDescriptors = 64;

std::string name_in(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

GuestFiles::GuestFiles(Outputs& outputs) : outputs_(outputs) {
  for (std::uint64_t stream = 0; stream < kStandardStreams; ++stream)
    open_[stream] = {.mode = {.reads = true, .writes = true}, .is_console = true};
}

GuestFiles::OpenFile& GuestFiles::find(std::uint64_t descriptor) {
  const auto file = open_.find(descriptor);
  if (file == open_.end()) throw CallError{EBADF};
  return file->second;
}

std::uint64_t GuestFiles::free_descriptor() const {
  for (std::uint64_t descriptor = kStandardStreams; descriptor < kMostDescriptors; ++descriptor) {
    if (!open_.contains(descriptor)) return descriptor;
  }
  throw CallError{EMFILE};
}

std::uint64_t GuestFiles::add(OpenFile file) { return open_.emplace(free_descriptor(), std::move(file)).first->first; }

std::string GuestFiles::output_name(const ProgramInputs& inputs, const std::string& path) const {
  std::string name = name_in(path);
  if (inputs.find(name) != nullptr && !outputs_.find(name)) throw CallError{EROFS};
  return name;
}

std::uint64_t GuestFiles::open(const ProgramInputs& inputs, const std::string& path, const OpenMode& mode) {
  free_descriptor();  // Before a file is made or emptied.
  if (const std::string* input = inputs.find(name_in(path)); input != nullptr && !mode.writes)
    return open_constant(*input);
  // An output may have an input's name, as in/a.pgm and out/a.pgm do, if it starts empty.
  const std::string name = mode.creates && mode.truncates ? name_in(path) : output_name(inputs, path);
  Outputs::File file = outputs_.find(name);
  if (file && mode.creates && mode.exclusive) throw CallError{EEXIST};
  if (!file && !mode.creates) throw CallError{ENOENT};
  if (mode.writes || !file) outputs_.claim(name, path);
  if (!file) file = outputs_.create(name);
  if (mode.truncates && mode.writes) outputs_.resize(*file, 0);
  return add({.mode = mode, .output = file});
}

std::uint64_t GuestFiles::open_console() { return add({.mode = {.reads = true, .writes = true}, .is_console = true}); }

std::uint64_t GuestFiles::open_constant(std::string_view bytes) {
  return add({.mode = {.reads = true}, .input = bytes});
}

void GuestFiles::close(std::uint64_t descriptor) {
  if (open_.erase(descriptor) == 0) throw CallError{EBADF};
}

void GuestFiles::remove(const ProgramInputs& inputs, const std::string& path) {
  const std::string name = output_name(inputs, path);
  outputs_.claim(name, path);
  outputs_.remove(name);
}

void GuestFiles::rename(const ProgramInputs& inputs, const std::string& from, const std::string& to) {
  const std::string name = output_name(inputs, from);
  outputs_.claim(name, from);
  if (name != name_in(to)) outputs_.claim(name_in(to), to);
  outputs_.rename(name, name_in(to), to);
}

std::uint64_t GuestFiles::seek(std::uint64_t descriptor, std::int64_t distance, std::uint64_t whence) {
  OpenFile& file = find(descriptor);
  if (file.is_console) throw CallError{ESPIPE};
  const std::uint64_t origin = whence == SEEK_END ? file.bytes().size() : whence == SEEK_CUR ? file.position : 0;
  const std::uint64_t position = origin + static_cast<std::uint64_t>(distance);
  if (whence > SEEK_END || static_cast<std::int64_t>(position) < 0) throw CallError{EINVAL};
  return file.position = position;
}

std::string_view GuestFiles::readable(std::uint64_t descriptor, std::uint64_t count, Offset offset) {
  const OpenFile& file = find(descriptor);
  if (!file.mode.reads) throw CallError{EBADF};
  return file.bytes().substr(std::min(offset.value_or(file.position), file.bytes().size()), count);
}

std::string_view GuestFiles::read(std::uint64_t descriptor, std::uint64_t count, Offset offset) {
  const std::string_view bytes = readable(descriptor, count, offset);
  if (!offset) find(descriptor).position += bytes.size();
  return bytes;
}

void GuestFiles::write(std::uint64_t descriptor, std::uint64_t count, Offset offset,
                       const std::function<std::string()>& fetch) {
  OpenFile& file = find(descriptor);
  if (!file.mode.writes) throw CallError{EBADF};
  if (count == 0) return;
  if (file.is_console) {
    outputs_.make_room_on_console(count);
    return outputs_.print(fetch());
  }
  std::string& bytes = *file.output;
  // Beyond the limit either way, and the sum cannot wrap.
  const std::uint64_t start =
      std::min(offset.value_or(file.mode.appends ? bytes.size() : file.position), kMostOutputBytes);
  if (start + count > bytes.size()) outputs_.resize(bytes, start + count);
  bytes.replace(start, count, fetch());
  if (!offset) file.position = start + count;
}

void GuestFiles::print(std::string_view text) {
  outputs_.make_room_on_console(text.size());
  outputs_.print(text);
}

void GuestFiles::serialize(Archive& archive) {
  std::vector<std::uint64_t> descriptors;
  for (const auto& [descriptor, file] : open_) descriptors.push_back(descriptor);
  archive(descriptors);
  if (archive.restores()) open_.clear();
  for (const std::uint64_t descriptor : descriptors) {
    OpenFile& file = open_[descriptor];
    std::optional<std::string> output = outputs_.name_of(file.output);
    if (file.output && !output) {
      throw InputError("the guest has a file open that it has removed, which cannot be saved",
                       {.hint = "save before it removes the file, or after it closes it"});
    }
    std::string input(file.input);
    archive(file.mode, file.is_console, file.position, input, output);
    if (!archive.restores()) continue;
    file.input = restored_inputs_.emplace_back(std::move(input));
    if (output) file.output = outputs_.find(*output);
  }
}

}  // namespace vp::host
