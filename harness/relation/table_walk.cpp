#include "harness/relation/table_walk.hpp"

#include <algorithm>
#include <thread>

#include "harness/relation/column_values.hpp"

namespace opsweep {
namespace {

constexpr u64 kBlockRows = 8192;

}  // namespace

void walk_table(const Relation& table, const std::function<void(const RowBlock&)>& visit) {
  const std::vector<ColumnValues> readers(table.columns.begin(), table.columns.end());
  const u64 rows = table.rows();
#pragma omp parallel if (rows > kBlockRows)
  {
    RowBlock block{.columns = std::vector<std::vector<i64>>(readers.size())};
#pragma omp for schedule(monotonic : dynamic)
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

u64 RunningTotal::add(const RowBlock& block, u64 amount) {
  while (next_row_.load(std::memory_order_acquire) != block.first_row) std::this_thread::yield();
  const u64 before = total_;
  total_ += amount;
  next_row_.store(block.first_row + block.columns.front().size(), std::memory_order_release);
  return before;
}

u64 bytes_to_walk(const Relation& table) {
  u64 bytes = 0;
  for (const Column& column : table.columns)
    bytes += column.source() != nullptr ? column.rows() * sizeof(i64) : 0;
  return bytes;
}

}  // namespace opsweep
