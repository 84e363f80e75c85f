#include "harness/measure/workspace.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstring>

#include "harness/core/nearest_word.hpp"
#include "harness/measure/accounting/feed_shapes.hpp"
#include "harness/memory/copy.hpp"
#include "harness/memory/guard.hpp"
#include "harness/memory/hybrid_range.hpp"

namespace opsweep {
namespace {

// Beyond any machine, and far enough from 2^64 that sums of requests cannot wrap.
constexpr u64 kMaxCountedBytes = u64{1} << 58;
// What a hybrid buffer leaves of the budget, for the counters that a variant asks for after it.
constexpr u64 kCounterBytes = 64 << 10;

}  // namespace

Workspace::Workspace(const Case& c, const Inputs& inputs, const Resources& resources)
    : case_(c), resources_(resources) {
  for (const Relation& input : inputs) {
    feeds_.emplace(input.name, feed_shape_for(c, input, resources.device_budget, c.variant().reads_packed));
    for (const Column& column : input.columns)
      add_needs(requested_, resources.memory_for(c, input.name, column), column.stored_bytes());
  }
  for (auto& [role, shape] : feeds_) keep_for_reuse(shape);
}

/// Keeping an input leaves the operator at least half of what is left.
void Workspace::keep_for_reuse(FeedShape& shape) const {
  shape.stays |= case_.integer("reuse") > 1 && !case_.uses_cpu() &&
                 shape.device_bytes_to_stay() <= device_bytes_left() / 2;
}

Workspace::Workspace(const Case& c, const Inputs& inputs, const Resources& resources, Gpu* gpu)
    : Workspace(c, inputs, resources) {
  gpu_ = gpu;
  allocates_ = true;
}

int Workspace::threads() const {
  return static_cast<int>(case_.optional_integer("threads").value_or(omp_get_max_threads()));
}

u64 Workspace::device_bytes_left() const {
  const MemoryNeeds held = needs();
  return resources_.device_budget - std::min(resources_.device_budget, held.device + held.unified);
}

bool Workspace::would_fit(const std::function<void(Workspace&)>& request) const {
  Workspace trial(case_, {}, resources_);
  trial.feeds_ = feeds_;
  trial.requested_ = requested_;
  request(trial);
  return trial.needs().device + trial.needs().unified <= resources_.device_budget;
}

const FeedShape& Workspace::whole_input(const std::string& role) {
  FeedShape& shape = feeds_.at(role);
  shape.chunk_rows = shape.rows;
  shape.stays = true;
  return shape;
}

void Workspace::packed_input(const Relation& input) {
  keep_for_reuse(feeds_.at(input.name) = feed_shape_for(case_, input, resources_.device_budget, true));
}

const FeedShape& Workspace::host_input(const std::string& role) {
  FeedShape& shape = feeds_.at(role);
  shape.is_read_by_cpu = true;
  if (!std::ranges::all_of(shape.columns,
                           [](const auto& column) { return is_in_host_pages(column.placement.memory); })) {
    throw Unsupported(fmt::format("{} reads {} with the CPU too; place it in pinned or host memory",
                                  case_.variant().name, role));
  }
  return shape;
}

void Workspace::cpu_input(const std::string& role) {
  host_input(role);
  for (FeedShape::Column& column : feeds_.at(role).columns) column = {placements::cpu, column.layout};
}

void Workspace::add_spill_column(const std::string& name, ColumnLayout layout, u64 chunk_rows) {
  FeedShape& shape = feeds_[name];
  shape.columns.push_back({placements::pinned_copy, layout});
  shape.chunk_rows = shape.transfer_rows = chunk_rows;
  // Rows may be fetched any number of times, so they always go through the ring of buffers.
  shape.rows = kMaxCountedBytes;
  if (allocates_) spills_[name].push_back(&allocations_.back());
}

Role::Kind Workspace::kind_of(const std::string& role) const {
  return std::ranges::find(case_.description().roles, role, &Role::name)->kind;
}

LaunchableSpan<std::byte> Workspace::allocate_named(const std::string& name, u64 bytes) {
  const Case::Placed* placed = case_.placed(lower_case(name));
  return LaunchableSpan<std::byte>::from_raw(
      take<std::byte>(placed != nullptr ? placed->placement : placements::device, bytes, Role::scratch, name),
      bytes);
}

std::byte* Workspace::take_bytes(const Placement& placement, u64 count, u64 item_bytes, Role::Kind kind,
                                 std::string_view name) {
  const u64 bytes = std::min(count, kMaxCountedBytes / item_bytes) * item_bytes;
  MemorySpec spec = resources_.memory_for(case_, placement);
  if (spec.kind == MemoryKind::hybrid) {
    const auto share = case_.optional_real("device_share");
    const u64 room = device_bytes_left() - std::min(device_bytes_left(), kCounterBytes);
    spec.device_bytes = hybrid_device_bytes(bytes, share.value_or(1));
    if (!share) spec.device_bytes = std::min(spec.device_bytes, room - room % kHybridGranule);
  }
  (kind == Role::scratch ? requested_.scratch : output_bytes_) += bytes;
  if (!case_.has("module")) return allocate_bytes(spec, bytes);
  std::byte* whole = allocate_bytes(spec, bytes + 2 * kGuardBytes);
  if (!allocates_) return nullptr;
  write_guards(allocations_.back());
  guarded_.emplace(&allocations_.back(), name);
  return whole + kGuardBytes;
}

std::byte* Workspace::allocate_bytes(const MemorySpec& memory, u64 bytes) {
  add_needs(requested_, memory, bytes);
  return allocates_ ? allocations_.emplace_back(memory, bytes).data() : nullptr;
}

MemoryNeeds Workspace::needs() const {
  MemoryNeeds needs = requested_;
  for (const auto& [role, shape] : feeds_) {
    needs.device += shape.device_bytes();
    for (const FeedShape::Column& column : shape.columns)
      needs.host += shape.is_read_by_cpu && column.layout.packing != nullptr
                        ? shape.rows * column.layout.value_bytes
                        : 0;
    needs.pinned += shape.pieces_in_flight() * shape.staged_piece_bytes();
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
  // The CPU may write to pinned memory as soon as a run starts.
  if (gpu_ != nullptr) gpu_->stream.synchronize();
}

std::optional<std::string> Workspace::broken_guard() const {
  for (const auto& [memory, role] : guarded_) {
    if (const auto where = damage_to_guards(*memory)) return fmt::format("{} of {}", *where, role);
  }
  return std::nullopt;
}

}  // namespace opsweep
