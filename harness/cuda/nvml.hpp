#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace opsweep {

/// As nvidia-smi shows it.
std::string current_gpu_uuid();

/// Reads a GPU's state through the driver's management library, and sets nothing. Without the library, or
/// where the GPU does not tell, an answer is empty.
class Nvml {
 public:
  /// Found by UUID, since NVML ignores CUDA_VISIBLE_DEVICES and numbers GPUs in another order.
  static const Nvml& of_current_gpu();
  Nvml(const char* library, const std::string& uuid);

  /// Those of all the machine's GPUs, as 90 for sm_90. It does not start CUDA.
  static std::vector<int> compute_capabilities();

  [[nodiscard]] bool is_available() const { return device_ != nullptr; }
  [[nodiscard]] std::optional<std::uint32_t> sm_mhz() const;
  [[nodiscard]] std::optional<std::uint32_t> memory_mhz() const;
  /// A mask of nvmlClocksEventReason bits.
  [[nodiscard]] std::optional<std::uint64_t> throttle_reasons() const;
  /// Compute processes besides this one, which must have started CUDA.
  [[nodiscard]] std::optional<std::uint32_t> other_processes() const;
  /// The most that GPU and system together allow.
  [[nodiscard]] std::optional<std::uint32_t> link_generation() const;
  [[nodiscard]] std::optional<std::uint32_t> link_width() const;

 private:
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const;
  template <class Answer, class... Arguments>
  std::optional<Answer> ask(const char* function, Arguments... arguments) const;

  void* library_;  ///< Never closed: it serves until the process ends.
  void* device_ = nullptr;
};

/// The names of the reasons in a mask, joined by `+`; `none` without any.
std::string throttle_names(std::uint64_t reasons);
/// Whether one of them is power or heat, rather than idleness or a setting.
bool slows_work(std::uint64_t reasons);

}  // namespace opsweep
