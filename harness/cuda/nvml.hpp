#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace opsweep {

/// Reads a GPU's state through the driver's management library, and sets nothing. Without the library, or
/// where the GPU does not tell, an answer is empty.
class Nvml {
 public:
  /// Found by UUID, since NVML ignores CUDA_VISIBLE_DEVICES and numbers GPUs in another order.
  static const Nvml& of_current_gpu();
  /// Gives the library's function of that name, or null.
  using Library = std::function<void*(const char*)>;
  /// `digits` are a UUID without its prefix.
  Nvml(Library library, const std::string& digits);

  /// Those of all the machine's GPUs, as 90 for sm_90. It does not start CUDA.
  static std::vector<int> compute_capabilities();

  /// As nvidia-smi shows it, with `MIG-` in front for a part of a GPU.
  [[nodiscard]] const std::string& uuid() const { return uuid_; }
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
  /// For calls that concern no one GPU.
  explicit Nvml(Library library) : library_(std::move(library)) {}

  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const;
  template <class Answer, class... Arguments>
  std::optional<Answer> ask(const char* function, Arguments... arguments) const;

  Library library_;
  std::string uuid_;
  void* device_ = nullptr;
  void* whole_gpu_ = nullptr;  ///< It differs from `device_` under MIG, and has the clocks and the link.
};

/// The names of the reasons in a mask, joined by `+`; `none` without any.
std::string throttle_names(std::uint64_t reasons);
/// Whether one of them is power or heat, rather than idleness or a setting.
bool slows_work(std::uint64_t reasons);

}  // namespace opsweep
