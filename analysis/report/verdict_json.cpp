#include "analysis/report/verdict_json.h"

#include <algorithm>

namespace vp::cone {
namespace {

template <typename Item>
std::string list_json(const std::vector<Item>& items, std::string (*convert)(const Item&)) {
  std::vector<std::string> values(items.size());
  std::transform(items.begin(), items.end(), values.begin(), convert);
  return json_array(values);
}

std::string window_json(const Window& window) {
  return json_object({{"first", std::to_string(window.first)}, {"last", std::to_string(window.last)}});
}

std::string violation_json(const Violation& violation) {
  return json_object({{"constraint", terms_json(violation.constraint)},
                      {"text", json_string(violation.text)},
                      {"equality", violation.equality ? "true" : "false"},
                      {"excess", violation.excess.get_str()},
                      {"standard_errors", violation.standard_errors ? json_number(*violation.standard_errors) : "null"},
                      {"window", violation.window ? window_json(*violation.window) : "null"},
                      {"evidence", json_string(violation.evidence)},
                      {"repair", json_string(violation.repair)}});
}

std::string sensitivity_json(const Sensitivity& sensitivity) {
  return json_object({{"text", json_string(sensitivity.text)},
                      {"excess", mpz_class(sensitivity.excess).get_str()},
                      {"terms", mpz_class(sensitivity.terms).get_str()}});
}

std::string flow_json(const PathFlow& flow) {
  return json_object({{"requests", json_number(flow.requests)},
                      {"decisions", json_strings(flow.decisions)},
                      {"signature", terms_json(flow.signature)}});
}

}  // namespace

std::string terms_json(const std::vector<NamedTerm>& terms) {
  JsonMembers members;
  for (const NamedTerm& term : terms) members.emplace_back(term.counter, term.value.get_str());
  return json_object(members);
}

std::string verdict_json(std::string_view source, const Verdict& verdict, const JsonMembers& extra) {
  JsonMembers members = {{"source", json_string(source)},
                         {"verdict", json_string(to_string(verdict.outcome))},
                         {"reason", json_string(verdict.reason)},
                         {"samples", std::to_string(verdict.samples)},
                         {"effective_samples", json_number(verdict.effective_samples)},
                         {"violations", list_json(verdict.violations, violation_json)},
                         {"certificate", verdict.certificate.empty() ? "null" : terms_json(verdict.certificate)},
                         {"flows", list_json(verdict.flows, flow_json)},
                         {"unmeasured", json_strings(verdict.unmeasured)},
                         {"untested", json_strings(verdict.untested)},
                         {"in_doubt", json_strings(verdict.in_doubt)},
                         {"sensitivity", verdict.sensitivity ? sensitivity_json(*verdict.sensitivity) : "null"},
                         {"notes", json_strings(verdict.notes)}};
  members.insert(members.end(), extra.begin(), extra.end());
  return json_object(members);
}

}  // namespace vp::cone
