#include "harness/user_kernels/user_workload.hpp"
#include "operators/partition/variants.hpp"

namespace opsweep {
namespace {

/// Version 1. Users' modules repeat this layout, so it never changes.
struct FirstPartition {
  const void* keys;
  const void* payloads;
  u64 rows;
  u64 fanout;
  u64 multiplier;
  u64 shift;
  u64* out_offsets;
  void* out_rows;
  LaunchableSpan<std::byte> scratch;

  static FirstPartition of(const v2::Partition& job, LaunchableSpan<std::byte> scratch) {
    const auto& [keys, payloads] = job.input.columns;
    return {keys.values, payloads.values, job.input.rows, job.fanout, job.multiplier,
            job.shift,   job.out_offsets, job.out_rows,   scratch};
  }
};

template <class T>
class UserPartition final : public UserWorkload<v2::Partition> {
 public:
  explicit UserPartition(const Job& job)
      : UserWorkload(job, partition_contract()),
        offsets_(job.workspace.allocate_on_device<u64>(job.settings.count("fanout") + 1)),
        rows_(job.workspace.allocate<Pair<T>>("output", job.input().rows())) {
    const Radix<T> radix = radix_of<T>(job.settings);
    job_ = {.fanout = radix.partitions(),
            .multiplier = radix.multiplier,
            .shift = 8 * sizeof(T) - radix.bits,
            .out_offsets = address_of(offsets_),
            .out_rows = address_of(rows_)};
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override { run_module(run, FirstPartition::of); }

  [[nodiscard]] Result observe() const override {
    return observe_partitions(download(offsets_), rows_.size(),
                              [&](u64 first, u64 count) { return read_piece(rows_, first, count); });
  }

 private:
  LaunchableSpan<u64> offsets_;
  LaunchableSpan<Pair<T>> rows_;
};

}  // namespace

Contract partition_contract() {
  return {make_for_width<UserPartition>, sizeof(v2::Partition), "key_bytes", "", sizeof(FirstPartition), 2};
}

}  // namespace opsweep
