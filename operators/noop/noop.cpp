#include <optional>

#include "harness/cuda/graph.hpp"
#include "harness/experiment/parameters.hpp"
#include "operators/common/variant.hpp"
#include "operators/noop/arguments.hpp"

namespace opsweep {
namespace {

u64 launches_of(const Case& c) { return c.optional_integer("launches").value_or(1); }

class Launch final : public Workload {
 public:
  Launch(const Case& c, Workspace& workspace)
      : kernel_(workspace.kernel<NoopArguments>("noop", "noop")),
        shape_{.grid = static_cast<u32>(c.count("grid")), .block = static_cast<u32>(c.count("block"))},
        launches_(launches_of(c)),
        is_alone_(c.word("launch") == "alone"),
        synchronises_(c.word("launch") == "synchronised"),
        replays_(c.word("launch") == "graph") {
    workspace.note_load_time("noop", "noop");
  }

  void run(Run& run) override {
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      if (!replays_) return launch_all(run.stream(), chunk);
      // The first run is never timed.
      if (!graph_) graph_.emplace(run.stream(), [&] { launch_all(run.stream(), chunk); });
      graph_->launch(run.stream());
    });
  }

  [[nodiscard]] bool is_paced_by_cpu() const override { return !is_alone_; }
  [[nodiscard]] Result observe() const override { return {}; }
  [[nodiscard]] Figures figures(double ms) const override {
    return {{"us_per_launch", ms * 1e3 / launches_}};
  }

 private:
  void launch_all(const Stream& stream, const Chunk& chunk) const {
    for (u64 i = 0; i < launches_; ++i) {
      kernel_.launch(stream, shape_, {chunk.columns[0].data});
      if (synchronises_) stream.synchronize();
    }
  }

  Kernel<NoopArguments> kernel_;
  LaunchShape shape_;
  u64 launches_;
  bool is_alone_;
  bool synchronises_;
  bool replays_;
  std::optional<Graph> graph_;
};

class Noop final : public Operator {
 public:
  Noop()
      : Operator({
            .name = "noop",
            .help = "An empty kernel given a pointer: the cost of a launch",
            .variants = {{"auto", "Launches through the driver", make_workload<Launch>}},
            .roles = {{"input", "What the pointer points to; it holds no rows", Role::input, {"value"}}},
            .parameters =
                {{.name = "grid",
                  .help = "Blocks",
                  .default_value = i64{1},
                  .min = 1,
                  .max = 0x7fffffff,
                  .effect = Effect::tuning},
                 {.name = "block",
                  .help = "Threads a block",
                  .default_value = i64{32},
                  .min = 1,
                  .max = 1024,
                  .effect = Effect::tuning},
                 word_parameter(
                     "launch",
                     "One launch, or many: each waited for, queued at once, or replayed as a CUDA graph",
                     {"alone", "synchronised", "back_to_back", "graph"}),
                 {.name = "launches",
                  .help = "Launches in a run, unless launch is alone",
                  .default_value = i64{1000},
                  .min = 1,
                  .max = 1'000'000,
                  .applies = [](const Case& c) { return c.word("launch") != "alone"; }}},
        }) {}

  [[nodiscard]] std::vector<Column> columns(const Case& /*c*/, const Role& /*role*/) const override {
    return {Column(Recipe{})};
  }
  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& /*inputs*/) const override { return {}; }
};

}  // namespace

const Operator& noop_operator() {
  static const Noop noop;
  return noop;
}

}  // namespace opsweep
