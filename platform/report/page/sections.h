#pragma once

#include "platform/report/html/html.h"
#include "platform/report/page/results_folder.h"

// The parts of report.html. Each is empty if the folder has no data for it.

namespace vp::page {

/// What failed or is doubtful, above all else.
html::Html problems(const ResultsFolder& folder);
html::Html answer(const ResultsFolder& folder);
html::Html bandwidth(const ResultsFolder& folder);
html::Html buckets(const ResultsFolder& folder);
html::Html records(const ResultsFolder& folder);
html::Html latencies(const ResultsFolder& folder);
html::Html functions(const ResultsFolder& folder);
html::Html expectations(const ResultsFolder& folder);
html::Html model_verdicts(const ResultsFolder& folder);
html::Html fidelities(const ResultsFolder& folder);
html::Html guest_output(const ResultsFolder& folder);
html::Html configuration(const ResultsFolder& folder);

/// A tab for each run that has content, under the explanation.
html::Html for_each_run(const ResultsFolder& folder, const char* explanation, html::Html (*content_of)(const Run&));

}  // namespace vp::page
