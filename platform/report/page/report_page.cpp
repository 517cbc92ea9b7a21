#include "platform/report/page/report_page.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/report/html/html.h"
#include "platform/report/page/sections.h"

namespace vp {
namespace {

html::Html introduction(const page::ResultsFolder& folder) {
  std::vector<std::string> facts;
  if (const Field fidelity = folder.results["fidelity"]) facts.push_back("Fidelity: " + fidelity.text());
  if (const Field version = folder.results["version"]) facts.push_back("apmu-vp " + version.text());
  return html::wrap("p", "", folder.results["description"].text()) +
         html::note(fmt::to_string(fmt::join(facts, " · "))) + page::problems(folder);
}

ReportPage page_without_report(const std::string& reason) {
  const std::string notice = fmt::format("there is no report, but the other results are whole:\n{}", trim(reason));
  return {"<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>No report</title>\n" + html::preformatted(notice).markup(),
          {notice}};
}

}  // namespace

ReportPage report_page(const std::filesystem::path& folder, std::string_view results_json) {
  const page::ResultsFolder read = page::read_results_folder(folder, results_json);
  const std::string scenario = read.results["scenario"].text();
  html::Page document(scenario.empty() ? "Results" : scenario, introduction(read));
  // First, since a slowdown says little of a program with tasks.
  document.add_section("Deadlines", page::tasks(read));
  document.add_section("Result", page::answer(read));
  document.add_section("Bandwidth", page::bandwidth(read));
  document.add_section("Buckets and halts", page::buckets(read));
  document.add_section("Firmware's records", page::records(read));
  document.add_section("Read latency", page::latencies(read));
  document.add_section("Hotspots", page::hotspots(read));
  document.add_section("Functions", page::functions(read));
  document.add_section("Cone verdicts", page::model_verdicts(read));
  document.add_section("Expectations", page::expectations(read));
  document.add_section("Fast against RTL", page::fidelities(read));
  document.add_section("Guest output", page::guest_output(read));
  document.add_section("Configuration", page::configuration(read));
  return {document.render(), read.notices};
}

ReportPage guarded_page(const std::function<std::string()>& make) try {
  return {make()};
} catch (const InputError& error) {
  return page_without_report(format_error(error));
} catch (const std::exception& error) {
  return page_without_report(error.what());
}

}  // namespace vp
