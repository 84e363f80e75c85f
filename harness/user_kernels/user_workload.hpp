#pragma once

#include <utility>

#include "harness/user_kernels/user_code.hpp"
#include "ptx/contract/jobs.hpp"

namespace opsweep {

/// What the case's module declares: when compiled for the GPU, or as planned while the workspace only counts.
Declarations declarations_for(const Job& job, const Contract& contract);

/// The memory of a version 1 module; none for another.
LaunchableSpan<std::byte> allocate_first_scratch(const Job& job, const Contract& contract, int version);

/// A user's module as a variant. An operator derives from it, binds the inputs of `job_`, fills in the rest,
/// and reads the outputs back.
template <class ModuleJob, class Base = Workload>
class UserWorkload : public Base {
 public:
  void reset(const Stream* stream) final { code_->reset(*stream); }
  [[nodiscard]] bool skips_values() const final { return declared_.module.skips_bytes; }
  [[nodiscard]] std::map<std::string, u64> counts() const final { return code_->counts(); }
  /// Host code may do some of the work on the CPU, which the launch gate would hide.
  [[nodiscard]] bool is_paced_by_cpu() const final { return declared_.has_host_code; }

 protected:
  template <class... BaseArguments>
  UserWorkload(const Job& job, const Contract& contract, BaseArguments&&... base_arguments)
      : Base(std::forward<BaseArguments>(base_arguments)...),
        declared_(declarations_for(job, contract)),
        inputs_(job, declared_),
        scratch_(allocate_first_scratch(job, contract, declared_.version)),
        code_(declared_.has_host_code
                  ? make_host_code(job, user_module_of(job.settings, contract))
                  : make_kernel_steps(job, user_module_of(job.settings, contract), declared_)) {}

  void run_module(Run& run) {
    code_->run(run, inputs_, [this] { return std::as_bytes(std::span(&job_, 1)); });
  }

  /// For an operator with a version 1, whose struct `first_version(job_, scratch)` gives.
  template <class FirstJob>
  void run_module(Run& run, FirstJob (*first_version)(const ModuleJob&, LaunchableSpan<std::byte>)) {
    if (declared_.version != 1) return run_module(run);
    FirstJob first{};
    code_->run(run, inputs_,
               [&] { return std::as_bytes(std::span(&(first = first_version(job_, scratch_)), 1)); });
  }

  const Declarations declared_;
  UserInputs inputs_;
  ModuleJob job_{};

 private:
  LaunchableSpan<std::byte> scratch_;
  std::unique_ptr<UserCode> code_;
};

}  // namespace opsweep
