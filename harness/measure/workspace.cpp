#include "harness/measure/workspace.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>

#include "harness/memory/copy.hpp"

namespace opsweep {
namespace {

// Large enough that the gaps between copies cost about 1% of a PCIe 5 link.
constexpr u64 kDefaultChunkBytes = 32 << 20;
constexpr u8 kPoison = 0xa5;
// Beyond any machine, and far enough from 2^64 that sums of requests cannot wrap.
constexpr u64 kMostCountedBytes = u64{1} << 58;

FeedShape shape_of(const Case& c, const Input& input) {
  FeedShape shape{.placement = c.placement(input.role), .rows = input.table.front().rows()};
  for (const Column& column : input.table) shape.row_bytes += column.value_bytes();
  shape.chunk_rows = shape.rows;
  if (shape.placement.chunked()) {
    const u64 fitting = c.optional_integer("chunk_bytes").value_or(kDefaultChunkBytes) / shape.row_bytes;
    shape.chunk_rows =
        std::min(shape.rows, std::max(fitting - fitting % kChunkRowMultiple, kChunkRowMultiple));
  }
  return shape;
}

}  // namespace

u64& needs_of(MemoryNeeds& needs, MemoryKind kind) {
  constexpr u64 MemoryNeeds::* kFields[] = {&MemoryNeeds::host, &MemoryNeeds::pinned, &MemoryNeeds::unified,
                                            &MemoryNeeds::device};
  return needs.*kFields[static_cast<int>(kind)];
}

int cpu_threads(const Case& c) {
  return static_cast<int>(c.optional_integer("threads").value_or(omp_get_max_threads()));
}

Workspace::Workspace(const Case& c, const std::vector<Input>& inputs, const GpuLimits& limits)
    : case_(c), limits_(limits) {
  for (const Input& input : inputs) feeds_.emplace(input.role, shape_of(c, input));
}

Workspace::Workspace(const Case& c, const std::vector<Input>& inputs, Gpu* gpu)
    : Workspace(c, inputs, gpu != nullptr ? gpu->device.limits : GpuLimits{}) {
  gpu_ = gpu;
  allocates_ = true;
}

int Workspace::threads() const { return cpu_threads(case_); }

const FeedShape& Workspace::whole_input(const std::string& role) {
  FeedShape& shape = feeds_.at(role);
  shape.chunk_rows = shape.rows;
  return shape;
}

std::byte* Workspace::take_bytes(MemoryKind kind, u64 count, u64 item_bytes, bool is_scratch) {
  const u64 bytes = std::min(count, kMostCountedBytes / item_bytes) * item_bytes;
  needs_of(requested_, kind) += bytes;
  if (is_scratch) requested_.scratch += bytes;
  return allocates_ ? allocations_.emplace_back(kind, bytes).data() : nullptr;
}

MemoryNeeds Workspace::needs() const {
  MemoryNeeds needs = requested_;
  for (const auto& [role, shape] : feeds_) {
    needs_of(needs, shape.placement.memory) += shape.rows * shape.row_bytes;
    needs.device += shape.landing_bytes();
  }
  return needs;
}

void Workspace::poison() {
  for (const Allocation& memory : allocations_) {
    if (memory.kind() != MemoryKind::host) {
      fill_bytes(gpu_->stream, memory.data(), memory.bytes(), kPoison);
    } else if (memory.bytes() != 0) {
      std::memset(memory.data(), kPoison, memory.bytes());
    }
  }
}

}  // namespace opsweep
