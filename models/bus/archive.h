#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace vp {

/// State on its way into bytes or out of them, in named parts. One function lists an object's members for both
/// directions: `archive(count_, words_)`. The bytes are the host's, which is little-endian.
class Archive {
 public:
  using Parts = std::map<std::string, std::string>;

  /// To save.
  Archive() = default;
  /// To restore.
  explicit Archive(Parts parts) : restores_(true), parts_(std::move(parts)) {}

  bool restores() const { return restores_; }
  Parts& parts() { return parts_; }

  /// `list` passes the part's values. It is not called to restore a part that is absent. Throws std::runtime_error if
  /// it reads more or less than was saved.
  void part(const std::string& name, const std::function<void()>& list) {
    if (restores_ && !parts_.contains(name)) return;
    const Cursor outer = std::exchange(cursor_, {&*parts_.try_emplace(name).first, 0});
    list();
    if (restores_ && left() != 0) fail();
    cursor_ = outer;
  }

  /// Takes numbers, plain structs and arrays without padding, and strings, vectors, maps, pairs and optionals of those.
  template <typename... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }
  /// Without their count.
  void bytes(std::span<std::byte> data) {
    if (data.empty()) return;
    std::string& stored = cursor_.part->second;
    if (!restores_) {
      stored.append(reinterpret_cast<const char*>(data.data()), data.size());
      return;
    }
    if (data.size() > left()) fail();
    std::memcpy(data.data(), &stored[std::exchange(cursor_.offset, cursor_.offset + data.size())], data.size());
  }
  /// For what is no member. Returns the value that was saved.
  template <typename Value>
  Value value(Value saved) {
    pass(saved);
    return saved;
  }

 private:
  struct Cursor {
    Parts::value_type* part = nullptr;
    std::size_t offset = 0;
  };

  std::size_t left() const { return cursor_.part->second.size() - cursor_.offset; }
  [[noreturn]] void fail() const {
    throw std::runtime_error("the saved state of '" + cursor_.part->first + "' has another layout");
  }
  std::size_t count(std::size_t saved) {
    const auto found = value<std::uint64_t>(saved);
    if (restores_ && found > left()) fail();
    return found;
  }

  template <typename Plain>
  void pass(Plain& plain) {
    static_assert(std::has_unique_object_representations_v<Plain> || std::is_floating_point_v<Plain>,
                  "pass the members of this type one by one");
    static_assert(!std::is_pointer_v<Plain>, "an address means nothing in another process");
    bytes(std::as_writable_bytes(std::span(&plain, 1)));
  }
  void pass(std::string& text) {
    text.resize(count(text.size()));
    bytes(std::as_writable_bytes(std::span(text)));
  }
  template <typename First, typename Second>
  void pass(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }
  template <typename Item>
  void pass(std::optional<Item>& optional) {
    if (!value(optional.has_value())) return optional.reset();
    pass(restores_ ? optional.emplace() : *optional);
  }
  template <typename Item>
  void pass(std::vector<Item>& items) {
    items.resize(count(items.size()));
    for (Item& item : items) pass(item);
  }
  template <typename Name, typename Item>
  void pass(std::map<Name, Item>& map) {
    auto entries = value(std::vector<std::pair<Name, Item>>(map.begin(), map.end()));
    if (restores_) map = {std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end())};
  }

  bool restores_ = false;
  Parts parts_;
  Cursor cursor_;
};

}  // namespace vp
