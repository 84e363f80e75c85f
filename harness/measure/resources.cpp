#include "harness/measure/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cuda/error.hpp"
#include "harness/memory/host_pages.hpp"
#include "harness/memory/hybrid_range.hpp"

namespace opsweep {
namespace {

Pages pages_for(const Case& c) {
  if (!c.has("pages")) return Pages::by_default;
  return static_cast<Pages>(std::ranges::find(kPagesNames, c.word("pages")) - kPagesNames.begin());
}

NumaPolicy asked_policy(const Case& c) {
  using enum NumaPolicy::Mode;
  if (const auto node = c.optional_integer("numa_node")) return {required, static_cast<int>(*node)};
  return {c.has("numa_node") && c.word("numa_node") == "interleave" ? interleaved : anywhere};
}

/// Only a policy that names host nodes keeps the driver from moving pages, and interleaving is none.
NumaPolicy policy_against_migration(const NumaPolicy& wished, const HostSystem& host) {
  using enum NumaPolicy::Mode;
  const std::set<int> nodes = host.nodes_with_cpus();
  const bool is_host_node = wished.mode != anywhere && nodes.contains(wished.node);
  if (wished.mode == interleaved || (wished.mode == required && !is_host_node && !nodes.empty()))
    throw Unsupported("this numa_node would put host pages in this GPU's memory; name a node that has CPUs");
  return {required, is_host_node || nodes.empty() ? wished.node : *nodes.begin()};
}

}  // namespace

u64 Resources::free_host_bytes(const Case& c, const HostSystem& host) const {
  const bool is_bound = numa.mode == NumaPolicy::Mode::required;
  return host.available_bytes(is_bound ? std::optional(numa.node) : std::nullopt) +
         host.free_reserved_bytes(reserved_page_bytes(pages_for(c)));
}

Resources Resources::limited_by(const Case& c) const {
  Resources limited = *this;
  limited.device_budget =
      std::min<u64>(device_budget, c.optional_integer("device_memory_limit").value_or(device_budget));
  return limited;
}

MemorySpec Resources::memory_for(const Case& c, const Placement& placement) const {
  MemorySpec spec(placement.memory);
  if (is_in_host_pages(spec.kind)) spec.pages = pages_for(c);
  if (is_in_host_pages(spec.kind) || spec.kind == MemoryKind::hybrid) spec.numa = numa;
  if (spec.kind == MemoryKind::unified && !placement.chunked()) spec.access = placement.access;
  if (placement == placements::host_direct) spec.access = Access::mapped;
  return spec;
}

MemorySpec Resources::memory_for(const Case& c, const std::string& role, const Column& column) const {
  MemorySpec spec = memory_for(c, c.placement(role, column.name));
  if (spec.kind == MemoryKind::hybrid) {
    spec.device_bytes =
        hybrid_device_bytes(column.stored_bytes(), c.optional_real("device_share").value_or(0.5));
  }
  return spec;
}

NumaPolicy nearest_policy(const Device& device, const HostSystem& host, NumaPolicy asked) {
  const std::optional<int> nearest = numa_node_of_device(device.pci_address, host);
  if (asked.mode == NumaPolicy::Mode::anywhere && nearest) asked = {NumaPolicy::Mode::preferred, *nearest};
  return device.attracts_host_pages ? policy_against_migration(asked, host) : asked;
}

NumaPolicy numa_policy_for(const Case& c, const Device* device, const HostSystem& host) {
  return device != nullptr ? nearest_policy(*device, host, asked_policy(c)) : asked_policy(c);
}

void check_placements(const Case& c, const Device& device) {
  using enum NumaPolicy::Mode;
  const NumaPolicy::Mode numa = asked_policy(c).mode;
  for (const auto& [role, column, placement, given] : c.placements()) {
    const auto refuse_if = [name = placement.name](bool refused, std::string_view reason) {
      if (refused) throw Unsupported(fmt::format("{} {}", name, reason));
    };
    const bool unified = placement.memory == MemoryKind::unified;
    const bool hybrid = placement.memory == MemoryKind::hybrid;
    refuse_if(unified && !device.faults_in_unified_memory,
              "needs a GPU and driver that migrate pages on demand");
    refuse_if(
        placement == placements::host_direct && !device.reads_pageable_memory,
        "needs a GPU that reads pageable memory: HMM in the kernel and the open driver, or a coherent link");
    refuse_if(placement.memory == MemoryKind::pinned && !device.shares_registered_addresses &&
                  (pages_for(c) != Pages::by_default || numa != anywhere),
              "has pages of the driver's choosing on this system; leave out pages and numa_node");
    refuse_if((unified || hybrid) && pages_for(c) != Pages::by_default,
              "has pages of the driver's choosing; leave pages out, or use pinned memory");
    refuse_if((unified && numa != anywhere) || (hybrid && numa == interleaved),
              "cannot take this numa_node; leave it out, or use pinned memory");
  }
}

u64 hybrid_device_bytes(u64 bytes, double share) {
  return share_of_rows(share, ceil_div(bytes, kHybridGranule)) * kHybridGranule;
}

void add_needs(MemoryNeeds& needs, const MemorySpec& spec, u64 bytes) {
  if (spec.kind == MemoryKind::host) needs.host += bytes;
  if (spec.kind == MemoryKind::pinned) needs.pinned += bytes;
  if (spec.kind == MemoryKind::unified) needs.unified += bytes;
  if (spec.kind == MemoryKind::device) needs.device += bytes;
  if (spec.kind == MemoryKind::hybrid) {
    needs.device += spec.device_bytes;
    needs.pinned += round_up(bytes, kHybridGranule) - spec.device_bytes;
  }
}

}  // namespace opsweep
