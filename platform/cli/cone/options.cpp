#include <fmt/core.h>

#include "common/input_error.h"
#include "common/scan.h"
#include "common/text.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

[[noreturn]] void refuse_value(std::string_view option, const std::string& text, const char* hint) {
  throw InputError(fmt::format("{} cannot be {}", option, in_quotes(text)), {.hint = hint});
}

// "0.99" or "99%", from 0 up to but not including 1.
double parse_share(std::string_view option, const std::string& text, const char* hint) {
  const bool percent = text.ends_with('%');
  const double share =
      parse_whole_text<double>(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(-1) / (percent ? 100 : 1);
  if (share >= 0 && share < 1) return share;
  refuse_value(option, text, hint);
}

Region parse_region(const std::string& text) {
  const std::string name = lower_case(text);
  if (name == "ellipsoid") return Region::kEllipsoid;
  if (name == "box") return Region::kBox;
  if (name == "independent") return Region::kIndependent;
  refuse_value("--region", text, "use ellipsoid, box or independent");
}

}  // namespace

std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  }
  return names;
}

void ModelOptions::declare(CommandLine& line) {
  line.argument("MODEL", model, "An FDL file, or the name of a built-in model");
  line.repeated("-D", "NAME", defines, "Define a name for the ifdef of an .fdlm4 file; may repeat");
}

void ModelOptions::declare_features(CommandLine& line) {
  line.repeated("--feature,--features", "A,B", features, "Turn these features on; may repeat");
}

Family ModelOptions::load() const { return load_family(find_model(model), defines); }

Model ModelOptions::choose(const Family& family, std::ostream& err) const {
  Model member = instantiate(family, names_in(features));
  for (const std::string& warning : lint(family, member)) err << warning << (warning.ends_with('\n') ? "" : "\n");
  return member;
}

void DataOptions::declare(CommandLine& line) {
  line.arguments("DATA", data, "A table, the output of perf stat or gem5, or a folder of results; - is standard input");
  line.repeated("--map", "COUNTER=EVENT", map,
                "Read a counter from this event or column, or a sum: 'a=x + 2*y - z'; may repeat");
  line.option("--by", "COLUMN", by, "Make an observation of each workload that this column of a table names");
  line.flag("--exact", exact, "Test the integer totals, with no noise, and no slack but --in-flight");
  line.option("--level", "P", level, "The confidence level, shared by all observations (default 0.99)");
  line.option("--region", "NAME", region, "ellipsoid (default), box or independent");
  line.option("--tolerance", "SHARE", tolerance,
              fmt::format("Each counter's possible bias, such as 1% (default {})", kDefaultTolerance));
  line.option("--in-flight", "N", in_flight,
              fmt::format("The most requests under way as sampling starts or ends (default {}; {} for a run of vp)",
                          kDefaultInFlight, kRunInFlight));
  line.flag("--no-windows", no_windows, "Test only the whole series, not its parts too");
}

CheckOptions DataOptions::check_options() const {
  CheckOptions options;
  options.exact = exact;
  options.windows = !no_windows;
  if (level) {
    constexpr const char* kHint = "give a level above 0 and below 1, such as 0.99 or 99%";
    options.level = parse_share("--level", *level, kHint);
    if (options.level == 0) refuse_value("--level", *level, kHint);
  }
  if (region) options.region = parse_region(*region);
  if (tolerance) {
    options.tolerance = parse_share("--tolerance", *tolerance, "give a share from 0 to below 1, such as 0.01 or 1%");
  }
  if (in_flight) {
    const std::optional<std::uint64_t> requests = parse_whole_text<std::uint64_t>(*in_flight);
    if (!requests) refuse_value("--in-flight", *in_flight, "give a whole number of requests, 0 or more");
    options.in_flight = *requests;
  }
  return options;
}

}  // namespace vp::cone
