#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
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

  // The events come first, as a reader may stop at a key that it does not know.
  explicit EventFile(const std::filesystem::path& path) : file_(path, "record fewer cycles with --timeline FROM:TO") {
    file_.write(R"({"traceEvents":[)");
  }

  /// Both are shown in the order in which they are added.
  Group add_group(std::string_view name) {
    const Group group = ++last_id_;
    describe("process", {group, group}, name, group);
    return group;
  }

  Track add_track(Group group, std::string_view name) {
    const Track track{group, ++last_id_};
    describe("thread", track, name, track.id);
    return track;
  }

  void begin(Track track, Cycle cycle, std::string_view name) {
    write(fmt::format(R"("ph":"B","pid":{},"tid":{},"ts":{},"name":{})", track.group, track.id, cycle,
                      json_string(name)));
  }

  /// `outcome` is shown with the slice's details.
  void end(Track track, Cycle cycle, std::string_view outcome = {}) {
    const std::string arguments = outcome.empty() ? "" : fmt::format(R"(,"args":{{"end":{}}})", json_string(outcome));
    write(fmt::format(R"("ph":"E","pid":{},"tid":{},"ts":{}{})", track.group, track.id, cycle, arguments));
  }

  /// The counter has this value until its next.
  void count(Group group, std::string_view name, Cycle cycle, double value) {
    write(fmt::format(R"("ph":"C","pid":{0},"tid":{0},"ts":{1},"name":{2},"args":{{"value":{3:.10g}}})", group, cycle,
                      json_string(name), value));
  }

  void close() {
    file_.write(
        "\n],\n"
        R"("otherData":{"time":"1 us is 1 cycle"},"format":1})"
        "\n");
    file_.close();
  }

 private:
  // A symbol can hold any bytes.
  static std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void describe(std::string_view kind, Track track, std::string_view name, unsigned position) {
    const std::string start = fmt::format(R"("ph":"M","pid":{},"tid":{},"name":"{})", track.group, track.id, kind);
    write(fmt::format(R"({}_name","args":{{"name":{}}})", start, json_string(name)));
    write(fmt::format(R"({}_sort_index","args":{{"sort_index":{}}})", start, position));
  }

  void write(std::string_view fields) {
    file_.write(std::exchange(empty_, false) ? "\n{" : ",\n{");
    file_.write(fields);
    file_.write("}");
  }

  OutputFile file_;
  /// Groups and tracks share it, since a thread with the number of its process is special.
  unsigned last_id_ = 0;
  bool empty_ = true;
};

}  // namespace vp
