#include "platform/instruments/timeline/event_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace vp {
namespace {

// A symbol can hold any bytes.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

// The events come first, as a reader may stop at a key that it does not know.
EventFile::EventFile(const std::filesystem::path& path) : file_(path, "record fewer cycles with --timeline FROM:TO") {
  file_.write(R"({"traceEvents":[)");
}

EventFile::Group EventFile::add_group(std::string_view name) {
  const Group group = ++last_id_;
  describe("process", {group, group}, name, group);
  return group;
}

EventFile::Track EventFile::add_track(Group group, std::string_view name) {
  const Track track{group, ++last_id_};
  describe("thread", track, name, track.id);
  return track;
}

void EventFile::describe(std::string_view kind, Track track, std::string_view name, unsigned position) {
  const std::string start = fmt::format(R"("ph":"M","pid":{},"tid":{},"name":"{})", track.group, track.id, kind);
  write(fmt::format(R"({}_name","args":{{"name":{}}})", start, json_string(name)));
  write(fmt::format(R"({}_sort_index","args":{{"sort_index":{}}})", start, position));
}

void EventFile::begin(Track track, Cycle cycle, std::string_view name) {
  write(
      fmt::format(R"("ph":"B","pid":{},"tid":{},"ts":{},"name":{})", track.group, track.id, cycle, json_string(name)));
}

void EventFile::end(Track track, Cycle cycle, std::string_view outcome) {
  const std::string arguments = outcome.empty() ? "" : fmt::format(R"(,"args":{{"end":{}}})", json_string(outcome));
  write(fmt::format(R"("ph":"E","pid":{},"tid":{},"ts":{}{})", track.group, track.id, cycle, arguments));
}

void EventFile::count(Group group, std::string_view name, Cycle cycle, double value) {
  write(fmt::format(R"("ph":"C","pid":{0},"tid":{0},"ts":{1},"name":{2},"args":{{"value":{3:.10g}}})", group, cycle,
                    json_string(name), value));
}

void EventFile::write(std::string_view fields) {
  file_.write(std::exchange(empty_, false) ? "\n{" : ",\n{");
  file_.write(fields);
  file_.write("}");
}

void EventFile::close() {
  file_.write(
      "\n],\n"
      R"("otherData":{"time":"1 us is 1 cycle"},"format":1})"
      "\n");
  file_.close();
}

}  // namespace vp
