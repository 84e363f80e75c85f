#include "operators/kernel/bound_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "harness/measure/run.hpp"
#include "harness/user_kernels/declarations.hpp"
#include "operators/common/observe.hpp"
#include "operators/kernel/arguments.hpp"
#include "operators/kernel/call.hpp"
#include "operators/kernel/comparison.hpp"

namespace opsweep {
namespace {

struct Output {
  const BufferBinding* buffer;
  LaunchableSpan<std::byte> memory;
  /// In host memory; null unless the buffer is filled.
  std::byte* starting_bytes = nullptr;
};

struct Check {
  const Expectation* expectation;
  const Output* output;
  std::vector<std::byte> expected;
  std::optional<LoadedCall> reference;
};

class BoundKernel final : public Workload {
 public:
  BoundKernel(const Case& c, Workspace& workspace) : case_(c) {
    for (const BufferBinding& buffer : binding_of(c).buffers) {
      if (buffer.is_input) {
        workspace.whole_input(buffer.name);
        continue;
      }
      const u64 bytes = items_of(c, buffer.length) * buffer.type.bytes;
      outputs_[buffer.name] = {
          &buffer, workspace.allocate<std::byte>(buffer.name, bytes),
          buffer.is_filled() ? workspace.allocate_bytes(MemoryKind::host, bytes) : nullptr};
    }
    if (workspace.device() != nullptr) load(workspace);
  }

  void set_up(const Stream* /*stream*/) override {
    for (const auto& [name, output] : outputs_) {
      if (output.starting_bytes != nullptr)
        starting_values(case_, *output.buffer).write_to({output.starting_bytes, output.memory.size()});
    }
  }

  void reset(const Stream* stream) override {
    for (const auto& [name, output] : outputs_) {
      if (output.starting_bytes != nullptr)
        copy_bytes(*stream, output.memory.data().address(), output.starting_bytes, output.memory.size());
    }
    call_->write_constants();
  }

  void run(Run& run) override {
    const bool waits = std::ranges::any_of(binding_of(case_).buffers, [&](const BufferBinding& buffer) {
      return buffer.is_input && run.waits_for(buffer.name);
    });
    if (waits) run.phase(kWaitPhase);
    const std::vector<KernelArgument> all = arguments(run);
    if (waits) run.phase("kernel");
    call_->launch(run.stream(), all);
  }

  [[nodiscard]] std::size_t rehearsals() const override { return rehearsed_.size(); }

  void rehearse(Run& run, std::size_t index) override {
    Check& check = checks_[rehearsed_[index]];
    check.reference->write_constants();
    for (u64 i = 0; i < case_.count("reuse"); ++i) check.reference->launch(run.stream(), arguments(run));
    run.stream().synchronize();
    check.expected = download(check.output->memory);
    // With too small a grid for both kernels, they would agree on what neither has written.
    const u64 tail = std::max(check.output->buffer->type.bytes, 4);
    if (check.expected.size() >= tail && is_poison(std::span(check.expected).last(tail))) {
      throw CaseFailure(Status::wrong_result,
                        fmt::format("the end of `{}` stays unwritten; if that is meant, give it a `fill`",
                                    check.output->buffer->name));
    }
  }

  [[nodiscard]] Result observe() const override {
    for (const Check& check : checks_) compare(check);
    Result result;
    for (const auto& [name, output] : outputs_) {
      const ElementType& type = output.buffer->type;
      if (output.memory.size() == static_cast<u64>(type.bytes))
        result.answers[name] = type.text_of(type.load(download(output.memory).data(), 0));
    }
    return result;
  }

 private:
  void load(Workspace& workspace) {
    call_.emplace(Call(case_), *workspace.device());
    workspace.note("grid", call_->config().grid.x);
    workspace.note("block", call_->config().block.x);
    for (const Expectation& expectation : expectations_of(case_)) {
      Check& check = checks_.emplace_back(
          Check{&expectation, &outputs_.at(binding_of(case_).buffer(expectation.buffer)->name)});
      if (expectation.values) {
        check.expected = expectation.values->bytes();
      } else {
        check.reference.emplace(Call(case_, expectation), *workspace.device());
        rehearsed_.push_back(checks_.size() - 1);
      }
    }
    const auto proves_nothing = [&](const Check& check) {
      return check.reference && check.reference->is_same_kernel(*call_);
    };
    if (std::ranges::all_of(checks_, proves_nothing))
      workspace.note("unverified", checks_.empty() ? "it has no expect" : "it is its own reference");
  }

  std::vector<KernelArgument> arguments(Run& run) const {
    // Each once, though several pointers may lead into it.
    std::map<std::string, const void*> addresses;
    for (const BufferBinding& buffer : binding_of(case_).buffers) {
      addresses[buffer.name] = buffer.is_input ? run.whole_input(buffer.name).columns.front().data.address()
                                               : outputs_.at(buffer.name).memory.data().address();
    }
    return arguments_of(case_, [&](const BufferBinding& buffer) { return addresses.at(buffer.name); });
  }

  static void compare(const Check& check) {
    const ElementType& type = check.output->buffer->type;
    const Comparison comparison{type, check.expected, check.expectation->tolerance,
                                check.expectation->absolute_tolerance};
    const u64 items = check.output->memory.size() / type.bytes;
    const auto differences = sum_over_pieces<Differences>(items, [&](u64 first, u64 count) {
      return comparison.of(read_piece(check.output->memory, first * type.bytes, count * type.bytes), first);
    });
    if (differences.count == 0) return;
    throw CaseFailure(
        Status::wrong_result,
        fmt::format("{}[{}] is {}, but {} is expected; wrong items: {} of {}", check.output->buffer->name,
                    differences.index, shown_item(type, differences.found),
                    shown_item(type, differences.expected), differences.count, items));
  }

  const Case& case_;
  std::map<std::string, Output> outputs_;
  std::optional<LoadedCall> call_;
  std::vector<Check> checks_;
  std::vector<std::size_t> rehearsed_;  ///< The checks that have a reference.
};

}  // namespace

std::unique_ptr<Workload> make_bound_kernel(const Job& job) {
  return std::make_unique<BoundKernel>(job.settings, job.workspace);
}

}  // namespace opsweep
