#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/memory/copy.hpp"
#include "harness/user_kernels/user_code.hpp"

namespace opsweep {
namespace {

u64 bytes_of(const NamedBuffer& named, const Workspace& workspace) {
  double rows = 0;
  if (!named.rows_of.empty()) {
    const FeedShape& input = workspace.input(named.rows_of);
    rows = static_cast<double>(named.buffer.is_per_chunk ? input.chunk_rows : input.rows);
  }
  const double bytes = std::ceil(rows * named.buffer.bytes_per_row) + static_cast<double>(named.buffer.bytes);
  // No machine has so much, and the conversion cannot overflow.
  return static_cast<u64>(std::fmin(bytes, 0x1p60));
}

/// A step on the GPU.
class LoadedStep {
 public:
  LoadedStep(const Step& step, const LoadedModule& module, const Declarations& declared, const Job& job)
      : step_(&step), entry_(module.entry(step.entry->mangled)) {
    const Case& c = job.settings;
    const GpuLimits& gpu = job.workspace.gpu();
    const v2::Launch& own = step.launch;
    const u32 block = declared.block_of(step, c);
    const u32 shared_bytes = own.shared_bytes != 0 ? own.shared_bytes : c.count("shared_bytes");
    u32 resident = gpu.multiprocessors * blocks_at_once(entry_, block, shared_bytes);
    if (gpu.compute_capability >= 90) cluster_ = own.cluster != 0 ? own.cluster : entry_.required_cluster();
    if (cluster_ != 0) resident = cluster_ * entry_.resident_clusters(cluster_, block, shared_bytes);
    if (resident == 0 || (own.cluster != 0 && cluster_ == 0))
      throw Unsupported(
          fmt::format("this GPU cannot run a cluster of {} blocks of {}", own.cluster, step.entry->name));
    config = {own.grid != 0 ? own.grid : static_cast<u32>(c.optional_integer("grid").value_or(resident)),
              block, shared_bytes};
    if (own.rows_per_block != 0) config.grid = grid_for(job.workspace.input(step.streamed).chunk_rows);
    if (own.is_cooperative && config.grid.x > resident) {
      throw Unsupported(fmt::format("{} is cooperative, and this GPU runs only {} of its {} blocks at once",
                                    step.entry->name, resident, config.grid.x));
    }
  }

  [[nodiscard]] const std::string& streamed() const { return step_->streamed; }

  void launch(Run& run, const KernelArgument& argument, u64 chunk_rows) const {
    LaunchConfig now = config;
    if (step_->launch.rows_per_block != 0) now.grid = grid_for(chunk_rows);
    run.phase(step_->phase);
    entry_.launch_with(run.stream(), now, {&argument, 1},
                       {.cluster = step_->launch.cluster, .is_cooperative = step_->launch.is_cooperative});
  }

  LaunchConfig config;

 private:
  [[nodiscard]] u32 grid_for(u64 rows) const {
    const u64 blocks = std::max<u64>(ceil_div<u64>(rows, step_->launch.rows_per_block), 1);
    if (blocks > 0x7fff0000)
      throw Unsupported(step_->entry->name + " would need more blocks than a grid has");
    return round_up<u64>(blocks, std::max(cluster_, 1U));
  }

  const Step* step_;
  Entry entry_;
  u32 cluster_ = 0;
};

class KernelSteps final : public UserCode {
 public:
  KernelSteps(const Job& job, const UserModule& module, const Declarations& declared) {
    std::vector<LaunchableSpan<std::byte>> memories;
    for (const NamedBuffer& named : declared.buffers) {
      memories.push_back(job.workspace.allocate_named(named.name, bytes_of(named, job.workspace)));
      if (named.buffer.is_cleared) cleared_.push_back(memories.back());
    }
    if (job.workspace.device() == nullptr) return;

    const LoadedModule loaded = module.load(*job.workspace.device());
    for (std::size_t i = 0; i < memories.size(); ++i) {
      v2::Buffer buffer = declared.buffers[i].buffer;
      buffer.data = memories[i].data().address();
      buffer.bytes = memories[i].size();
      loaded.symbol(declared.buffers[i].symbol->mangled).write(std::span<const v2::Buffer>(&buffer, 1));
    }
    for (const auto& [name, symbol] : declared.counters)
      counters_.emplace_back(name, loaded.symbol(symbol->mangled));
    for (const Step& step : declared.steps) steps_.emplace_back(step, loaded, declared, job);
    if (declared.version == 1) share_one_grid();
    note(job.workspace, "grid", &LaunchConfig::grid);
    note(job.workspace, "block", &LaunchConfig::block);
  }

  void reset(const Stream& /*stream*/) override {
    for (const auto& [name, symbol] : counters_) symbol.write<u64>(std::array<u64, 1>{});
  }

  void run(Run& run, const UserInputs& inputs, const Argument& argument) override {
    if (!cleared_.empty()) run.phase("clear");
    for (const LaunchableSpan<std::byte> memory : cleared_) fill(run.stream(), memory, 0);
    inputs.bring_whole(run);
    for (auto first = steps_.begin(); first != steps_.end();) {
      const std::string& streamed = first->streamed();
      const auto end = std::find_if(first, steps_.end(),
                                    [&](const LoadedStep& step) { return step.streamed() != streamed; });
      const auto launch_all = [&](u64 chunk_rows) {
        const std::span<const std::byte> bytes = argument();
        const KernelArgument now{{bytes.begin(), bytes.end()}};
        for (const LoadedStep& step : std::span(first, end)) step.launch(run, now, chunk_rows);
      };
      streamed.empty() ? launch_all(0) : inputs.for_each_chunk(run, streamed, launch_all);
      first = end;
    }
  }

  [[nodiscard]] std::map<std::string, u64> counts() const override {
    std::map<std::string, u64> all;
    for (const auto& [name, symbol] : counters_) all[name] = symbol.read<u64>().front();
    return all;
  }

 private:
  void share_one_grid() {
    u32 grid = ~0U;
    for (const LoadedStep& step : steps_) grid = std::min(grid, step.config.grid.x);
    for (LoadedStep& step : steps_) step.config.grid = grid;
  }

  /// One number, or one for each step if they differ.
  void note(Workspace& workspace, const std::string& name, Extent LaunchConfig::* extent) const {
    std::vector<u32> widths;
    widths.reserve(steps_.size());
    for (const LoadedStep& step : steps_) widths.push_back((step.config.*extent).x);
    if (std::ranges::min(widths) == std::ranges::max(widths)) widths.resize(1);
    workspace.note(name, fmt::format("{}", fmt::join(widths, " ")));
  }

  std::vector<LaunchableSpan<std::byte>> cleared_;
  std::vector<std::pair<std::string, Symbol>> counters_;
  std::vector<LoadedStep> steps_;
};

}  // namespace

std::unique_ptr<UserCode> make_kernel_steps(const Job& job, const UserModule& module,
                                            const Declarations& declared) {
  return std::make_unique<KernelSteps>(job, module, declared);
}

}  // namespace opsweep
