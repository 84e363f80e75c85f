#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <set>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/memory/copy.hpp"
#include "harness/user_kernels/host_library.hpp"
#include "harness/user_kernels/host_memory.hpp"
#include "harness/user_kernels/user_code.hpp"

namespace opsweep {
namespace {

class HostCode final : public UserCode {
 public:
  HostCode(const Job& job, const UserModule& module)
      : case_(job.settings), workspace_(job.workspace), memory_(job.workspace) {
    if (const Device* device = workspace_.device()) entry_ = host_entry_of(module.image_for(*device));
  }

  void reset(const Stream& stream) override {
    for (const auto& [name, count] : counters_) fill(stream, count, 0);
  }

  void run(Run& run, const UserInputs& inputs, const Argument& argument) override {
    run_ = &run;
    inputs_ = &inputs;
    phase_ = "host";
    named_.clear();
    failure_ = nullptr;
    memory_.release_all();
    if (inputs.bring_whole(run)) run.phase(phase_);
    const v2::HostCalls calls{this,  run.stream().get(), allocate, release, counter,
                              phase, for_each_chunk,     fail};
    entry_(argument().data(), &calls);
    // Work that it has queued on other streams must be on the clock too.
    check(cudaDeviceSynchronize(), "finish the work of the module's host code");
    if (failure_) std::rethrow_exception(failure_);
    if (!first_named_) {
      check_placements();
      first_named_ = named_;
    }
    if (named_ != first_named_)
      throw std::runtime_error("its host code must name the same phases in every run");
  }

  [[nodiscard]] std::map<std::string, u64> counts() const override {
    std::map<std::string, u64> all;
    for (const auto& [name, count] : counters_) all[name] = download(count).front();
    return all;
  }

 private:
  /// Gives what `call(self)` does, or null or false if it throws.
  template <class Call>
  static auto guarded(void* harness, const Call& call) -> decltype(call(std::declval<HostCode&>())) {
    auto& self = *static_cast<HostCode*>(harness);
    try {
      return call(self);
    } catch (...) {
      self.refusal_ = std::current_exception();
      return {};
    }
  }

  static void* allocate(void* harness, const char* name, u64 bytes) {
    return guarded(harness, [&](HostCode& self) {
      check_buffer_name(name, self.case_);
      return self.memory_.allocate(lower_case(name), bytes);
    });
  }

  static void release(void* harness, void* memory) {
    static_cast<HostCode*>(harness)->memory_.release(memory);
  }

  static u64* counter(void* harness, const char* name) {
    return guarded(harness, [&](HostCode& self) {
      if (!self.counters_.contains(name)) {
        check_counter_name(name);
        if (!is_identifier(name)) throw InputError("a counter's name is letters, digits and underscores");
        fill(self.run_->stream(), self.counters_[name] = self.workspace_.allocate_on_device<u64>(1), 0);
      }
      return static_cast<u64*>(self.counters_[name].data().address());
    });
  }

  static bool phase(void* harness, const char* name) {
    return guarded(harness, [&](HostCode& self) {
      check_phase_name(name);
      if (!is_identifier(name)) throw InputError("a phase's name is letters, digits and underscores");
      self.phase_ = *self.phase_names_.emplace(name).first;
      if (std::ranges::count(self.named_, self.phase_) == 0) self.named_.push_back(self.phase_);
      self.run_->phase(self.phase_);
      return true;
    });
  }

  static bool for_each_chunk(void* harness, u32 input, bool (*visit)(void*), void* visitor) {
    return guarded(harness, [&](HostCode& self) {
      self.run_->phase(self.phase_);
      self.inputs_->for_each_chunk(*self.run_, self.inputs_->role_of(input), [&](u64 /*rows*/) {
        self.run_->phase(self.phase_);
        // The module keeps its own exception, and throws it again.
        if (!visit(visitor))
          std::rethrow_exception(self.refusal_ ? self.refusal_ : self.thrown("in a chunk"));
      });
      self.run_->phase(self.phase_);
      return true;
    });
  }

  static void fail(void* harness, const char* message) {
    auto& self = *static_cast<HostCode*>(harness);
    self.failure_ = message != nullptr ? thrown(message) : self.refusal_;
  }

  static std::exception_ptr thrown(std::string_view message) {
    return std::make_exception_ptr(std::runtime_error(fmt::format("its host code failed: {}", message)));
  }

  void check_placements() const {
    for (const auto& [role, column, placement, given] : case_.placements()) {
      if (role->kind != Role::scratch || memory_.has_any_named(role->name)) continue;
      if (placement != placements::device) {
        throw Unsupported(fmt::format(
            "placement.{0} does not apply, since its host code takes no memory named `{0}`", role->name));
      }
    }
  }

  const Case& case_;
  Workspace& workspace_;
  v2::HostEntry entry_ = nullptr;
  HostMemory memory_;
  std::map<std::string, LaunchableSpan<u64>> counters_;
  std::set<std::string> phase_names_;
  std::optional<std::vector<std::string_view>> first_named_;

  // These are of the run in progress.
  Run* run_ = nullptr;
  const UserInputs* inputs_ = nullptr;
  std::string_view phase_;
  std::vector<std::string_view> named_;
  std::exception_ptr refusal_;  ///< Why the latest call failed, which the module may get over.
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<UserCode> make_host_code(const Job& job, const UserModule& module) {
  return std::make_unique<HostCode>(job, module);
}

}  // namespace opsweep
