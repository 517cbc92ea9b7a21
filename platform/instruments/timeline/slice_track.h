#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/instruments/timeline/event_file.h"
#include "platform/instruments/timeline/thinning.h"
#include "platform/sim/debug_config.h"

namespace vp {

/// What all tracks of a timeline share.
struct Canvas {
  Canvas(const std::filesystem::path& path, CycleWindow shown) : file(path), window(shown) {}

  EventFile file;
  CycleWindow window;
  /// Its factor is the length of the shortest slice that is written.
  Thinning slices{500'000, 25'000};
  /// Where the first slice was left out for that.
  std::optional<Cycle> thinned_from;
};

/// One row of nested slices, cut to the window. They are written in the order of time, and none is shorter than a
/// cycle, so a reader has no ties to get wrong. The row appears with its first slice.
class SliceTrack {
 public:
  struct Label {
    /// It must outlive the slice. If it is empty, the address is shown.
    std::string_view name;
    Address address = 0;
  };

  SliceTrack(Canvas& canvas, EventFile::Group group, std::string name)
      : canvas_(canvas), group_(group), name_(std::move(name)) {}

  std::size_t depth() const { return open_.size(); }
  void open(Label label, Cycle cycle) { open_.push_back({label, cycle}); }
  /// The innermost.
  void close(Cycle cycle, std::string_view outcome = {});
  void close_all(Cycle cycle, std::string_view outcome = {});

 private:
  struct Slice {
    Label label;
    Cycle begin = 0;
  };

  bool shows(const Slice& slice, Cycle end);
  void write_beginnings();

  Canvas& canvas_;
  EventFile::Group group_;
  std::string name_;
  std::optional<EventFile::Track> track_;
  std::vector<Slice> open_;
  /// How many of those have begun in the file. The others wait until one within them proves long enough.
  std::size_t begun_ = 0;
  /// The earliest time that can still be written.
  Cycle written_ = canvas_.window.from;
};

}  // namespace vp
