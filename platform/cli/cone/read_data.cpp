#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "analysis/trace/find_traces.h"
#include "analysis/trace/no_counters.h"
#include "common/scratch_folder.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/cone/subcommands.h"
#include "platform/experiment/validate/cone_inputs.h"

namespace vp::cone {
namespace {

/// One pass over each file, for the lists that have the same counters. Others cannot share it: which name serves a
/// counter, which row is a total and what the noise is all depend on the counters that are looked for.
struct Reading {
  CounterList counters;
  EventMap map{};
  /// By the index of a list: where its counters are in `counters`.
  std::map<std::size_t, std::vector<std::size_t>> columns{};
};

// Each reading gets the assignments of --map that name one of its counters.
void share_map(const std::vector<std::string>& map, std::vector<Reading>& readings) {
  std::vector<std::string> unclaimed = map;
  CounterList all;
  for (Reading& reading : readings) {
    std::vector<std::string> own;
    for (const std::string& assignment : map) {
      const std::string name = lower_case(trim(std::string_view(assignment).substr(0, assignment.find('='))));
      if (std::ranges::none_of(reading.counters, [&](const auto& each) { return lower_case(each) == name; })) continue;
      own.push_back(assignment);
      std::erase(unclaimed, assignment);
    }
    reading.map = parse_event_map(own, reading.counters);
    for (const std::string& counter : reading.counters) {
      if (std::ranges::count(all, counter) == 0) all.push_back(counter);
    }
  }
  parse_event_map(unclaimed, all);  // For its error.
}

std::vector<Reading> plan_readings(const std::vector<CounterList>& lists, const std::vector<std::string>& map) {
  std::vector<Reading> readings;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    auto reading = std::ranges::find_if(
        readings, [&](const Reading& each) { return std::ranges::is_permutation(each.counters, lists[list]); });
    if (reading == readings.end()) reading = readings.insert(reading, {.counters = lists[list]});
    std::vector<std::size_t>& columns = reading->columns[list];
    for (const std::string& counter : lists[list]) {
      columns.push_back(std::ranges::find(reading->counters, counter) - reading->counters.begin());
    }
  }
  share_map(map, readings);
  return readings;
}

/// A file to be read several times. What can be read only once, such as a pipe, is copied first.
class DataFile {
 public:
  DataFile(std::filesystem::path path, std::size_t readings) : path_(std::move(path)) {
    std::error_code ignored;
    if (readings == 1 || !is_other(path_, ignored)) return;
    std::ifstream source(path_, std::ios::binary);
    if (!source) return;  // read() says why.
    folder_.emplace();
    std::ofstream copy(copy_path(), std::ios::binary);
    const bool copied = source.peek() == EOF || (copy << source.rdbuf() && source.peek() == EOF);
    if (copied && !source.bad() && copy.flush()) return;
    throw InputError("cannot copy the data into the temporary folder: " + std::generic_category().message(errno),
                     {.where = path_.string(), .hint = "set TMPDIR to a folder with room, or give the data as a file"});
  }

  const std::filesystem::path& path() const { return path_; }

  std::vector<TraceInfo> read(const Reading& reading, const Workloads& workloads) const {
    if (!folder_) return read_workloads(path_, reading.counters, reading.map, workloads);
    std::ifstream copy(copy_path(), std::ios::binary);
    return read_workloads(copy, path_.string(), reading.counters, reading.map, workloads);
  }

 private:
  std::filesystem::path copy_path() const { return folder_->path() / "data"; }

  std::filesystem::path path_;
  std::optional<ScratchFolder> folder_;
};

template <typename Entries, typename Entry>
void rearrange(const Entries& from, const std::vector<std::size_t>& columns, std::vector<Entry>& to) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = from[columns[i]];
}

// Adds the file's traces to the reading's lists.
void read_once(const DataFile& file, const Reading& reading, const std::optional<std::string>& by,
               std::vector<Traces>& traces) {
  // By workload, and then by list.
  std::map<std::string, std::map<std::size_t, Observation>> observations;
  std::vector<std::optional<std::uint64_t>> in_order(reading.counters.size());
  const auto sink_for = [&](const std::string& workload) {
    auto& own = observations[workload];
    for (const auto& [list, columns] : reading.columns) own.try_emplace(list, columns.size());
    return [&own, &reading, &in_order](Sample sample) {
      for (auto& [list, observation] : own) {
        rearrange(sample, reading.columns.at(list), in_order);
        observation.add(in_order);
      }
    };
  };
  std::vector<TraceInfo> workloads = file.read(reading, {by, sink_for});
  if (!by) add_noise_of_stored_run(file.path(), workloads.front());
  for (const TraceInfo& workload : workloads) {
    constexpr std::size_t kLongestName = 200;
    std::string source = file.path().string();
    if (by) source += fmt::format("[{}={}]", *by, printable(workload.workload, kLongestName));
    for (auto& [list, observation] : observations.at(workload.workload)) {
      TraceInfo info = workload;
      rearrange(workload.events, reading.columns.at(list), info.events);
      rearrange(workload.noise.standard_errors, reading.columns.at(list), info.noise.standard_errors);
      rearrange(workload.noise.adjustments, reading.columns.at(list), info.noise.adjustments);
      observation.set_noise(info.noise);
      traces[list].push_back({source, std::move(info), std::move(observation)});
    }
  }
}

ObservedTrace unmeasured_trace(const ObservedTrace& other, const CounterList& counters, std::string_view cause) {
  return {.source = other.source,
          .info = {.format = other.info.format,
                   .events = std::vector<std::string>(counters.size()),
                   .warnings = {fmt::format("no data for {}: {}", name_list(counters), cause)},
                   .workload = other.info.workload},
          .observation = Observation(counters.size()),
          .was_read = false};
}

// A table may have a workload whose rows are empty for some lists, so each is given the workloads of all.
std::vector<Traces> read_file(const DataFile& file, const std::vector<Reading>& readings,
                              const std::vector<CounterList>& lists, const std::optional<std::string>& by) {
  std::vector<Traces> traces(lists.size());
  std::vector<std::string> causes(lists.size(), "the workload's rows have no such counts");
  std::vector<NoCounters> errors;
  for (const Reading& reading : readings) {
    try {
      read_once(file, reading, by, traces);
    } catch (const NoCounters& error) {
      errors.push_back(error);
      for (const auto& [list, columns] : reading.columns) causes[list] = error.what();
    }
  }
  if (errors.size() == readings.size()) throw NoCounters(errors.front());

  std::map<std::string, std::size_t> places;
  std::vector<Traces> aligned(lists.size());
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (ObservedTrace& trace : traces[list]) {
      const auto [place, is_new] = places.try_emplace(trace.info.workload, places.size());
      for (std::size_t each = 0; is_new && each < lists.size(); ++each) {
        aligned[each].push_back(unmeasured_trace(trace, lists[each], causes[each]));
      }
      aligned[list][place->second] = std::move(trace);
    }
  }
  return aligned;
}

}  // namespace

std::size_t count_read(const Traces& traces) { return std::ranges::count(traces, true, &ObservedTrace::was_read); }

std::vector<Traces> read_data(const DataOptions& options, const std::vector<CounterList>& lists, std::ostream& err) {
  const std::vector<Reading> readings = plan_readings(lists, options.map);
  std::vector<Traces> all(lists.size());
  for (const std::string& argument : options.data) {
    for (const std::filesystem::path& path : find_traces(argument == "-" ? "/dev/stdin" : argument)) {
      std::vector<Traces> traces = read_file(DataFile(path, readings.size()), readings, lists, options.by);
      std::set<std::string> printed;
      for (std::size_t list = 0; list < lists.size(); ++list) {
        for (ObservedTrace& trace : traces[list]) {
          for (const std::string& warning : trace.info.warnings) {
            if (printed.insert(warning).second) err << fmt::format("{}: warning: {}\n", path.string(), warning);
          }
          all[list].push_back(std::move(trace));
        }
      }
    }
  }
  return all;
}

}  // namespace vp::cone
