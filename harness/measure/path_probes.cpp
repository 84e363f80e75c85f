#include "harness/measure/path_probes.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

#include "harness/memory/copy.hpp"
#include "harness/memory/host_system.hpp"

namespace opsweep {
namespace {

// The start and end of a copy are about 1% of this one's time over PCIe 5.
constexpr u64 kLinkProbeBytes = 32 << 20;
// Cases in quick succession share a reading, so that probes take a bounded part of a sweep.
constexpr int kLifeInProbeTimes = 5;

struct ProbedPath {
  std::optional<double> Ceilings::* gb_per_s;
  const char* detail;
  const char* disturbance;
  double max_change;  ///< More than an idle host's readings differ by.
};

constexpr ProbedPath kProbedPaths[]{
    {&Ceilings::to_gpu, "to_gpu_gb_per_s", "link_changed", 1.1},
    {&Ceilings::from_gpu, "from_gpu_gb_per_s", "link_changed", 1.1},
    {&Ceilings::host_read, "host_read_gb_per_s", "host_memory_changed", 1.2},
};

template <class Measure>
double best_of_three(const Measure& measure) {
  return std::max({measure(), measure(), measure()});
}

}  // namespace

void PathProbes::attach(const Stream& stream, const NumaPolicy& nearest) {
  MemorySpec pinned(MemoryKind::pinned);
  pinned.numa = nearest;
  link_.emplace(Link{stream, {pinned, kLinkProbeBytes}, {MemoryKind::device, kLinkProbeBytes}});
}

double PathProbes::Link::gb_per_s(const Allocation& target, const Allocation& source) const {
  return best_of_three([&] {
    start.record(stream);
    copy_bytes(stream, target.data(), source.data(), source.bytes());
    end.record(stream);
    end.synchronize();
    return static_cast<double>(source.bytes()) / end.ms_since(start) / 1e6;
  });
}

double PathProbes::host_gb_per_s() {
  return best_of_three([&] {
    const Clock::time_point start = Clock::now();
    const u64 bytes = cache_.flush_cpu(omp_get_max_threads());
    return static_cast<double>(bytes) /
           std::chrono::duration<double, std::nano>(Clock::now() - start).count();
  });
}

Ceilings PathProbes::read(Paths paths) {
  const auto recent = [](Reading& last, const auto& measure) {
    const Clock::time_point start = Clock::now();
    if (start < last.stale_at) return last.rates;
    last.rates = measure();
    last.stale_at = start + kLifeInProbeTimes * (Clock::now() - start);
    return last.rates;
  };
  Ceilings rates;
  if (paths.link && link_) {
    rates = recent(of_link_, [&link = *link_] {
      return Ceilings{.to_gpu = link.gb_per_s(link.on_gpu, link.on_host),
                      .from_gpu = link.gb_per_s(link.on_host, link.on_gpu)};
    });
  }
  if (!paths.host_memory) return rates;
  return rates.or_else(recent(of_host_memory_, [this] { return Ceilings{.host_read = host_gb_per_s()}; }));
}

void set_against_probes(Outcome& outcome, const Ceilings& before, const Ceilings& after) {
  for (const auto& [path, detail, disturbance, max_change] : kProbedPaths) {
    const std::optional<double> first = before.*path;
    const std::optional<double> second = after.*path;
    if (!first || !second || (path == &Ceilings::from_gpu && outcome.traffic.from_gpu == 0)) continue;
    const auto [slower, faster] = std::minmax(*first, *second);
    outcome.probed.*path = faster;
    outcome.details[detail] = fmt::format("{:.2f}", faster);
    if (faster <= max_change * slower) continue;
    outcome.conditions.resize(outcome.phases.front().ms.size());
    for (Conditions& conditions : outcome.conditions) {
      if (conditions.disturbance.empty()) conditions.disturbance = disturbance;
    }
  }
}

}  // namespace opsweep
