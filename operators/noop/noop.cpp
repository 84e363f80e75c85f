#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/noop/arguments.hpp"

namespace opsweep {
namespace {

class Launch final : public Workload {
 public:
  Launch(const Case& c, Workspace& workspace)
      : kernel_(workspace.kernel<NoopArguments>("noop", "noop")),
        shape_{.grid = static_cast<u32>(c.count("grid")), .block = static_cast<u32>(c.count("block"))} {}

  void run(Run& run) override {
    run.for_each_chunk("input",
                       [&](const Chunk& chunk) { kernel_.launch(run.stream(), shape_, {chunk.columns[0]}); });
  }
  [[nodiscard]] Result observe() const override { return {}; }

 private:
  Kernel<NoopArguments> kernel_;
  LaunchShape shape_;
};

class Noop final : public Operator {
 public:
  Noop()
      : Operator({
            .name = "noop",
            .help = "An empty kernel given a pointer: the cost of a launch",
            .variants = {{"auto", "One launch between two events"}},
            .roles = {{"input", "What the pointer points to; it holds no rows"}},
            .parameters =
                {{.name = "grid", .help = "Blocks", .default_value = i64{1}, .min = 1, .max = 0x7fffffff},
                 {.name = "block",
                  .help = "Threads a block",
                  .default_value = i64{32},
                  .min = 1,
                  .max = 1024}},
        }) {}

  [[nodiscard]] std::vector<Input> inputs(const Case& /*c*/) const override {
    return {{"input", {Column(Recipe{})}}};
  }
  [[nodiscard]] Reference reference(const Case& /*c*/) const override { return {}; }
  [[nodiscard]] std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& /*catalogue*/,
                                                  Workspace& workspace) const override {
    return std::make_unique<Launch>(c, workspace);
  }
};

}  // namespace

const Operator& noop_operator() {
  static const Noop noop;
  return noop;
}

}  // namespace opsweep
