// The costs of setting up, which no repetition's time includes.
#include <fmt/core.h>

#include <chrono>
#include <optional>

#include "harness/core/sample_statistics.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {
namespace {

template <class Action>
double ms_of(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::string text_of(double ms) { return fmt::format("{:.4f}", ms); }

}  // namespace

void Workspace::note_allocation_time(const MemorySpec& memory, u64 bytes) {
  if (!allocates_) return;
  MemorySpec unpinned = memory;
  if (memory.kind == MemoryKind::pinned) unpinned.kind = MemoryKind::host;
  std::optional<Allocation> trial;
  note("allocation_ms", text_of(ms_of([&] { trial.emplace(unpinned, bytes); })));
  if (memory.kind != MemoryKind::pinned) return;
  const auto pin = [&] {
    check(cudaHostRegister(trial->data(), bytes, cudaHostRegisterMapped), "pin memory");
  };
  note("pinning_ms", text_of(ms_of(pin)));
  check(cudaHostUnregister(trial->data()), "unpin memory");
}

void Workspace::note_load_time(const std::string& module, const std::string& entry) {
  if (gpu_ == nullptr) return;
  const ModuleImage& image = gpu_->modules.load(module).image();
  std::vector<double> loads(5);
  for (double& ms : loads) {
    std::optional<LoadedModule> loaded;
    // Lazy loading defers the work until an entry is asked for.
    ms = ms_of([&] { static_cast<void>(loaded.emplace(image, gpu_->device).entry(entry)); });
  }
  note("module_load_ms", text_of(statistics_of(loads).median));
}

}  // namespace opsweep
