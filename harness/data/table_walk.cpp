#include "harness/data/table_walk.hpp"

#include <algorithm>

#include "harness/data/generator.hpp"

namespace opsweep {
namespace {

constexpr u64 kBlockRows = 8192;

class ColumnReader {
 public:
  explicit ColumnReader(const Column& column)
      : zipf_(column.zipf_table()), generator_(column.recipe(), zipf_.data(), zipf_.size()) {
    if (column.source() == nullptr) return;
    given_.resize(column.rows());
    column.source()->read(std::as_writable_bytes(std::span(given_)), sizeof(i64));
  }

  void read(u64 first_row, std::span<i64> out) const {
    if (!given_.empty()) {
      std::copy_n(&given_[first_row], out.size(), out.begin());
      return;
    }
    // A local copy cannot alias `out`, so its fields stay in registers.
    const Generator generator = generator_;
    for (u64 i = 0; i < out.size(); ++i) out[i] = generator(first_row + i);
  }

 private:
  std::vector<ZipfStep> zipf_;
  Generator generator_;
  std::vector<i64> given_;
};

}  // namespace

void walk_table(const Table& table, const std::function<void(const RowBlock&)>& visit) {
  const std::vector<ColumnReader> readers(table.begin(), table.end());
  const u64 rows = table.front().rows();
#pragma omp parallel if (rows > kBlockRows)
  {
    RowBlock block{.columns = std::vector<std::vector<i64>>(table.size())};
#pragma omp for schedule(dynamic)
    for (u64 first = 0; first < rows; first += kBlockRows) {
      block.first_row = first;
      for (std::size_t i = 0; i < readers.size(); ++i) {
        block.columns[i].resize(std::min(kBlockRows, rows - first));
        readers[i].read(first, block.columns[i]);
      }
      visit(block);
    }
  }
}

u64 bytes_to_walk(const Table& table) {
  u64 bytes = 0;
  for (const Column& column : table) bytes += column.source() != nullptr ? column.rows() * sizeof(i64) : 0;
  return bytes;
}

}  // namespace opsweep
