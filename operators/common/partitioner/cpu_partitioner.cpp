#include "operators/common/partitioner/cpu_partitioner.hpp"

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace opsweep {
namespace {

/// Writes a cache line without reading it first.
void stream_line(void* target, const void* source) {
#ifdef __SSE2__
  for (int i = 0; i < 4; ++i) {
    _mm_stream_si128(static_cast<__m128i*>(target) + i,
                     _mm_load_si128(static_cast<const __m128i*>(source) + i));
  }
#else
  std::memcpy(target, source, 64);
#endif
}

void finish_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace

template <class T, class P>
CpuPartitioner<T, P>::CpuPartitioner(Workspace& workspace, Radix<T> radix)
    : radix_(radix),
      stripes_(workspace.threads()),
      stride_(round_up<u64>(radix.partitions(), 16)),

      offsets_(workspace.allocate_on_host<u64>(Role::scratch, radix.partitions() + 1)),
      starts_(workspace.allocate_on_host<u64>(Role::scratch, stripes_ * stride_)),
      positions_(workspace.allocate_on_host<u64>(Role::scratch, stripes_ * stride_)),
      lines_(workspace.allocate_on_host<Line>(Role::scratch, stripes_ * stride_)) {}

template <class T, class P>
RowRange CpuPartitioner<T, P>::stripe(u64 index, u64 rows) const {
  return {rows * index / stripes_, rows * (index + 1) / stripes_};
}

template <class T, class P>
void CpuPartitioner<T, P>::count(std::span<const T> keys) {
  count(keys.size(), [=](u64 row) { return keys[row]; });
}

template <class T, class P>
template <class KeyAt>
void CpuPartitioner<T, P>::count(u64 rows, KeyAt key_at) {
#pragma omp parallel for num_threads(stripes_)
  for (u64 index = 0; index < stripes_; ++index) {
    const Radix<T> radix = radix_;
    const auto counts = positions_.subspan(index * stride_, stride_);
    std::ranges::fill(counts, 0);
    const RowRange mine = stripe(index, rows);
    for (u64 row = mine.begin; row < mine.end; ++row) ++counts[radix(key_at(row))];
  }
  u64 position = 0;
  for (u64 partition = 0; partition < radix_.partitions(); ++partition) {
    offsets_[partition] = position;
    for (u64 i = partition; i < positions_.size(); i += stride_) {
      starts_[i] = position;
      position += std::exchange(positions_[i], position);
    }
  }
  offsets_.back() = position;
}

template <class T, class P>
void CpuPartitioner<T, P>::scatter(std::span<const T> keys, std::span<const P> payloads, Row* output) {
  const auto row_at = [=](u64 row) { return Row::at(keys.data(), payloads.data(), row); };
#pragma omp parallel for num_threads(stripes_)
  for (u64 index = 0; index < stripes_; ++index) scatter_stripe(index, keys.size(), row_at, output);
}

template <class T, class P>
void CpuPartitioner<T, P>::scatter_numbered(std::span<const T> keys, Row* output)
  requires std::is_same_v<T, P>
{
  const auto row_at = [=](u64 row) { return Row{keys[row], static_cast<T>(row)}; };
#pragma omp parallel for num_threads(stripes_)
  for (u64 index = 0; index < stripes_; ++index) scatter_stripe(index, keys.size(), row_at, output);
}

template <class T, class P>
void CpuPartitioner<T, P>::partition(std::span<const Row> rows, Row* output) {
  count(rows.size(), [=](u64 row) { return rows[row].key; });
#pragma omp parallel for num_threads(stripes_)
  for (u64 index = 0; index < stripes_; ++index)
    scatter_stripe(index, rows.size(), [=](u64 row) { return rows[row]; }, output);
}

template <class T, class P>
template <class RowAt>
void CpuPartitioner<T, P>::scatter_stripe(u64 index, u64 rows, RowAt row_at, Row* output) {
  const Radix<T> radix = radix_;
  const u64* starts = &starts_[index * stride_];
  u64* positions = &positions_[index * stride_];
  Line* lines = &lines_[index * stride_];

  // A line at either end of this stripe's part of a partition is shared with a neighbour.
  const auto write_part = [&](u32 partition, u64 line_begin) {
    for (u64 i = std::max(line_begin, starts[partition]); i < positions[partition]; ++i) {
      output[i] = lines[partition].rows[i % kRowsPerLine];
    }
  };

  const RowRange mine = stripe(index, rows);
  for (u64 row = mine.begin; row < mine.end; ++row) {
    const Row pair = row_at(row);
    const u32 partition = radix(pair.key);
    const u64 position = positions[partition]++;
    lines[partition].rows[position % kRowsPerLine] = pair;
    if ((position + 1) % kRowsPerLine != 0) continue;
    if (const u64 line_begin = position + 1 - kRowsPerLine; line_begin >= starts[partition]) {
      stream_line(&output[line_begin], &lines[partition]);
    } else {
      write_part(partition, line_begin);
    }
  }
  for (u32 partition = 0; partition < radix.partitions(); ++partition) {
    write_part(partition, positions[partition] / kRowsPerLine * kRowsPerLine);
  }
  finish_streaming();
}

#define OPSWEEP_INSTANTIATE(T, P) template class CpuPartitioner<T, P>;
OPSWEEP_FOR_EACH_ROW_TYPE(OPSWEEP_INSTANTIATE)
#undef OPSWEEP_INSTANTIATE

}  // namespace opsweep
