#include "harness/measure/workspace.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstring>

#include "harness/measure/feed_shapes.hpp"
#include "harness/memory/copy.hpp"
#include "harness/memory/guard.hpp"
#include "harness/memory/hybrid_range.hpp"

namespace opsweep {
namespace {

// Beyond any machine, and far enough from 2^64 that sums of requests cannot wrap.
constexpr u64 kMostCountedBytes = u64{1} << 58;
// What a hybrid buffer leaves of the budget, for the counters that a variant asks for after it.
constexpr u64 kCounterBytes = 64 << 10;

}  // namespace

Workspace::Workspace(const Case& c, const std::vector<Input>& inputs, const Site& site)
    : case_(c), site_(site) {
  for (const Input& input : inputs) {
    feeds_.emplace(input.role, feed_shape_for(c, input, site.device_budget));
    for (const Column& column : input.table)
      add_needs(requested_, site.memory_for(c, input.role, column), column.bytes());
  }
  // Keeping an input for its reuse leaves the operator at least half of what is left.
  for (auto& [role, shape] : feeds_) {
    shape.stays =
        c.integer("reuse") > 1 && !c.uses_cpu() && shape.rows * shape.row_bytes <= device_bytes_left() / 2;
  }
}

Workspace::Workspace(const Case& c, const std::vector<Input>& inputs, const Site& site, Gpu* gpu)
    : Workspace(c, inputs, site) {
  gpu_ = gpu;
  allocates_ = true;
}

int Workspace::threads() const {
  return static_cast<int>(case_.optional_integer("threads").value_or(omp_get_max_threads()));
}

u64 Workspace::device_bytes_left() const {
  const MemoryNeeds held = needs();
  return site_.device_budget - std::min(site_.device_budget, held.device + held.unified);
}

const FeedShape& Workspace::whole_input(const std::string& role) {
  FeedShape& shape = feeds_.at(role);
  shape.chunk_rows = shape.rows;
  shape.stays = true;
  return shape;
}

const FeedShape& Workspace::host_input(const std::string& role) {
  const FeedShape& shape = feeds_.at(role);
  if (!is_in_host_pages(shape.placement.memory)) {
    throw Unsupported(fmt::format("{} reads {} with the CPU too; place it in pinned or host memory",
                                  case_.variant(), role));
  }
  return shape;
}

void Workspace::cpu_input(const std::string& role) {
  host_input(role);
  feeds_.at(role).placement = placements::cpu;
}

void Workspace::add_spill_feed(const std::string& name, const FeedShape& shape) {
  feeds_.emplace(name, shape);
  if (allocates_) spills_.emplace(name, &allocations_.back());
}

std::byte* Workspace::take_bytes(const Placement& placement, u64 count, u64 item_bytes,
                                 std::string_view role) {
  const u64 bytes = std::min(count, kMostCountedBytes / item_bytes) * item_bytes;
  MemorySpec spec = site_.memory_for(case_, placement);
  if (spec.kind == MemoryKind::hybrid) {
    const auto share = case_.optional_real("device_share");
    const u64 room = device_bytes_left() - std::min(device_bytes_left(), kCounterBytes);
    spec.device_bytes = hybrid_device_bytes(bytes, share.value_or(1));
    if (!share) spec.device_bytes = std::min(spec.device_bytes, room - room % kHybridGranule);
  }
  const bool is_scratch = role == "scratch" || role == "table" || role == kCounters;
  (is_scratch ? requested_.scratch : output_bytes_) += bytes;
  if (!case_.has("module")) return allocate_bytes(spec, bytes);
  std::byte* whole = allocate_bytes(spec, bytes + 2 * kGuardBytes);
  if (!allocates_) return nullptr;
  write_guards(allocations_.back());
  guarded_.emplace(&allocations_.back(), role);
  return whole + kGuardBytes;
}

std::byte* Workspace::allocate_bytes(const MemorySpec& memory, u64 bytes) {
  add_needs(requested_, memory, bytes);
  return allocates_ ? allocations_.emplace_back(memory, bytes).data() : nullptr;
}

MemoryNeeds Workspace::needs() const {
  MemoryNeeds needs = requested_;
  for (const auto& [role, shape] : feeds_) {
    needs.device += shape.landing_rows() * shape.row_bytes;
    needs.pinned += shape.staging_rows() * shape.row_bytes;
  }
  return needs;
}

void Workspace::poison() {
  for (const Allocation& memory : allocations_) {
    const u64 guard = guarded_.contains(&memory) ? kGuardBytes : 0;
    if (memory.kind() != MemoryKind::host) {
      fill_bytes(gpu_->stream, memory.data() + guard, memory.bytes() - 2 * guard, kPoison);
    } else if (memory.bytes() != 0) {
      std::memset(memory.data() + guard, kPoison, memory.bytes() - 2 * guard);
    }
  }
}

std::optional<std::string> Workspace::broken_guard() const {
  for (const auto& [memory, role] : guarded_) {
    if (const auto where = damage_to_guards(*memory)) return fmt::format("{} of {}", *where, role);
  }
  return std::nullopt;
}

}  // namespace opsweep
