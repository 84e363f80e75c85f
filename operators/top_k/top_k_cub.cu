#include <thrust/iterator/counting_iterator.h>

#include "harness/cuda/error.hpp"
#include "operators/common/raw_pointer.hpp"
#include "operators/top_k/top_k_cub.hpp"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>

namespace opsweep {

const char* cub_top_k_method() { return "DeviceTopK"; }

/// It keeps two buffers of a key and a position for one row in 128.
template <class T>
u64 CubTopK<T>::scratch_bytes(u64 rows) {
  return rows / 4 + (256 << 10);
}

template <class T>
void CubTopK<T>::run(const Stream& stream, LaunchableSpan<const T> keys, const RankedRows<T>& output,
                     LaunchableSpan<std::byte> scratch) {
  namespace execution = cuda::execution;
  const cuda::std::execution::env settings{
      cuda::stream_ref{stream.get()},
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};
  std::size_t bytes = scratch.size();
  const auto select = [&]<class Count>(Count rows) {
    return cub::DeviceTopK::MaxPairs(raw(scratch.data()), bytes, raw(keys.data()), raw(output.keys.data()),
                                     thrust::counting_iterator<i64>(0), raw(output.payloads.data()), rows,
                                     static_cast<Count>(output.keys.size()), settings);
  };
  check(keys.size() >> 31 == 0 ? select(static_cast<u32>(keys.size())) : select(keys.size()),
        "run CUB's top-k");
}

#else
#include <cub/device/device_transform.cuh>

#include "operators/common/sort_cub.hpp"

namespace opsweep {
namespace {

/// Calls `use` with a zero of the narrowest type that numbers the rows.
template <class Use>
auto with_row_number(u64 rows, Use use) {
  return rows >> 31 == 0 ? use(i32{}) : use(i64{});
}

template <class From, class To>
void convert(const Stream& stream, From from, To* to, u64 rows) {
  check(
      cub::DeviceTransform::Transform(from, to, static_cast<i64>(rows), cuda::std::identity{}, stream.get()),
      "run CUB's transform");
}

}  // namespace

const char* cub_top_k_method() { return "sort"; }

template <class T>
u64 CubTopK<T>::scratch_bytes(u64 rows) {
  return with_row_number(rows, [&]<class Number>(Number) {
    return cub_sort_scratch_bytes<T, Number>(rows) + rows * (sizeof(T) + 2 * sizeof(Number)) +
           3 * kColumnAlignment;
  });
}

template <class T>
void CubTopK<T>::run(const Stream& stream, LaunchableSpan<const T> keys, const RankedRows<T>& output,
                     LaunchableSpan<std::byte> scratch) {
  const u64 rows = keys.size();
  const u64 k = output.keys.size();
  with_row_number(rows, [&]<class Number>(Number) {
    const auto numbers = take_column<Number>(scratch, rows);
    const OutputColumns<T, Number> sorted{take_column<T>(scratch, rows), take_column<Number>(scratch, rows)};
    convert(stream, thrust::counting_iterator<Number>(0), raw(numbers.data()), rows);
    CubSort<T, Number>::sort(stream, {keys.data(), numbers.data(), rows}, sorted, scratch);
    convert(stream, raw(sorted.keys.data()) + rows - k, raw(output.keys.data()), k);
    convert(stream, raw(sorted.payloads.data()) + rows - k, raw(output.payloads.data()), k);
  });
}

#endif

template struct CubTopK<i32>;
template struct CubTopK<i64>;

}  // namespace opsweep
