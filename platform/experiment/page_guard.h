#pragma once

#include "common/format_error.h"
#include "platform/report/page/report_page.h"

namespace vp {

/// The page that `make` returns, or one that says why it could not. That must not cost the results.
template <typename Make>
ReportPage guarded_page(const Make& make) {
  try {
    return {make()};
  } catch (const InputError& error) {
    return page_without_report(format_error(error));
  } catch (const std::exception& error) {
    return page_without_report(error.what());
  }
}

}  // namespace vp
