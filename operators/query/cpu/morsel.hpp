// The CPU takes a table in morsels that stay in its cache, and runs each step over all of a morsel's live
// rows.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "operators/query/layout.hpp"

namespace opsweep::query {

constexpr u32 kMorselRows = 1024;

/// Where the CPU finds a query's values.
struct HostTables {
  const Query& query;
  const Layout& layout;
  std::vector<const void*> columns{};  ///< By field.
  std::vector<void*> carried{};
  u64* indexes = nullptr;
};

/// One thread's rows of a pipeline.
class Morsel {
 public:
  using Vector = std::array<i64, kMorselRows>;

  Morsel(const HostTables& tables, std::size_t pipeline);

  /// Takes so many rows through the pipeline's steps.
  void pass(u64 first_row, u32 rows);
  [[nodiscard]] u32 live_rows() const { return count_; }

  /// Gives the term's value for each live row, in their order.
  void evaluate(const Term& term, i64* values);
  /// For a joined table: adds the live rows to its index, with the values that they carry.
  void insert();

 private:
  class Scratch;

  /// Calls `use(value)`, where `value(k)` is the term's for the k-th live row.
  template <class Use>
  void with_values(const Term& term, Use use);
  /// Calls `use(holds)`, where `holds(k)` says whether the condition does for the k-th live row.
  template <class Use>
  void with_truths(const Term& condition, Use use);
  template <class Holds>
  void keep(Holds holds);
  template <class Combine>
  void fold(const Term& term, i64* values, Combine combine);
  void join(const Step& step);
  void read_field(std::size_t field, i64* values) const;

  const HostTables& tables_;
  std::size_t pipeline_;
  u64 first_row_ = 0;
  u32 count_ = 0;
  std::array<u16, kMorselRows> live_{};
  /// For each joined table: the position of each row's partner.
  std::vector<std::array<u32, kMorselRows>> positions_;
  std::deque<Vector> scratch_;
  std::size_t scratch_in_use_ = 0;
};

}  // namespace opsweep::query
