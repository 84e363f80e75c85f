// The two outputs of a join on the CPU. Each thread has its own writer, and gives it handles.
#pragma once

#include <array>
#include <span>

#include "operators/join/output_columns.hpp"

namespace opsweep {

/// Where the handles of both sides lead.
struct BothPayloads {
  Payloads build;
  Payloads probe;
};

/// Pairs have a writer of their own, which need not ask for every row where its payload lies.
template <class T, bool kHasWideRows>
class CpuSumWriter {
 public:
  CpuSumWriter(Totals& result, const BothPayloads& payloads) : result_(result), payloads_(payloads) {}

  void add_pair(Pair<T> row, T partner) {
    totals_ += product(first(payloads_.build, partner), first(payloads_.probe, row.payload));
  }
  void add_pair(Pair<T> row, const Totals& partners) {
    totals_ += product(partners, first(payloads_.probe, row.payload));
  }
  void add_lone(Pair<T> row, Missing missing) {
    totals_ += product(1, missing == Missing::none ? first(payloads_.probe, row.payload) : 0);
  }

  void finish() { accumulate(&result_, totals_); }

 private:
  static i64 first(const Payloads& payloads, T handle) {
    return kHasWideRows ? payloads.first(handle) : handle;
  }

  Totals& result_;
  const BothPayloads& payloads_;
  Totals totals_;
};

/// Takes room in the output for many rows at once, and writes them a column at a time.
template <class T>
class CpuRowWriter {
  using Bytes = std::span<std::byte>;

 public:
  CpuRowWriter(Totals& result, const BothPayloads& payloads, const JoinColumns<Bytes>& output)
      : result_(result), payloads_(payloads), output_(output) {}

  void add_pair(Pair<T> row, T partner) { add(row.key, partner, row.payload, Missing::none); }
  /// Partners are folded only where no pairs are written.
  void add_pair(Pair<T> /*row*/, const Totals& /*partners*/) {}
  void add_lone(Pair<T> row, Missing missing) {
    add(row.key, missing == Missing::probe ? row.payload : 0, missing == Missing::probe ? 0 : row.payload,
        missing);
  }

  void finish() {
    const u64 first = atomic_add(&result_.matches, rows_);
    if (rows_ != 0 && (first + rows_) * sizeof(T) <= output_.keys.size()) {
      write(keys_, output_.keys, first);
      write_payloads(build_, Missing::build, payloads_.build, output_.build, first);
      write_payloads(probe_, Missing::probe, payloads_.probe, output_.probe, first);
      if (!output_.missing.empty()) write(missing_, output_.missing, first);
    }
    rows_ = 0;
  }

 private:
  static constexpr u64 kRows = 1024;
  template <class V>
  using Batch = std::array<V, kRows>;

  void add(T key, T build_handle, T probe_handle, Missing missing) {
    keys_[rows_] = key;
    build_[rows_] = build_handle;
    probe_[rows_] = probe_handle;
    missing_[rows_] = missing;
    if (++rows_ == kRows) finish();
  }

  template <class V>
  void write(const Batch<V>& values, Bytes column, u64 first) const {
    std::memcpy(&column[first * sizeof(V)], values.data(), rows_ * sizeof(V));
  }

  void write_payloads(const Batch<T>& handles, Missing side, const Payloads& source,
                      const std::vector<Bytes>& columns, u64 first) const {
    if (source.is_handle) return write(handles, columns.front(), first);
    for (u32 column = 0; column < columns.size(); ++column) {
      const auto gather = [&]<class V>(V /*width*/) {
        V* target = reinterpret_cast<V*>(columns[column].data()) + first;
        for (u64 i = 0; i < rows_; ++i)
          target[i] = missing_[i] == side ? 0 : value_at<V>(source.address(column, handles[i]));
      };
      source.value_bytes == 4 ? gather(i32{}) : gather(i64{});
    }
  }

  Totals& result_;
  const BothPayloads& payloads_;
  const JoinColumns<Bytes>& output_;
  u64 rows_ = 0;
  Batch<T> keys_;
  Batch<T> build_;
  Batch<T> probe_;
  Batch<Missing> missing_;
};

}  // namespace opsweep
