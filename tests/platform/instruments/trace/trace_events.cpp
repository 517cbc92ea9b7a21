#include "tests/platform/instruments/trace/trace_events.h"

#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

namespace vp::test {
namespace {

using nlohmann::json;

class EventReader {
 public:
  explicit EventReader(TraceEvents& events) : events_(events) {}

  void read(const json& event) {
    event_ = &event;
    static const std::set<std::string> known = {"ph", "pid", "tid", "ts", "name", "args"};
    for (const auto& [key, value] : event.items()) require(known.contains(key), "an unknown field");
    require(event.at("pid").is_number_unsigned() && event.at("tid").is_number_unsigned(), "an ID that is no number");
    require(event.at("pid") != 0 && event.at("tid") != 0, "the ID of the idle task");
    const std::string phase = event.at("ph");
    if (phase == "M") return read_metadata(event);
    require(event.at("ts").is_number_unsigned(), "a time that is no cycle");
    if (phase == "C") return read_counter(event);
    require(phase == "B" || phase == "E", "an unknown phase");
    read_edge(event, phase == "B");
  }

  void finish() const {
    for (const auto& [id, thread] : threads_) {
      if (!thread.open.empty()) throw std::runtime_error("a slice never ends on " + thread.name);
    }
  }

 private:
  struct Thread {
    unsigned process = 0;
    std::string name;
    Cycle time = 0;
    std::vector<std::size_t> open{};
  };

  void require(bool condition, const std::string& fault) const {
    if (!condition) throw std::runtime_error(fault + ": " + event_->dump());
  }

  void read_metadata(const json& event) {
    const std::string kind = event.at("name");
    const json& arguments = event.at("args");
    if (kind == "process_name") {
      require(processes_.emplace(event.at("pid"), arguments.at("name")).second, "a process is named twice");
    } else if (kind == "thread_name") {
      const Thread thread{event.at("pid"),
                          processes_.at(event.at("pid")) + '/' + arguments.at("name").get<std::string>()};
      require(threads_.emplace(event.at("tid"), thread).second, "a thread is named twice");
    } else {
      require(kind == "process_sort_index" || kind == "thread_sort_index", "unknown metadata");
      require(arguments.at("sort_index").is_number_integer(), "an index that is no number");
    }
  }

  void read_counter(const json& event) {
    const json& arguments = event.at("args");
    require(arguments.size() == 1 && arguments.at("value").is_number(), "a value that is no number");
    auto& points = events_.counters[processes_.at(event.at("pid")) + '/' + event.at("name").get<std::string>()];
    require(points.empty() || points.rbegin()->first < event.at("ts").get<Cycle>(), "a counter goes back in time");
    points[event.at("ts")] = arguments.at("value");
  }

  void read_edge(const json& event, bool begins) {
    Thread& thread = threads_.at(event.at("tid"));
    const Cycle time = event.at("ts");
    require(thread.process == event.at("pid"), "a thread is in two processes");
    require(time >= std::exchange(thread.time, time), "a thread goes back in time");
    std::vector<TraceEvents::Slice>& slices = events_.slices[thread.name];
    if (begins) {
      const std::string name = event.at("name");
      require(!name.empty(), "a slice has no name");
      slices.push_back({thread.open.empty() ? name : slices[thread.open.back()].path + '>' + name, time});
      thread.open.push_back(slices.size() - 1);
      return;
    }
    require(!thread.open.empty(), "a slice ends that never began");
    TraceEvents::Slice& slice = slices[thread.open.back()];
    thread.open.pop_back();
    require(time > slice.begin, "a slice has no length");
    slice.end = time;
    if (event.contains("args")) slice.outcome = event.at("args").at("end");
  }

  TraceEvents& events_;
  const json* event_ = nullptr;
  std::map<unsigned, std::string> processes_;
  std::map<unsigned, Thread> threads_;
};

}  // namespace

TraceEvents::TraceEvents(const std::string& text) {
  if (!text.starts_with(R"({"traceEvents":[)")) throw std::runtime_error("the events do not come first");
  const json file = json::parse(text);
  if (file.at("format") != 1) throw std::runtime_error("another format");
  EventReader reader(*this);
  for (const json& event : file.at("traceEvents")) reader.read(event);
  reader.finish();
}

std::vector<std::string> TraceEvents::paths(const std::string& track) const {
  std::vector<std::string> found;
  for (const Slice& slice : slices.at(track)) found.push_back(slice.path);
  return found;
}

std::vector<TraceEvents::Slice> TraceEvents::with_path(const std::string& track, const std::string& path) const {
  std::vector<Slice> found = slices.at(track);
  std::erase_if(found, [&](const Slice& slice) { return slice.path != path; });
  return found;
}

}  // namespace vp::test
