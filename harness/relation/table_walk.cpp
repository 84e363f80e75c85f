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

KeyStatistics::KeyStatistics(const Relation& table) : blocks_(ceil_div(table.rows(), kBlockRows)) {}

void KeyStatistics::add(const RowBlock& block) {
  const auto& keys = block.columns.front();
  const auto [minimum, maximum] = std::ranges::minmax(keys);
  u64 runs = 1;
  for (std::size_t row = 1; row < keys.size(); ++row) runs += keys[row] != keys[row - 1] ? 1 : 0;
  blocks_[block.first_row / kBlockRows] = {
      .min = minimum, .max = maximum, .is_sorted = std::ranges::is_sorted(keys), .runs = runs};
}

Statistics KeyStatistics::of_all(bool is_unique) const {
  const i64 first = blocks_.empty() ? 0 : blocks_.front().min;
  Statistics all{first, first, is_unique, true, 0};
  for (const Statistics& block : blocks_) {
    all = {std::min(all.min, block.min), std::max(all.max, block.max), is_unique,
           all.is_sorted && block.is_sorted && all.max <= block.min, all.runs.value() + block.runs.value()};
  }
  return all;
}

u64 bytes_to_walk(const Relation& table) {
  u64 bytes = 0;
  for (const Column& column : table.columns)
    bytes += column.source() != nullptr ? column.rows() * sizeof(i64) : 0;
  return bytes;
}

}  // namespace opsweep
