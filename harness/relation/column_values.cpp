#include "harness/relation/column_values.hpp"

#include <algorithm>

namespace opsweep {

ColumnValues::ColumnValues(const Column& column)
    : zipf_(column.zipf_table()), generator_(column.recipe(), zipf_.data(), zipf_.size()) {
  if (column.source() == nullptr) return;
  given_.resize(column.rows());
  column.source()->read(std::as_writable_bytes(std::span(given_)), sizeof(i64));
}

void ColumnValues::read(u64 first_row, std::span<i64> out) const {
  if (!given_.empty()) {
    std::copy_n(&given_[first_row], out.size(), out.begin());
    return;
  }
  // A local copy cannot alias `out`, so its fields stay in registers.
  const Generator generator = generator_;
  for (u64 i = 0; i < out.size(); ++i) out[i] = generator(first_row + i);
}

}  // namespace opsweep
