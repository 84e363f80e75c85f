#include "harness/measure/accounting/traffic.hpp"

#include <algorithm>

#include "harness/memory/host_system.hpp"

namespace opsweep {
namespace {

/// The largest of any hybrid buffer, so that the least time is not overstated.
double hybrid_share_on_device(const std::vector<const Allocation*>& buffers) {
  double share = 0;
  for (const Allocation* buffer : buffers) {
    if (buffer->kind() != MemoryKind::hybrid || buffer->bytes() == 0) continue;
    share = std::max(share, static_cast<double>(buffer->spec().device_bytes) / buffer->bytes());
  }
  return std::min(share, 1.0);
}

double share_on_device(const Flow& flow, const std::vector<const Allocation*>& buffers) {
  if (flow.placement.memory != MemoryKind::hybrid) return flow.placement.starts_on_gpu() ? 1 : 0;
  return flow.device_share.value_or(hybrid_share_on_device(buffers));
}

/// A column that is moved in chunks crosses whole, however few of its values are read. `needed_bytes` are of
/// plain values. A sector of packed ones has more rows, so at least the same share of them is needed.
void count_only(const std::map<std::string, u64>& needed_bytes, const Inputs& inputs, Work& work) {
  auto flow = work.flows.begin();
  for (const Relation& input : inputs) {
    for (const Column& column : input.columns) {
      const auto needed = needed_bytes.find(input.name_of(column));
      if (!flow->placement.chunked() && needed != needed_bytes.end())
        flow->bytes = share_of_rows(static_cast<double>(needed->second) / std::max<u64>(column.bytes(), 1),
                                    flow->bytes);
      ++flow;
    }
  }
  work.skips_values = false;
}

}  // namespace

Work work_of(const Case& c, const Inputs& inputs, const Resources& resources, u64 output_bytes,
             const Answers& answers, const std::map<std::string, u64>& needed_bytes, bool skips_values) {
  Work work;
  for (const Relation& input : inputs) {
    work.rows += input.rows();
    for (const Column& column : input.columns) {
      work.bytes += column.bytes();
      const u64 stored = column.stored_bytes();
      const auto on_gpu =
          static_cast<double>(resources.memory_for(c, input.name, column).bytes_on_gpu(stored));
      work.flows.push_back(
          {Flow::Way::read, c.placement(input.name, column.name), stored, on_gpu / std::max<u64>(stored, 1)});
    }
  }
  for (const auto& [role, column, placement, given] : c.placements()) {
    if (role->kind == Role::output) work.flows.push_back({Flow::Way::written, placement, output_bytes});
  }
  c.description().implementation->revise(work, c, answers);
  work.skips_values |= skips_values;
  if (work.skips_values && !needed_bytes.empty()) count_only(needed_bytes, inputs, work);
  return work;
}

Traffic traffic_of(const Case& c, const Work& work, const GpuLimits& gpu,
                   const std::vector<const Allocation*>& buffers) {
  Traffic traffic;
  u64 footprint = 0;
  for (const Flow& flow : work.flows) {
    footprint += flow.bytes;
    const u64 bytes = flow.bytes * c.count("reuse");
    const bool reads = flow.way == Flow::Way::read;
    if (c.runs_on_cpu()) {
      (reads ? traffic.host_read : traffic.host_written) += bytes;
      continue;
    }
    const u64 on_device = share_of_rows(share_on_device(flow, buffers), bytes);
    (reads ? traffic.device_read : traffic.device_written) += on_device;
    // A unified page that is about to be written has to come to the GPU first.
    const bool migrates = flow.placement == placements::unified_demand;
    if (!c.uses_cpu()) {
      (reads || migrates ? traffic.to_gpu : traffic.from_gpu) += bytes - on_device;
    } else if (reads) {
      traffic.read_by_either += bytes - on_device;
    }
  }
  // What was written last may still be in the cache when the clock stops.
  const u64 cache_bytes = c.runs_on_cpu() ? cpu_cache_bytes() : gpu.l2_bytes;
  for (u64* written : {&traffic.device_written, &traffic.host_written})
    *written -= std::min(*written, cache_bytes);
  // A cache of a twentieth of the data, or less, explains no more than the ceilings' own error.
  const bool is_cached = c.word("cache") == "warm" && footprint < 20 * cache_bytes;
  traffic.may_be_less = is_cached || c.integer("reuse") > 1 || work.skips_values;
  return traffic;
}

}  // namespace opsweep
