#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// One row of `perf stat` in each of its three forms.

namespace vp::cone {

inline constexpr std::string_view kNotCounted = "<not counted>";
inline constexpr std::string_view kNotSupported = "<not supported>";

enum class PerfForm { kText, kCsv, kJson };

struct PerfRow {
  PerfForm form = PerfForm::kText;
  /// The time stamp of -I, or empty.
  std::string_view time{};
  /// The CPU, core, socket or thread, or empty.
  std::string_view part{};
  bool part_is_thread = false;
  bool part_is_cpu = false;
  /// Not yet checked to be a number.
  std::string_view value{};
  std::string_view unit{};
  std::string_view event{};
  std::string_view cgroup{};
  /// The event ran for all the time that it was enabled, even if that was none.
  bool ran_throughout = false;
  /// The value is the mean of the runs of -r.
  bool is_mean = false;
  /// The standard error of that mean, in percent of it and not yet checked to be a number; or empty.
  std::string_view spread{};
  /// How many runs there were; 0 if the file does not say.
  std::uint64_t runs = 0;
  /// A CSV row that ends before the run time, as it does if it is cut off or comes from a very old perf.
  bool is_short = false;
};

/// These take a time stamp or the name of a CPU, core, die or socket from the front, if there is one.
std::string_view take_time_stamp(std::string_view& text);
std::string_view take_cpu(std::string_view& text);
std::string_view take_cpu_group(std::string_view& text);

/// Where a time stamp starts that follows a space, as it does after a program's unfinished line.
std::size_t find_time_stamp(std::string_view line);

/// Whether the text ends as "name-tid" does.
bool is_thread_name(std::string_view text);

std::optional<PerfRow> parse_text_row(std::string_view line);
/// The number in "( +- 0.21% )"; empty if the line has none.
std::string_view find_text_spread(std::string_view line);

std::optional<PerfRow> parse_csv_row(std::string_view line, std::string_view separator);
/// The text on both sides of the run time; empty if the line is no whole CSV row.
std::string_view find_csv_separator(std::string_view line);

/// The strings that a JSON row's views point to.
struct JsonRowText {
  std::string time;
  std::string part;
  std::string value;
  std::string unit;
  std::string event;
  std::string cgroup;
  std::string spread;
};
/// No value if the line is not valid. The event is empty if the object names none.
std::optional<PerfRow> parse_json_row(std::string_view line, JsonRowText& text);

}  // namespace vp::cone
