#pragma once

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

/// The columns of `output: rows`, as spans of bytes in the GPU's memory or the CPU's.
template <class Bytes>
class JoinColumns {
 public:
  /// `allocate(bytes)` gives each its memory.
  template <class Allocate>
  JoinColumns(const JoinJob& job, Allocate allocate)
      : has_pairs_(has_pairs(job.kind())),
        key_bytes_(job.settings.count("key_bytes")),
        payload_bytes_(job.settings.count("payload_bytes")),
        room_(job.output_room()) {
    // No machine has room for so many rows, and their bytes cannot wrap.
    const u64 rows = std::min(room_, u64{1} << 58);
    keys = allocate(rows * key_bytes_);
    while (build.size() < job.payloads("build")) build.push_back(allocate(rows * payload_bytes_));
    while (probe.size() < job.payloads("probe")) probe.push_back(allocate(rows * payload_bytes_));
    missing = allocate(is_outer(job.kind()) ? rows * sizeof(Missing) : 0);
  }

  /// `side` is `build` or `probe`. Where its payloads lie is left open.
  [[nodiscard]] OutputPayloads targets(const std::vector<Bytes>& side) const {
    OutputPayloads payloads{{.count = static_cast<u32>(side.size()), .value_bytes = payload_bytes_}};
    std::ranges::transform(side, payloads.columns, [](Bytes column) { return address_of(column); });
    return payloads;
  }

  /// Of the first `rows` rows; only the count if they had no room.
  [[nodiscard]] JoinSummary summarise(u64 rows) const {
    if (rows > room_) return {{.matches = rows}};
    return sum_over_pieces<JoinSummary>(rows, [&](u64 first, u64 count) {
      const auto read_side = [&](const std::vector<Bytes>& side) {
        std::vector<std::vector<i64>> payloads;
        payloads.reserve(side.size());
        for (const Bytes column : side) payloads.push_back(read(column, payload_bytes_, first, count));
        return payloads;
      };
      const auto key = read(keys, key_bytes_, first, count);
      const auto of_build = read_side(build);
      const auto of_probe = read_side(probe);
      const auto marks = missing.empty() ? read_piece(missing, 0, 0) : read_piece(missing, first, count);
      const i64 without_build = has_pairs_ ? 0 : 1;
      JoinSummary piece;
      for (u64 i = 0; i < count; ++i) {
        piece.totals +=
            product(build.empty() ? without_build : of_build[0][i], probe.empty() ? 0 : of_probe[0][i]);
        piece.checksum.add_row({key[i], digest_of(of_build, i), digest_of(of_probe, i),
                                marks.empty() ? 0 : static_cast<i64>(marks[i])});
      }
      return piece;
    });
  }

  Bytes keys;
  std::vector<Bytes> build;
  std::vector<Bytes> probe;
  Bytes missing;

 private:
  static std::vector<i64> read(Bytes column, u32 value_bytes, u64 first, u64 count) {
    const auto bytes = read_piece(column, first * value_bytes, count * value_bytes);
    const Payloads values{
        .count = 1, .value_bytes = value_bytes, .stride = value_bytes, .columns = {bytes.data()}};
    std::vector<i64> widened(count);
    for (u64 i = 0; i < count; ++i) widened[i] = values.value(0, static_cast<i64>(i));
    return widened;
  }

  bool has_pairs_;
  u32 key_bytes_;
  u32 payload_bytes_;
  u64 room_;
};

}  // namespace opsweep
