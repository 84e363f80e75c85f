#pragma once

#include <fmt/core.h>

#include "harness/measure/run.hpp"
#include "operators/join/output_columns.hpp"

namespace opsweep {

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
template <class T, class Output = JoinOutput<T>>
class GpuJoin : public JoinWorkload {
  static constexpr bool kHasWideRows = std::is_same_v<Output, WideOutput<T>>;

 public:
  explicit GpuJoin(const JoinJob& job)
      : JoinWorkload(job),
        counters_(job.workspace.allocate_on_device<u64>(3)),
        columns_(job, [&](u64 bytes) { return job.workspace.allocate<std::byte>("output", bytes); }) {
    output_.totals = counters_.data().cast<Totals>();
    output_.keys = columns_.keys.cast<T>();
    output_.pieces = job.workspace.allocate_on_device<ListPiece<T>>(max_pieces(job));
    output_.piece_count = counters_.subspan(2).data();
    output_.missing = columns_.missing.cast<Missing>();
    output_.rule = JoinRule::for_probe_rows(job.kind());
    if constexpr (kHasWideRows) {
      output_.build = columns_.targets(columns_.build);
      output_.probe = columns_.targets(columns_.probe);
    } else {
      if (job.is_wide()) {
        throw Unsupported(
            fmt::format("{} takes one payload a side, as wide as the key; use auto, linear_probing, perfect, "
                        "radix or spilling",
                        job.settings.variant().name));
      }
      if (has_pairs(job.kind())) output_.build_payloads = columns_.build.front().cast<T>();
      output_.probe_payloads = columns_.probe.front().cast<T>();
    }
    if (output_.pieces.empty()) return;
    piece_shape_ = {static_cast<u32>(std::min<u64>(output_.pieces.size() / 8 + 1,
                                                   8 * job.workspace.gpu().multiprocessors)),
                    kListThreads};
    write_pieces_ = job.workspace.kernel<Output>(
        "join_lists", entry_for<T>(kHasWideRows ? "write_wide_pieces" : "write_pieces"));
  }

  [[nodiscard]] JoinSummary summarise() const final {
    const Totals totals = download(LaunchableSpan(output_.totals, 1)).front();
    return writes_rows() ? columns_.summarise(totals.matches) : JoinSummary{totals};
  }

 protected:
  void clear_output(Run& run) const {
    fill(run.stream(), counters_, 0);
    fill(run.stream(), output_.missing, 0);
  }
  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] Output output_for_scrambled_keys() const {
    Output output = output_;
    output.keys_come_scrambled = true;
    return output;
  }
  [[nodiscard]] LaunchablePtr<u64> output_rows() const { return counters_.data(); }

  /// Follows each kernel that probes lists.
  void write_long_lists(const Stream& stream, const Output& output) const {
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
  JoinColumns<LaunchableSpan<std::byte>> columns_;
  Output output_{};
  LaunchShape piece_shape_;
  Kernel<Output> write_pieces_;
};

}  // namespace opsweep
