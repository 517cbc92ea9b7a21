#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/output_file.h"
#include "models/bus/cycle.h"

namespace vp {

/// Streams JSON in the Trace Event Format. A cycle is written as a microsecond.
class EventFile {
 public:
  /// What the format calls a process, and a thread.
  using Group = unsigned;
  struct Track {
    Group group = 0;
    unsigned id = 0;
  };

  explicit EventFile(const std::filesystem::path& path);

  /// Both are shown in the order in which they are added.
  Group add_group(std::string_view name);
  Track add_track(Group group, std::string_view name);

  void begin(Track track, Cycle cycle, std::string_view name);
  /// `outcome` is shown with the slice's details.
  void end(Track track, Cycle cycle, std::string_view outcome = {});
  /// The counter has this value until its next.
  void count(Group group, std::string_view name, Cycle cycle, double value);
  void close();

 private:
  void describe(std::string_view kind, Track track, std::string_view name, unsigned position);
  void write(std::string_view fields);

  OutputFile file_;
  /// Groups and tracks share it, since a thread with the number of its process is special.
  unsigned last_id_ = 0;
  bool empty_ = true;
};

}  // namespace vp
