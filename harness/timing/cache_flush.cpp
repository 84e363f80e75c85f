#include "harness/timing/cache_flush.hpp"

#include "harness/memory/host_system.hpp"
#include "harness/timing/arguments.hpp"

namespace opsweep {

u64 CacheFlush::gpu_bytes_to_come(const GpuLimits& limits) const { return on_gpu_ ? 0 : 4 * limits.l2_bytes; }

u64 CacheFlush::host_bytes_to_come() const { return on_host_ ? 0 : 2 * cpu_cache_bytes(); }

void CacheFlush::flush_gpu(Gpu& gpu) {
  if (!on_gpu_)
    on_gpu_.emplace(MemoryKind::device, gpu_bytes_to_come(gpu.device.limits) / sizeof(u64)).clear();
  gpu.modules.kernel<FlushArguments>("timing", "flush_cache")
      .launch(gpu.stream, {.grid = gpu.device.limits.multiprocessors * 8, .block = 256},
              {on_gpu_->launchable()});
}

u64 CacheFlush::flush_cpu(int threads) {
  constexpr u64 kWordsPerLine = 8;
  if (!on_host_) on_host_.emplace(MemoryKind::host, host_bytes_to_come() / sizeof(u64));
  const volatile u64* words = on_host_->on_host().data();
  const u64 size = on_host_->size();
#pragma omp parallel for num_threads(threads) schedule(static)
  for (u64 i = 0; i < size; i += kWordsPerLine) static_cast<void>(words[i]);
  return size * sizeof(u64);
}

}  // namespace opsweep
