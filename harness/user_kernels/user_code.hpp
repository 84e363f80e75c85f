#pragma once

#include <map>
#include <memory>
#include <string>

#include "harness/user_kernels/user_inputs.hpp"

namespace opsweep {

/// What a module runs: its steps, or its host code.
class UserCode {
 public:
  /// Gives the bytes of the struct that the module takes, as they are now.
  using Argument = std::function<std::span<const std::byte>()>;

  virtual ~UserCode() = default;

  /// Zeroes its counters, off the clock.
  virtual void reset(const Stream& stream) = 0;
  virtual void run(Run& run, const UserInputs& inputs, const Argument& argument) = 0;
  [[nodiscard]] virtual std::map<std::string, u64> counts() const = 0;
};

// `declared` must outlive what these make.
std::unique_ptr<UserCode> make_kernel_steps(const Job& job, const UserModule& module,
                                            const Declarations& declared);
std::unique_ptr<UserCode> make_host_code(const Job& job, const UserModule& module);

}  // namespace opsweep
