// Reads a scan's answers and checksum off its output, which may be on the GPU or the host.
#pragma once

#include <bit>

#include "harness/cuda/error.hpp"
#include "harness/relation/column_values.hpp"
#include "operators/scan/scan_job.hpp"

namespace opsweep {

struct ScanSummary {
  Totals totals;
  Checksum output;

  /// `position` is 0 where the order is free, and `item` is the value or the row.
  void add(u64 position, i64 item, i64 value) {
    totals += {1, static_cast<u64>(value)};
    output.add_row({static_cast<i64>(position), item});
  }
  ScanSummary& operator+=(const ScanSummary& other) {
    totals += other.totals;
    output += other.output;
    return *this;
  }
  [[nodiscard]] Result result() const { return {answers_of(totals), output}; }
};

/// The values of the rows that an output points at.
class PointedValues {
 public:
  explicit PointedValues(const Column& column) : rows_(column.rows()), values_(column) {}

  i64 operator[](u64 row) const {
    if (row >= rows_) throw CaseFailure(Status::wrong_result, "the output names a row past the column's end");
    return values_[row];
  }

 private:
  u64 rows_;
  ColumnValues values_;
};

template <class Words>
Result observe_bitmap(Words words, const Column& column) {
  const PointedValues values(column);
  return sum_over_pieces<ScanSummary>(words.size(),
                                      [&](u64 first, u64 count) {
                                        ScanSummary summary;
                                        for (u32 word : read_piece(words, first, count)) {
                                          for (; word != 0; word &= word - 1) {
                                            const u64 row = 32 * first + std::countr_zero(word);
                                            summary.add(0, static_cast<i64>(row), values[row]);
                                          }
                                          ++first;
                                        }
                                        return summary;
                                      })
      .result();
}

/// Reads the outputs that list the matches.
class SelectionReader {
 public:
  explicit SelectionReader(const ScanJob& job)
      : column_(job.column()), ordered_(job.output() != "values_unordered") {}

  template <class Selected, class Items>
  [[nodiscard]] Result observe(Items items, u64 matches) const {
    if (matches > items.size())
      throw CaseFailure(Status::wrong_result, "it counts more matches than there are");
    if constexpr (std::is_same_v<Selected, SelectedRowIds>) {
      const PointedValues values(column_);
      return summarise(items, matches, [&](u64 row) { return values[row]; });
    } else {
      return summarise(items, matches, [](i64 value) { return value; });
    }
  }

 private:
  template <class Items, class ValueOf>
  [[nodiscard]] Result summarise(Items items, u64 matches, ValueOf value_of) const {
    return sum_over_pieces<ScanSummary>(matches,
                                        [&](u64 first, u64 count) {
                                          ScanSummary summary;
                                          for (const auto item : read_piece(items, first, count)) {
                                            summary.add(ordered_ ? first++ : 0, item, value_of(item));
                                          }
                                          return summary;
                                        })
        .result();
  }

  Column column_;
  bool ordered_;
};

}  // namespace opsweep
