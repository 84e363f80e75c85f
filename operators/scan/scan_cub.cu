#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "harness/cuda/error.hpp"
#include "operators/common/raw_pointer.hpp"
#include "operators/scan/scan_cub.hpp"

namespace opsweep {
namespace {

template <class T>
struct Holds {
  Between<T> range;
  __host__ __device__ bool operator()(T value) const { return range(value); }
};

template <class T>
struct TotalsOfValue {
  Between<T> range;
  __host__ __device__ Totals operator()(T value) const {
    return range(value) ? Totals{1, static_cast<u64>(value)} : Totals{};
  }
};

struct AddTotals {
  __host__ __device__ Totals operator()(Totals left, const Totals& right) const { return left += right; }
};

template <class T>
struct WriteBitmapByte {
  struct alignas(8 * sizeof(T)) Eight {
    T values[8];
  };
  Filter<T> filter;
  u8* bytes;

  __device__ void operator()(u64 index) const {
    u32 bits = 0;
    if (8 * index + 8 <= filter.column.size()) {
      const Eight eight = reinterpret_cast<const Eight*>(filter.column.get())[index];
      for (u32 i = 0; i < 8; ++i) bits |= u32{filter.range(eight.values[i])} << i;
    } else {
      for (u64 row = 8 * index; row < filter.column.size(); ++row) {
        bits |= u32{filter.range(filter.column[row])} << row % 8;
      }
    }
    bytes[index] = bits;
  }
};

}  // namespace

template <class T>
void CubFilter<T>::sum(LaunchablePtr<Totals> totals) const {
  std::size_t bytes = scratch.size();
  check(cub::DeviceReduce::TransformReduce(raw(scratch.data()), bytes, raw(filter.column.data()), raw(totals),
                                           filter.column.size(), AddTotals{}, TotalsOfValue<T>{filter.range},
                                           Totals{}, stream.get()),
        "run CUB's reduction");
}

template <class T>
void CubFilter<T>::bitmap(LaunchablePtr<u32> words) const {
  check(cub::DeviceFor::Bulk(ceil_div<u64>(filter.column.size(), 32) * sizeof(u32),
                             WriteBitmapByte<T>{filter, raw(words.cast<u8>())}, stream.get()),
        "run CUB's loop");
}

template <class T>
void CubFilter<T>::select(SelectedValues<T> /*what*/, LaunchablePtr<T> output,
                          LaunchablePtr<u64> matches) const {
  std::size_t bytes = scratch.size();
  check(cub::DeviceSelect::If(raw(scratch.data()), bytes, raw(filter.column.data()), raw(output),
                              raw(matches), filter.column.size(), Holds<T>{filter.range}, stream.get()),
        "run CUB's selection");
}

template <class T>
void CubFilter<T>::select(SelectedRowIds /*what*/, LaunchablePtr<u64> output,
                          LaunchablePtr<u64> matches) const {
  std::size_t bytes = scratch.size();
  check(cub::DeviceSelect::FlaggedIf(raw(scratch.data()), bytes, thrust::counting_iterator<u64>(0),
                                     raw(filter.column.data()), raw(output), raw(matches),
                                     filter.column.size(), Holds<T>{filter.range}, stream.get()),
        "run CUB's selection");
}

template struct CubFilter<i8>;
template struct CubFilter<i16>;
template struct CubFilter<i32>;
template struct CubFilter<i64>;

}  // namespace opsweep
