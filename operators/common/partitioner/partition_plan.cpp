#include "operators/common/partitioner/partition_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "harness/experiment/parameters.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {
namespace {

constexpr std::array kMethodNames{"direct", "reorder", "write_combining"};
constexpr u32 kStaticSharedBytes = 1024;

ScatterMethod method_for(const PartitionKnobs& knobs, const GpuLimits& gpu) {
  // Write-combining leans on bulk copies, and on room to hold rows back for many partitions.
  constexpr u32 kManyPartitions = 1024;
  const ScatterSharedLayout<Pair<i32>> combining(ScatterMethod::write_combining, kManyPartitions,
                                                 kMaxScatterThreads);
  const bool combines = gpu.has_bulk_copies() && combining.bytes <= gpu.shared_bytes_per_block;
  return knobs.method.value_or(combines ? ScatterMethod::write_combining : ScatterMethod::reorder);
}

/// The largest block whose tile fits, as longer runs write faster.
template <class T, class P>
std::optional<LaunchShape> shape_for(u32 bits, const PartitionKnobs& knobs, const GpuLimits& gpu) {
  const u32 fanout = 1U << bits;
  for (u32 block = kMaxScatterThreads; block >= 128; block -= 64) {
    if (block != knobs.block.value_or(block) || fanout > block * kMaxPartitionsPerThread) continue;
    const u32 bytes = ScatterSharedLayout<Pair<T, P>>(method_for(knobs, gpu), fanout, block).bytes;
    if (bytes > gpu.shared_bytes_per_block) continue;
    const u32 resident = std::min(kMaxScatterThreads / block, gpu.shared_bytes_per_block / bytes);
    return LaunchShape{gpu.multiprocessors * resident, block, bytes};
  }
  return std::nullopt;
}

}  // namespace

std::string name_of(ScatterMethod method) { return kMethodNames.at(static_cast<int>(method)); }

std::optional<ScatterMethod> scatter_method_named(std::string_view name) {
  const auto* found = std::ranges::find(kMethodNames, name);
  if (found == kMethodNames.end()) return std::nullopt;
  return static_cast<ScatterMethod>(found - kMethodNames.begin());
}

void PartitionPlan::note(Workspace& workspace) const {
  workspace.note("scatter", name_of(method));
  workspace.note("radix_bits", bits);
  workspace.note("passes", passes.size());
}

double PartitionPlan::cost() const {
  double sum = 0;
  for (const auto& [pass_bits, shape] : passes) {
    // Without write-combining, each run of a tile ends in a part of a sector.
    const double part_sectors = method == ScatterMethod::write_combining ? 0 : 1U << pass_bits;
    sum += 1 + part_sectors * kRowsPerSector<std::byte> / (shape.block * kScatterRowsPerThread<std::byte>);
  }
  return sum;
}

std::vector<Parameter> partition_parameters() {
  return {
      auto_parameter("passes", "Partitioning passes", 1, 2, Effect::method),
      auto_parameter("scatter_block", "Threads a block while partitioning", {128, 256, 512}, Effect::method),
      auto_parameter("shared_memory_limit", "Bytes of shared memory a block may use, to mimic a smaller GPU",
                     48 << 10, 1 << 20, Effect::method)};
}

PartitionKnobs partition_knobs(const Case& c, std::string_view method) {
  return {scatter_method_named(method), c.optional_integer("passes"), c.optional_integer("scatter_block")};
}

GpuLimits usable_limits(const Case& c, GpuLimits limits) {
  const i64 maximum = limits.shared_bytes_per_block;
  limits.shared_bytes_per_block =
      std::min(maximum, c.optional_integer("shared_memory_limit").value_or(maximum)) - kStaticSharedBytes;
  return limits;
}

template <class T, class P>
u32 widest_pass(const PartitionKnobs& knobs, const GpuLimits& gpu) {
  u32 bits = 0;
  while (shape_for<T, P>(bits + 1, knobs, gpu)) ++bits;
  return bits;
}

PartitionPlan plan_passes(u32 bits, u32 widest, const PartitionKnobs& knobs, const GpuLimits& gpu,
                          const std::function<LaunchShape(u32)>& shape_of_pass) {
  const u32 passes = knobs.passes.value_or(bits <= widest ? 1 : 2);
  if (bits > passes * widest || bits < passes) {
    throw Unsupported(fmt::format("{} radix bits cannot be split over {} passes of 1 to {} bits each", bits,
                                  passes, widest));
  }
  PartitionPlan plan{.method = method_for(knobs, gpu),
                     .bits = bits,
                     .histogram_bins = std::min(1U << bits, std::bit_floor(gpu.shared_bytes_per_block / 4))};
  for (u32 pass = 0; pass < passes; ++pass) {
    const u32 pass_bits = (bits + pass) / passes;
    plan.passes.push_back({pass_bits, shape_of_pass(pass_bits)});
  }
  return plan;
}

template <class T, class P>
PartitionPlan plan_partitioning(u32 bits, const PartitionKnobs& knobs, const GpuLimits& gpu) {
  return plan_passes(bits, widest_pass<T, P>(knobs, gpu), knobs, gpu,
                     [&](u32 pass_bits) { return *shape_for<T, P>(pass_bits, knobs, gpu); });
}

#define OPSWEEP_INSTANTIATE(T, P)                                          \
  template u32 widest_pass<T, P>(const PartitionKnobs&, const GpuLimits&); \
  template PartitionPlan plan_partitioning<T, P>(u32, const PartitionKnobs&, const GpuLimits&);
OPSWEEP_FOR_EACH_ROW_TYPE(OPSWEEP_INSTANTIATE)
#undef OPSWEEP_INSTANTIATE

}  // namespace opsweep
