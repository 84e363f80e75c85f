#include "operators/copy/variants.hpp"

#include <fmt/core.h>

#include <cstring>
#include <optional>

#include "harness/measure/arguments.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/common/observe.hpp"

namespace opsweep {
namespace {

/// What every source holds: 1, 2, 3, ...
Column words_of(const Case& c) {
  return Column({.pattern = Pattern::row_number, .rows = c.count("bytes") / sizeof(u32)});
}

template <class Words>
u64 bytes_that_arrived(Words target) {
  return sum_over_pieces<u64>(target.size(), [&](u64 first, u64 count) {
    u64 right = 0;
    for (const u32 word : read_piece(target, first, count))
      right += word == static_cast<u32>(++first) ? sizeof word : 0;
    return right;
  });
}

Result result_of(u64 bytes) { return {{{"bytes", std::to_string(bytes)}}}; }

class EngineCopy final : public Workload {
 public:
  EngineCopy(const Case& c, Workspace& workspace)
      : words_(words_of(c)),
        generate_(workspace.kernel<GenerateArguments>("columns", "generate")),
        generating_blocks_(workspace.gpu().multiprocessors * 8) {
    const Placement placement = c.placement("input");
    if (placement.chunked() && placement.access != Access::copy) {
      throw Unsupported(
          fmt::format("{} is a pipeline, not one end of a copy; bandwidth measures it", placement.name));
    }
    const MemorySpec other = workspace.memory_for("input", words_);
    workspace.note_allocation_time(other, words_.bytes());
    const auto add = [&](const MemorySpec& from, const MemorySpec& to) {
      legs_.push_back({workspace.allocate_bytes(from, words_.bytes()),
                       workspace.allocate_bytes(to, words_.bytes()), from.kind, to.kind});
    };
    if (c.word("direction") != "from_device") add(other, MemoryKind::device);
    if (c.word("direction") != "to_device") add(MemoryKind::device, other);
    // The driver stages pageable memory with the CPU.
    is_paced_by_cpu_ = other.kind == MemoryKind::host;
  }

  void set_up(const Stream* stream) override {
    if (legs_.size() > 1 && !second_) second_.emplace();
    for (const Leg& leg : legs_) {
      if (leg.from == MemoryKind::host) {
        words_.write_to({leg.source, words_.bytes()});
      } else {
        generate_.launch(
            *stream, {generating_blocks_, 256},
            {Generator(words_.recipe(), nullptr, 0), LaunchablePtr<std::byte>::from_raw(leg.source)});
      }
    }
  }

  void run(Run& run) override {
    if (!second_) return queue(legs_.front(), run.stream());
    second_->forked.record(run.stream());
    second_->stream.wait_for(second_->forked);
    queue(legs_.front(), run.stream());
    queue(legs_.back(), second_->stream);
    second_->joined.record(second_->stream);
    run.stream().wait_for(second_->joined);
  }

  [[nodiscard]] bool is_paced_by_cpu() const override { return is_paced_by_cpu_; }

  [[nodiscard]] Result observe() const override {
    u64 bytes = 0;
    for (const Leg& leg : legs_) {
      const auto* target = reinterpret_cast<const u32*>(leg.target);
      bytes += is_in_host_pages(leg.to)
                   ? bytes_that_arrived(std::span(target, words_.rows()))
                   : bytes_that_arrived(LaunchableSpan<const u32>::from_raw(target, words_.rows()));
    }
    return result_of(bytes);
  }

 private:
  struct Leg {
    std::byte* source;
    std::byte* target;
    MemoryKind from;
    MemoryKind to;
  };
  struct SecondStream {
    Stream stream;
    Event forked{Event::Use::ordering};
    Event joined{Event::Use::ordering};
  };

  void queue(const Leg& leg, const Stream& stream) const {
    check(cudaMemcpyAsync(leg.target, leg.source, words_.bytes(), cudaMemcpyDefault, stream.get()),
          "queue a copy");
  }

  Column words_;
  Kernel<GenerateArguments> generate_;
  u32 generating_blocks_;
  std::vector<Leg> legs_;
  bool is_paced_by_cpu_ = false;
  std::optional<SecondStream> second_;
};

class CpuCopy final : public Workload {
 public:
  CpuCopy(const Case& c, Workspace& workspace) : words_(words_of(c)), threads_(workspace.threads()) {
    MemorySpec memory = workspace.memory_for("input", words_);
    workspace.note_allocation_time(memory, words_.bytes());
    source_ = workspace.allocate_bytes(memory, words_.bytes());
    if (const auto node = c.optional_integer("target_node"))
      memory.numa = {NumaPolicy::Mode::required, static_cast<int>(*node)};
    target_ = workspace.allocate_bytes(memory, words_.bytes());
  }

  void set_up(const Stream* /*stream*/) override { words_.write_to({source_, words_.bytes()}); }

  void run(Run& /*run*/) override {
    // Less than this is copied sooner than a thread wakes.
    constexpr u64 kMinShare = 64 << 10;
    const u64 bytes = words_.bytes();
    const u64 share = round_up(ceil_div<u64>(bytes, threads_), kMinShare);
#pragma omp parallel for num_threads(threads_) schedule(static) if (bytes > share)
    for (u64 first = 0; first < bytes; first += share)
      std::memcpy(target_ + first, source_ + first, std::min(share, bytes - first));
  }

  [[nodiscard]] Result observe() const override {
    return result_of(bytes_that_arrived(std::span(reinterpret_cast<const u32*>(target_), words_.rows())));
  }

 private:
  Column words_;
  int threads_;
  std::byte* source_;
  std::byte* target_;
};

}  // namespace

std::unique_ptr<Workload> make_engine_copy(const Job& job) {
  return std::make_unique<EngineCopy>(job.settings, job.workspace);
}

std::unique_ptr<Workload> make_cpu_copy(const Job& job) {
  return std::make_unique<CpuCopy>(job.settings, job.workspace);
}

}  // namespace opsweep
