#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "harness/cuda/error.hpp"
#include "operators/group_by/reduce_cub.hpp"

namespace opsweep {
namespace {

struct Widen {
  __host__ __device__ u64 operator()(i64 value) const { return static_cast<u64>(value); }
};

}  // namespace

template <class T>
void cub_reduce_by_key(const Stream& stream, const OutputColumns<T>& rows, const GroupOutput<T>& output,
                       LaunchableSpan<std::byte> scratch) {
  std::size_t scratch_bytes = scratch.size();
  check(cub::DeviceReduce::ReduceByKey(
            scratch.data().address(), scratch_bytes, static_cast<const T*>(rows.keys.data().address()),
            static_cast<T*>(output.keys.data().address()),
            thrust::make_transform_iterator(static_cast<const T*>(rows.payloads.data().address()), Widen{}),
            static_cast<u64*>(output.sums.data().address()), static_cast<u64*>(output.groups.address()),
            cuda::std::plus<u64>{}, static_cast<int>(rows.keys.size()), stream.get()),
        "run CUB's reduction by key");
}

template void cub_reduce_by_key(const Stream&, const OutputColumns<i32>&, const GroupOutput<i32>&,
                                LaunchableSpan<std::byte>);
template void cub_reduce_by_key(const Stream&, const OutputColumns<i64>&, const GroupOutput<i64>&,
                                LaunchableSpan<std::byte>);

}  // namespace opsweep
