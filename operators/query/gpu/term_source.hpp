#pragma once

#include <set>
#include <string>
#include <vector>

#include "operators/query/binding/bound_query.hpp"

namespace opsweep::query {

/// Writes terms as CUDA C++, in which `NAME[i]` is a field's value in row `i` of a tile.
class TermWriter {
 public:
  explicit TermWriter(const Query& query);

  [[nodiscard]] const std::string& field_name(std::size_t field) const { return field_names_[field]; }
  /// A name for a joined table that is safe to begin an identifier with.
  [[nodiscard]] const std::string& table_name(std::size_t pipeline) const { return table_names_[pipeline]; }

  std::string source(const Term& term);
  /// The arrays that the terms written so far refer to.
  [[nodiscard]] const std::string& arrays() const { return arrays_; }

 private:
  std::string operand(const Term& term);
  std::string membership(const Term& term);
  std::string add_array(std::string_view type, const std::vector<std::string>& items);

  std::vector<std::string> field_names_;
  std::vector<std::string> table_names_;
  std::string arrays_;
  int array_count_ = 0;
};

/// `i8` to `i64`.
std::string integer_type(int bytes);
std::string literal_source(i64 value);
bool fits_32_bits(const Range& range);

/// Text from a plan, made safe for a line comment.
std::string comment_text(std::string text);

}  // namespace opsweep::query
