#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/cuda/error.hpp"
#include "harness/measure/operator.hpp"
#include "harness/measure/resources.hpp"
#include "harness/memory/feed.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Where a Workload gets its memory and kernels. The same requests are first only counted, so `plan` and
/// the memory check cannot disagree with what a variant then allocates.
class Workspace {
 public:
  /// Counts requests and answers them with nulls.
  Workspace(const Case& c, const Inputs& inputs, const Resources& resources);
  /// Allocates. `gpu` is null for a CPU variant.
  Workspace(const Case& c, const Inputs& inputs, const Resources& resources, Gpu* gpu);

  [[nodiscard]] const GpuLimits& gpu() const { return resources_.gpu; }
  [[nodiscard]] const Ceilings& ceilings() const { return resources_.ceilings; }
  /// For loading a user's module. Null while counting.
  [[nodiscard]] const Device* device() const { return gpu_ != nullptr ? &gpu_->device : nullptr; }
  /// How many CPU threads a variant is to use.
  [[nodiscard]] int threads() const;
  /// The GPU memory that is left of the case's budget.
  [[nodiscard]] u64 device_bytes_left() const;
  /// Whether what `request` asks of a workspace would fit that. It is only counted.
  [[nodiscard]] bool would_fit(const std::function<void(Workspace&)>& request) const;
  /// Whether the case has `role` in plain GPU memory.
  [[nodiscard]] bool is_on_device(const std::string& role) const {
    return case_.placement(role) == placements::device;
  }
  [[nodiscard]] bool is_on_host(const std::string& role) const {
    return is_in_host_pages(case_.placement(role).memory);
  }

  [[nodiscard]] const FeedShape& input(const std::string& role) const { return feeds_.at(role); }
  /// Has the input arrive as one chunk, for `Run::whole_input`.
  const FeedShape& whole_input(const std::string& role);
  /// Has its packed columns arrive as they are, for a variant that does not always take them so. It comes
  /// first.
  void packed_input(const Relation& input);
  /// For an input that CPU threads read too. Throws Unsupported unless it is in host or pinned memory.
  const FeedShape& host_input(const std::string& role);

  /// As `host_input`, for one that the CPU alone reads, so that nothing need move it.
  void cpu_input(const std::string& role);

  /// Memory where the case places `role`.
  template <class T>
  LaunchableSpan<T> allocate(const std::string& role, u64 count) {
    return LaunchableSpan<T>::from_raw(take<T>(case_.placement(role), count, kind_of(role), role), count);
  }
  /// For a buffer that a user's module names. It is in GPU memory unless the case places that name.
  LaunchableSpan<std::byte> allocate_named(const std::string& name, u64 bytes);
  /// For counters and totals, which stay on the device whatever the placements.
  template <class T>
  LaunchableSpan<T> allocate_on_device(u64 count) {
    return LaunchableSpan<T>::from_raw(take<T>(placements::device, count, Role::scratch, "the counters"),
                                       count);
  }
  template <class T>
  std::span<T> allocate_on_host(Role::Kind kind, u64 count) {
    T* data = take<T>(placements::cpu, count, kind, "host memory");
    return {data, data != nullptr ? count : 0};
  }

  /// The memory that an input role would give `column`, for a microbenchmark that fills it itself.
  [[nodiscard]] MemorySpec memory_for(const std::string& role, const Column& column) const {
    return resources_.memory_for(case_, role, column);
  }
  std::byte* allocate_bytes(const MemorySpec& memory, u64 bytes);

  /// Pinned memory, as the GPU and as the CPU see it.
  template <class T>
  struct Spill {
    LaunchableSpan<T> for_gpu;
    std::span<T> for_cpu;
  };
  template <class T>
  Spill<T> allocate_spill(u64 count) {
    T* data = take<T>(placements::pinned_direct, count, Role::scratch, "the spill");
    return {LaunchableSpan<T>::from_raw(data, count), {data, data != nullptr ? count : 0}};
  }

  /// As `allocate_spill`, for a further column of the spill `name`, which `Run::fetch` will copy back in
  /// chunks of at most `chunk_rows`.
  template <class T>
  Spill<T> allocate_fetchable_spill(const std::string& name, u64 rows, u64 chunk_rows,
                                    u64 items_per_row = 1) {
    const Spill<T> spill = allocate_spill<T>(rows * items_per_row);
    add_spill_column(name, {sizeof(T) * items_per_row}, std::min(rows, chunk_rows));
    return spill;
  }

  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& module, const std::string& entry) {
    return gpu_ != nullptr ? gpu_->modules.kernel<Arguments>(module, entry) : Kernel<Arguments>();
  }

  /// Records a choice that the variant made, as the column `detail.NAME`.
  void note(const std::string& name, std::string value) { details_[name] = std::move(value); }
  void note(const std::string& name, u64 value) { note(name, std::to_string(value)); }

  /// Notes how long it takes to get such memory, and to pin it. The trial's memory is freed again.
  void note_allocation_time(const MemorySpec& memory, u64 bytes);
  /// Notes how long it takes to load a module that the driver has compiled before.
  void note_load_time(const std::string& module, const std::string& entry);

  // The rest is the harness's.

  [[nodiscard]] const Details& details() const { return details_; }
  /// Inputs, transfer buffers and everything requested so far.
  [[nodiscard]] MemoryNeeds needs() const;
  [[nodiscard]] u64 output_bytes() const { return output_bytes_; }
  /// Overwrites every buffer, so that a variant cannot pass on what an earlier run left.
  void poison();
  /// A case with a user's module has guard bytes around each buffer. Says where they were overwritten, if so.
  [[nodiscard]] std::optional<std::string> broken_guard() const;
  [[nodiscard]] const std::deque<Allocation>& allocations() const { return allocations_; }

  [[nodiscard]] const std::map<std::string, std::vector<const Allocation*>>& fetchable_spills() const {
    return spills_;
  }

 private:
  [[nodiscard]] Role::Kind kind_of(const std::string& role) const;

  void keep_for_reuse(FeedShape& shape) const;
  /// Makes the latest allocation one that `Run::fetch` can read.
  void add_spill_column(const std::string& name, ColumnLayout layout, u64 chunk_rows);
  template <class T>
  T* take(const Placement& placement, u64 count, Role::Kind kind, std::string_view name) {
    return reinterpret_cast<T*>(take_bytes(placement, count, sizeof(T), kind, name));
  }
  std::byte* take_bytes(const Placement& placement, u64 count, u64 item_bytes, Role::Kind kind,
                        std::string_view name);

  const Case& case_;
  Resources resources_;
  Gpu* gpu_ = nullptr;
  bool allocates_ = false;
  std::map<std::string, FeedShape> feeds_;
  MemoryNeeds requested_;
  u64 output_bytes_ = 0;
  std::deque<Allocation> allocations_;
  std::map<std::string, std::vector<const Allocation*>> spills_;
  std::map<const Allocation*, std::string> guarded_;  ///< Each has its name for messages.
  Details details_;
};

}  // namespace opsweep
