// Toolkits may come without nvml.h, so the constants and signatures here follow NVML's API reference.
#include "harness/cuda/nvml.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "harness/cuda/driver.hpp"

namespace opsweep {
namespace {

constexpr int kSuccess = 0;
constexpr int kInsufficientSize = 7;
constexpr int kFunctionNotFound = 13;
constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;

struct Reason {
  std::uint64_t bit;
  const char* name;
  bool slows;
};

constexpr Reason kReasons[]{{0x1, "idle", false},
                            {0x2, "application_clocks", false},
                            {0x4, "power_cap", true},
                            {0x8, "hardware_slowdown", true},
                            {0x10, "sync_boost", false},
                            {0x20, "software_thermal", true},
                            {0x40, "hardware_thermal", true},
                            {0x80, "power_brake", true},
                            {0x100, "display_clocks", false}};

/// The driver's call, unlike the runtime's properties, is documented to tell a MIG instance's own.
std::string uuid_digits() {
  CUuuid uuid{};
  check(OPSWEEP_DRIVER(cuDeviceGetUuid)(&uuid, 0), "read the GPU's UUID");
  std::string digits;
  for (int i = 0; i < 16; ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) digits += '-';
    digits += fmt::format("{:02x}", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return digits;
}

void* installed_function(const char* name) {
  // It is never closed, since it serves until the process ends.
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

}  // namespace

template <class... Arguments>
int Nvml::call(const char* function, Arguments... arguments) const {
  void* entry = library_(function);
  return entry != nullptr ? reinterpret_cast<int (*)(Arguments...)>(entry)(arguments...) : kFunctionNotFound;
}

template <class Answer, class... Arguments>
std::optional<Answer> Nvml::ask(const char* function, Arguments... arguments) const {
  Answer answer = 0;
  if (!is_available() || call(function, whole_gpu_, arguments..., &answer) != kSuccess) return std::nullopt;
  return answer;
}

const Nvml& Nvml::of_current_gpu() {
  static const Nvml nvml(installed_function, uuid_digits());
  return nvml;
}

Nvml::Nvml(Library library, const std::string& digits)
    : library_(std::move(library)), uuid_("GPU-" + digits) {
  if (call("nvmlInit_v2") != kSuccess) return;
  const std::string instance = "MIG-" + digits;
  void* found = nullptr;
  if (call("nvmlDeviceGetHandleByUUID", uuid_.c_str(), &found) == kSuccess) {
    device_ = whole_gpu_ = found;
  } else if (call("nvmlDeviceGetHandleByUUID", instance.c_str(), &found) == kSuccess) {
    uuid_ = instance;
    device_ = whole_gpu_ = found;
    call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", device_, &whole_gpu_);
  }
}

std::vector<int> Nvml::compute_capabilities() {
  const Nvml nvml(installed_function);
  if (nvml.call("nvmlInit_v2") != kSuccess) return {};
  std::vector<int> all;
  void* device = nullptr;
  int major = 0;
  int minor = 0;
  while (nvml.call("nvmlDeviceGetHandleByIndex_v2", static_cast<unsigned>(all.size()), &device) == kSuccess &&
         nvml.call("nvmlDeviceGetCudaComputeCapability", device, &major, &minor) == kSuccess)
    all.push_back(10 * major + minor);
  return all;
}

std::optional<std::uint32_t> Nvml::sm_mhz() const {
  return ask<std::uint32_t>("nvmlDeviceGetClockInfo", kSmClock);
}

std::optional<std::uint32_t> Nvml::memory_mhz() const {
  return ask<std::uint32_t>("nvmlDeviceGetClockInfo", kMemoryClock);
}

std::optional<std::uint64_t> Nvml::throttle_reasons() const {
  return ask<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
}

std::optional<std::uint32_t> Nvml::other_processes() const {
  // Given no room for a list, NVML counts. Its process ids would not match ours in a container anyway.
  // Where it does not even count this process, it hides them all.
  std::uint32_t count = 0;
  if (!is_available() ||
      call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &count, static_cast<void*>(nullptr)) !=
          kInsufficientSize ||
      count == 0) {
    return std::nullopt;
  }
  return count - 1;
}

std::optional<std::uint32_t> Nvml::link_generation() const {
  return ask<std::uint32_t>("nvmlDeviceGetMaxPcieLinkGeneration");
}

std::optional<std::uint32_t> Nvml::link_width() const {
  return ask<std::uint32_t>("nvmlDeviceGetMaxPcieLinkWidth");
}

std::string throttle_names(std::uint64_t reasons) {
  std::string names;
  for (const Reason& reason : kReasons) {
    if ((reasons & reason.bit) != 0) names += fmt::format("+{}", reason.name);
    reasons &= ~reason.bit;
  }
  if (reasons != 0) names += fmt::format("+{:#x}", reasons);
  return names.empty() ? "none" : names.substr(1);
}

bool slows_work(std::uint64_t reasons) {
  return std::ranges::any_of(
      kReasons, [&](const Reason& reason) { return reason.slows && (reasons & reason.bit) != 0; });
}

}  // namespace opsweep
