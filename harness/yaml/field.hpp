#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/errors.hpp"

namespace opsweep::reader {

struct Location {
  std::shared_ptr<const std::string> source;  ///< A file's name, or a whole `--set` option.
  int line = 0;                               ///< From 1; 0 where lines mean nothing.

  [[nodiscard]] std::string text() const;
};

struct Node;

/// A value with what a message about it needs: its key, and where it was written.
struct Field {
  std::string key;  ///< In lower case, but for a name of the user's own.
  Location location;
  std::shared_ptr<const Node> value;

  [[nodiscard]] bool is_scalar() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_map() const;

  /// The text of a scalar. Anything else is refused.
  [[nodiscard]] const std::string& scalar() const;
  /// An item of a list, under the list's key.
  [[nodiscard]] Field item(std::size_t index) const;
  /// The items of a list, or else the value itself.
  [[nodiscard]] std::vector<Field> items() const;
  /// In a map; null if it lacks the key.
  [[nodiscard]] const Field* find(std::string_view name) const;

  /// The index of the word that the value names, ignoring letter case. `what` is a noun: "placement".
  [[nodiscard]] std::size_t choose(const std::vector<std::string>& words, std::string_view what) const;
  /// Refuses a map with any other key. `what` is a noun with its article: "a range".
  void allow_keys(const std::vector<std::string>& keys, std::string_view what) const;

  /// Throws InputError: "FILE:LINE: `KEY: VALUE`: CAUSE".
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_key(const std::vector<std::string>& keys, std::string_view what) const;

  /// The same key and place with another value, such as one that a range gave.
  [[nodiscard]] Field showing(std::string text) const;

  [[nodiscard]] Field under(std::string other_key) const;
  /// The same key and place with a list of these values.
  [[nodiscard]] Field listing(const std::vector<Field>& values) const;
  /// The same key and place with an empty map.
  [[nodiscard]] Field emptied() const;
  /// A copy of the map with that key added or replaced.
  [[nodiscard]] Field with(const std::string& name, const Field& member) const;
  [[nodiscard]] Field without(std::string_view name) const;

  /// Calls a function whose InputError holds only a cause, and adds this field to the message.
  template <typename Function>
  auto blame(const Function& function) const {
    try {
      return function();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }
};

/// A YAML value with its merges done. Aliases share one Node, and no Node contains itself.
struct Node {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  /// In a list: only a comma, with no space, parts it from the scalar before.
  bool touches_previous = false;
  int line = 0;
  std::string text{};
  std::vector<std::shared_ptr<const Node>> items{};
  std::vector<Field> fields{};
};

/// Whether the keys of the map under this key are names of the user's own, which keep their letter case.
bool holds_user_names(std::string_view key);
/// In lower case, but for the NAME of `defines.NAME` and its like.
std::string normal_key(std::string_view written);

}  // namespace opsweep::reader
