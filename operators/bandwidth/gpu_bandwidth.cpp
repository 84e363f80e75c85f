#include <fmt/core.h>

#include <algorithm>

#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/bandwidth/weighted_sum.hpp"

namespace opsweep {
namespace {

class GpuBandwidth final : public Workload {
 public:
  GpuBandwidth(const Case& c, Workspace& workspace)
      : plan_(c),
        warp_bytes_(c.optional_integer("warp_bytes").value_or(0)),
        // Blocks that end with a sum are kept few. Others go fastest when they follow each other through
        // memory.
        max_blocks_(plan_.is_random || plan_.touch == Touch::read || plan_.touch == Touch::cas
                        ? workspace.gpu().multiprocessors * 16
                        : 0x7fffffff),
        kernel_(workspace.kernel<BandwidthArguments>(
            "bandwidth", fmt::format("{}_{}_{}", warp_bytes_ != 0 ? "stretches" : c.word("pattern"),
                                     c.word("access"), plan_.item_bytes))),
        totals_(workspace.allocate_on_device<Totals>(1)) {
    if (plan_.touch == Touch::read) {
      if (plan_.is_random || plan_.first_item != 0) workspace.whole_input("input");
      return;
    }
    if (c.placement("input").chunked()) {
      throw Unsupported(
          fmt::format("{} only brings data to the GPU; to write, use a placement that kernels reach in place",
                      c.placement("input").name));
    }
    written_ = LaunchableSpan<std::byte>::from_raw(
        workspace.allocate_bytes(workspace.memory_for("input", plan_.column()), plan_.bytes()),
        plan_.bytes());
  }

  void reset(const Stream* stream) override {
    fill(*stream, totals_, 0);
    fill(*stream, written_, 0);
  }

  void run(Run& run) override {
    if (plan_.touch != Touch::read) return launch(run.stream(), written_);
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      // The kernels that read share their arguments with those that write.
      auto* data = static_cast<std::byte*>(const_cast<void*>(chunk.columns[0].data.address()));
      launch(run.stream(), LaunchableSpan<std::byte>::from_raw(data, chunk.rows * plan_.word_bytes()));
    });
  }

  [[nodiscard]] Result observe() const override {
    Totals totals = download(totals_).front();
    if (plan_.touch != Touch::read) {
      totals.sum =
          plan_.word_bytes() == 4 ? weighted_sum(written_.cast<u32>()) : weighted_sum(written_.cast<u64>());
    }
    return {bandwidth_answers(plan_.touch, totals)};
  }

 private:
  void launch(const Stream& stream, LaunchableSpan<std::byte> buffer) const {
    const u64 block_bytes =
        warp_bytes_ != 0 ? u64{warp_bytes_} * (kBandwidthBlock / 32) : kBandwidthTileBytes;
    const u64 blocks = plan_.is_random
                           ? ceil_div<u64>(plan_.random.count * plan_.random.items_each, kBandwidthBlock)
                           : ceil_div<u64>(buffer.size(), block_bytes);
    kernel_.launch(stream, {static_cast<u32>(std::clamp<u64>(blocks, 1, max_blocks_)), kBandwidthBlock},
                   {buffer.data(), plan_.first_item, buffer.size() / plan_.item_bytes,
                    warp_bytes_ / plan_.item_bytes, plan_.random, totals_.data()});
  }

  AccessPlan plan_;
  u32 warp_bytes_;  ///< 0 for `auto`.
  u32 max_blocks_;
  Kernel<BandwidthArguments> kernel_;
  LaunchableSpan<Totals> totals_;
  LaunchableSpan<std::byte> written_;
};

}  // namespace

std::unique_ptr<Workload> make_gpu_bandwidth(const Job& job) {
  return std::make_unique<GpuBandwidth>(job.settings, job.workspace);
}

}  // namespace opsweep
