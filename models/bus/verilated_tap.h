#pragma once

#include <verilated_vcd_c.h>

#include <string>

#include "models/bus/design_tap.h"

namespace vp {

/// Verilator's VCD writer as a DesignTap. The context must hold one design.
class VerilatedTap final : public DesignTap {
 public:
  explicit VerilatedTap(VerilatedContext& context) : context_(context) { context.traceEverOn(true); }

  std::string_view declarations() override {
    context_.trace(&writer_, 0);
    writer_.open("");
    writer_.flush();
    return file_.text;
  }

  std::string_view changes() override {
    file_.text.clear();
    writer_.dump(++dumps_);
    writer_.flush();
    return file_.text;
  }

 private:
  struct TextFile final : VerilatedVcdFile {
    bool open(const std::string& /*name*/) override { return true; }
    void close() override {}
    ssize_t write(const char* bytes, ssize_t size) override {
      text.append(bytes, size);
      return size;
    }
    std::string text;
  };

  VerilatedContext& context_;
  TextFile file_;
  VerilatedVcdC writer_{&file_};
  std::uint64_t dumps_ = 0;
};

}  // namespace vp
