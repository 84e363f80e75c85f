#pragma once

#include "harness/user_kernels/user_module.hpp"

namespace opsweep {

/// A kernel to run with a case's arguments and symbols: its own, or one that `expect` names.
class Call {
 public:
  explicit Call(const Case& c) : case_(c) {}
  Call(const Case& c, const Expectation& reference) : case_(c), reference_(&reference) {}

  [[nodiscard]] const ModuleFile& module() const;
  [[nodiscard]] Defines defines() const;
  [[nodiscard]] const EntryInfo& entry_in(const ModuleImage& image) const;
  [[nodiscard]] LaunchConfig config_for(const EntryInfo& entry) const;
  /// The case's `constants`, as far as the module of a reference has them.
  [[nodiscard]] std::vector<std::pair<const SymbolInfo*, const Array*>> constants_in(
      const ModuleImage& image) const;

  /// All that can be checked without a GPU. Throws SettingError.
  void check() const;

 private:
  /// Empty for `auto`.
  [[nodiscard]] std::optional<u32> launch_setting(const std::string& name) const;
  [[nodiscard]] bool has_other_module() const { return reference_ != nullptr && reference_->module; }
  [[nodiscard]] std::string key_to_blame(const std::string& own) const {
    return reference_ != nullptr ? "expect" : own;
  }

  const Case& case_;
  const Expectation* reference_ = nullptr;
};

/// A Call on the GPU, in a module of its own.
class LoadedCall {
 public:
  LoadedCall(const Call& call, const Device& device);

  [[nodiscard]] const LaunchConfig& config() const { return config_; }
  [[nodiscard]] bool is_same_kernel(const LoadedCall& other) const { return identity_ == other.identity_; }
  /// No kernel of the module may be running.
  void write_constants() const;
  void launch(const Stream& stream, std::span<const KernelArgument> arguments) const {
    entry_.launch_with(stream, config_, arguments);
  }

 private:
  Entry entry_;
  LaunchConfig config_;
  std::vector<std::pair<Symbol, std::vector<std::byte>>> constants_;
  std::string identity_;
};

}  // namespace opsweep
