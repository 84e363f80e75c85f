#pragma once

#include <fmt/core.h>

#include "harness/measure/run.hpp"
#include "operators/common/observe.hpp"
#include "operators/join/arguments.hpp"
#include "operators/join/join_job.hpp"
#include "operators/join/reference.hpp"

namespace opsweep {

/// What an output holds, or a part of it.
struct JoinSummary {
  Totals totals;
  Checksum checksum{};

  void operator+=(const JoinSummary& other) {
    totals += other.totals;
    checksum += other.checksum;
  }
};

/// Of the first `rows` rows in the output's columns, of which a kind may lack some; only the count if they
/// had no room.
template <class Span, class Marks>
JoinSummary summarise_rows(u64 rows, Span keys, Span build_payloads, Span probe_payloads, Marks marks) {
  if (rows > keys.size()) return {{.matches = rows}};
  return sum_over_pieces<JoinSummary>(rows, [&](u64 first, u64 count) {
    const auto read = [&](auto column) {
      return column.empty() ? read_piece(column, 0, 0) : read_piece(column, first, count);
    };
    const auto key = read(keys);
    const auto build = read(build_payloads);
    const auto probe = read(probe_payloads);
    const auto missing = read(marks);
    JoinSummary piece;
    for (u64 i = 0; i < count; ++i) {
      piece.totals += product(build.empty() ? 1 : build[i], probe[i]);
      piece.checksum.add_row({key[i], build.empty() ? 0 : build[i], probe[i],
                              missing.empty() ? 0 : static_cast<i64>(missing[i])});
    }
    return piece;
  });
}

class JoinWorkload : public Workload {
 public:
  explicit JoinWorkload(const JoinJob& job)
      : writes_rows_(job.writes_rows()), room_(job.output_room()), needed_(job.output_rows) {}

  [[nodiscard]] virtual JoinSummary summarise() const = 0;

  [[nodiscard]] Result observe() const final {
    const auto [totals, checksum] = summarise();
    if (writes_rows_ && totals.matches == needed_) check_output_room(needed_, room_);
    return {answers_of(totals), checksum};
  }

 protected:
  [[nodiscard]] bool writes_rows() const { return writes_rows_; }

 private:
  bool writes_rows_;
  u64 room_;
  u64 needed_;
};

/// What the GPU variants share: their output.
template <class T>
class GpuJoin : public JoinWorkload {
 public:
  explicit GpuJoin(const JoinJob& job)
      : JoinWorkload(job),
        counters_(job.workspace.allocate_on_device<u64>(3)),
        output_{counters_.data().cast<Totals>(),
                job.workspace.allocate<T>("output", job.output_room()),
                job.workspace.allocate<T>("output", has_pairs(job.kind()) ? job.output_room() : 0),
                job.workspace.allocate<T>("output", job.output_room()),
                job.workspace.allocate_on_device<ListPiece<T>>(max_pieces(job)),
                counters_.subspan(2).data(),
                job.workspace.allocate<Missing>("output", is_outer(job.kind()) ? job.output_room() : 0),
                JoinRule::for_probe_rows(job.kind())},
        piece_shape_{static_cast<u32>(std::min<u64>(output_.pieces.size() / 8 + 1,
                                                    8 * job.workspace.gpu().multiprocessors)),
                     kListThreads} {
    if (!output_.pieces.empty())
      write_pieces_ = job.workspace.kernel<JoinOutput<T>>("join_lists", entry_for<T>("write_pieces"));
  }

  [[nodiscard]] JoinSummary summarise() const final {
    const Totals totals = download(LaunchableSpan(output_.totals, 1)).front();
    if (!writes_rows()) return {totals};
    return summarise_rows(totals.matches, output_.keys, output_.build_payloads, output_.probe_payloads,
                          output_.missing);
  }

 protected:
  void clear_output(Run& run) const {
    fill(run.stream(), counters_, 0);
    fill(run.stream(), output_.missing, 0);
  }
  [[nodiscard]] const JoinOutput<T>& output() const { return output_; }
  [[nodiscard]] JoinOutput<T> output_for_scrambled_keys() const {
    JoinOutput<T> output = output_;
    output.keys_come_scrambled = true;
    return output;
  }
  [[nodiscard]] LaunchablePtr<u64> output_rows() const { return counters_.data(); }

  /// Follows each kernel that probes lists.
  void write_long_lists(const Stream& stream, const JoinOutput<T>& output) const {
    if (output.pieces.empty()) return;
    write_pieces_.launch(stream, piece_shape_, output);
    fill(stream, counters_.subspan(2), 0);
  }

 private:
  static u64 max_pieces(const JoinJob& job) {
    if (!job.lists_repeats()) return 0;
    return std::min(job.output_room() / kMaxShortListRows,
                    job.workspace.device_bytes_left() / kListPiecesBudgetDivisor / sizeof(ListPiece<T>));
  }

  LaunchableSpan<u64> counters_;  ///< The totals, and the count of pieces.
  JoinOutput<T> output_;
  LaunchShape piece_shape_;
  Kernel<JoinOutput<T>> write_pieces_;
};

}  // namespace opsweep
