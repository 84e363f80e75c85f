#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "harness/experiment/parameters.hpp"
#include "harness/memory/copy.hpp"
#include "harness/memory/host_system.hpp"
#include "operators/common/variant.hpp"
#include "operators/latency/arguments.hpp"

namespace opsweep {
namespace {

Chain chain_of(const Case& c) {
  const u64 nodes = c.count("bytes") / c.count("stride");
  return {nodes, c.count("stride"), c.count("steps"), c.word("order") == "random",
          Permutation(nodes - 1, c.count("seed"), 0)};
}

std::byte* allocate_range(const Case& c, Workspace& workspace) {
  const u64 bytes = c.count("bytes");
  return workspace.allocate_bytes(workspace.memory_for("input", Column({.rows = bytes, .value_bytes = 1})),
                                  bytes);
}

/// Reading the cycle's end leaves a cache as an endless chase would. Nodes further back would be evicted
/// again.
u64 lap_nodes(const Chain& chain, u64 cache_bytes, u64 line_bytes) {
  return std::min(chain.nodes, 2 * cache_bytes / std::min(chain.stride, line_bytes));
}

Result result_of(u64 offset_sum) { return {{{"sum", std::to_string(static_cast<i64>(offset_sum))}}}; }

class GpuChase final : public Workload {
 public:
  GpuChase(const Case& c, Workspace& workspace)
      : link_(workspace.kernel<ChainArguments>("latency", "link_chain")),
        lap_(workspace.kernel<ChainArguments>("latency", "read_lap")),
        chase_(workspace.kernel<ChainArguments>("latency", "chase_from_" + c.word("first_cache"))),
        report_(workspace.allocate_on_device<ChaseReport>(1)) {
    if (c.placement("input").chunked()) {
      throw Unsupported(fmt::format(
          "{} moves data in chunks; a pointer chase needs a placement that kernels reach in place",
          c.placement("input").name));
    }
    const Chain chain = chain_of(c);
    arguments_ = {chain, LaunchablePtr<std::byte>::from_raw(allocate_range(c, workspace)),
                  lap_nodes(chain, workspace.gpu().l2_bytes, 128), report_.data()};
  }

  void set_up(const Stream* stream) override { link_.launch(*stream, {64, 256}, arguments_); }
  // One block, as the chase is: part of the L2 is nearer to some multiprocessors than to others.
  void reset(const Stream* stream) override { lap_.launch(*stream, {1, kChainBlock}, arguments_); }
  void run(Run& run) override { chase_.launch(run.stream(), {1, 1}, arguments_); }

  [[nodiscard]] Result observe() const override { return result_of(download(report_).front().offset_sum); }
  [[nodiscard]] Figures figures(double /*ms*/) const override {
    const ChaseReport report = download(report_).front();
    const auto steps = static_cast<double>(arguments_.chain.clocked_steps());
    return {{"ns_per_access", report.ns / steps}, {"cycles_per_access", report.cycles / steps}};
  }

 private:
  Kernel<ChainArguments> link_;
  Kernel<ChainArguments> lap_;
  Kernel<ChainArguments> chase_;
  LaunchableSpan<ChaseReport> report_;
  ChainArguments arguments_{};
};

/// The calling core's clock rate now, from a chain of additions that take one cycle each. The time-stamp
/// counter would give the nominal rate, and the cycle counter is often closed to users.
double cpu_cycles_per_ns() {
  constexpr u64 kAdditions = 1 << 17;
  double fastest = 0;
  for (int attempt = 0; attempt < 3; ++attempt) {
    u64 sum = 0;
    u64 addend = 1;
    asm volatile("" : "+r"(addend));
    const auto start = std::chrono::steady_clock::now();
#pragma GCC unroll 16
    for (u64 i = 0; i < kAdditions; ++i) {
      // Some cores add a constant in no time, so both operands are registers.
      sum += addend;
      asm volatile("" : "+r"(sum));
    }
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    fastest = std::max(fastest, kAdditions / taken.count());
  }
  return fastest;
}

class CpuChase final : public Workload {
 public:
  CpuChase(const Case& c, Workspace& workspace)
      : chain_(chain_of(c)), buffer_(allocate_range(c, workspace)) {}

  void set_up(const Stream* /*stream*/) override {
    for (u64 step = 0; step < chain_.links(); ++step) *node_at(step) = buffer_ + chain_.offset_at(step + 1);
  }

  void reset(const Stream* /*stream*/) override {
    offset_sum_ = 0;
    for (u64 step = chain_.nodes - lap_nodes(chain_, cpu_cache_bytes(), 64); step < chain_.nodes; ++step) {
      static_cast<void>(*static_cast<void* volatile*>(node_at(step)));
    }
  }

  void run(Run& /*run*/) override {
    void** node = node_at(0);
    u64 sum = 0;
    for (u64 step = 0; step < chain_.steps; ++step) {
      node = static_cast<void**>(*node);
      sum += reinterpret_cast<std::byte*>(node) - buffer_;
    }
    offset_sum_ = sum;
  }

  [[nodiscard]] Result observe() const override { return result_of(offset_sum_); }
  [[nodiscard]] Figures figures(double ms) const override {
    const double ns = ms * 1e6 / chain_.steps;
    return {{"ns_per_access", ns}, {"cycles_per_access", ns * cpu_cycles_per_ns()}};
  }

 private:
  [[nodiscard]] void** node_at(u64 step) const {
    return reinterpret_cast<void**>(buffer_ + chain_.offset_at(step));
  }

  Chain chain_;
  std::byte* buffer_;
  u64 offset_sum_ = 0;
};

void resolve(Case& c) {
  if (c.count("stride") % 8 != 0)
    throw SettingError("stride", "it must be a multiple of 8, the size of a pointer");
  if (c.count("bytes") < c.count("stride")) {
    throw SettingError(
        c.given("bytes") ? "bytes" : "stride",
        fmt::format("a range of {} bytes holds no stride of {}", c.count("bytes"), c.count("stride")));
  }
  // After a flush every range would show the latency of memory.
  if (!c.given("cache")) c.derive("cache", "warm");
}

class Latency final : public Operator {
 public:
  Latency()
      : Operator({
            .name = "latency",
            .help = "One thread follows pointers through a range: the time of a dependent load",
            .variants = {{"auto", "One GPU thread", make_workload<GpuChase>, Processor::gpu, {"first_cache"}},
                         {"cpu", "One CPU thread", make_workload<CpuChase>, Processor::cpu}},
            .roles = {{"input", "The range", Role::input, {"value"}}},
            .parameters = {{.name = "bytes",
                            .help = "Size of the range",
                            .default_value = i64{1} << 28,
                            .min = 8,
                            .max = u64{1} << 44},
                           {.name = "stride",
                            .help = "Bytes from one pointer to its neighbour",
                            .default_value = i64{128},
                            .min = 8,
                            .max = u64{1} << 44},
                           word_parameter(
                               "order",
                               "Whether the pointers are followed in a shuffle or from each to its neighbour",
                               {"random", "stride"}),
                           {.name = "steps",
                            .help = "Pointers followed",
                            .default_value = i64{1} << 13,
                            .min = 1,
                            .max = u64{1} << 32},
                           {.name = "first_cache",
                            .kind = ValueKind::word,
                            .help =
                                "The first GPU cache that a load may hit; hits in l1 hide misses in the TLB",
                            .default_value = "l1",
                            .words = {"l1", "l2"}}},
            .answers = {"sum"},
            .resolve = resolve,
        }) {}

  [[nodiscard]] Reference reference(const Case& c, const Inputs& /*inputs*/) const override {
    const Chain chain = chain_of(c);
    u64 sum = 0;
    for (u64 step = 1; step <= chain.steps; ++step) sum += chain.offset_at(step);
    return {result_of(sum)};
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"bytes", "stride", "order", "steps", "seed"};
  }

  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work.rows = c.count("steps");
  }
};

}  // namespace

const Operator& latency_operator() {
  static const Latency latency;
  return latency;
}

}  // namespace opsweep
