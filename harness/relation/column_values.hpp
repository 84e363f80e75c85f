#pragma once

#include <span>
#include <vector>

#include "harness/relation/column.hpp"
#include "harness/relation/generator.hpp"

namespace opsweep {

/// A column's values on the host, widened to 64 bits. Generated ones are computed when they are asked for.
class ColumnValues {
 public:
  explicit ColumnValues(const Column& column);
  ColumnValues(const ColumnValues&) = delete;
  ColumnValues& operator=(const ColumnValues&) = delete;
  ~ColumnValues() = default;

  i64 operator[](u64 row) const { return given_.empty() ? generator_(row) : given_[row]; }
  void read(u64 first_row, std::span<i64> out) const;

 private:
  std::vector<ZipfStep> zipf_;
  Generator generator_;
  std::vector<i64> given_;
};

}  // namespace opsweep
