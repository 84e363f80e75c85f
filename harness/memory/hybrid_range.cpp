#include "harness/memory/hybrid_range.hpp"

#include <vector>

#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"
#include "ptx/portable.hpp"

namespace opsweep {
namespace {

class Range {
 public:
  explicit Range(u64 length) : length_(length) {
    check(OPSWEEP_DRIVER(cuMemAddressReserve)(&address_, length, kHybridGranule, 0, 0),
          "reserve a hybrid range");
  }
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
  ~Range() {
    // Unlike cudaFree, unmapping does not wait for kernels that use the range.
    cudaDeviceSynchronize();
    for (const auto& [offset, bytes] : parts_) unmap_(address_ + offset, bytes);
    free_(address_, length_);
  }

  void back(u64 offset, u64 bytes, CUmemLocation location) {
    if (bytes == 0) return;
    const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location};
    CUmemGenericAllocationHandle memory = 0;
    const CUresult created = OPSWEEP_DRIVER(cuMemCreate)(&memory, bytes, &properties, 0);
    if (created == CUDA_ERROR_NOT_SUPPORTED || created == CUDA_ERROR_INVALID_VALUE) {
      throw Unsupported("hybrid needs a driver that maps this NUMA node's memory with cuMemCreate");
    }
    check(created, "allocate a part of a hybrid range");
    const CUresult mapped = OPSWEEP_DRIVER(cuMemMap)(address_ + offset, bytes, 0, memory, 0);
    // The mapping keeps the memory alive.
    OPSWEEP_DRIVER(cuMemRelease)(memory);
    check(mapped, "map a part of a hybrid range");
    parts_.emplace_back(offset, bytes);
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check(OPSWEEP_DRIVER(cuMemSetAccess)(address_ + offset, bytes, &access, 1),
          "open a hybrid range to the GPU");
  }

  [[nodiscard]] void* data() const { return reinterpret_cast<void*>(address_); }

 private:
  decltype(&cuMemUnmap) unmap_ = OPSWEEP_DRIVER(cuMemUnmap);
  decltype(&cuMemAddressFree) free_ = OPSWEEP_DRIVER(cuMemAddressFree);
  CUdeviceptr address_ = 0;
  u64 length_;
  std::vector<std::pair<u64, u64>> parts_;
};

}  // namespace

std::shared_ptr<void> map_hybrid_range(u64 bytes, u64 device_bytes, int numa_node) {
  const u64 length = round_up(bytes, kHybridGranule);
  const auto range = std::make_shared<Range>(length);
  range->back(0, device_bytes, {CU_MEM_LOCATION_TYPE_DEVICE, 0});
  range->back(device_bytes, length - device_bytes, {CU_MEM_LOCATION_TYPE_HOST_NUMA, numa_node});
  return {range, range->data()};
}

}  // namespace opsweep
