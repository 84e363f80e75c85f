
#include "harness/user_kernels/user_steps.hpp"
#include "operators/partition/variants.hpp"

namespace opsweep {
namespace {

/// Users' modules repeat this layout, so it never changes.
template <class T>
struct PartitionV1 {
  LaunchablePtr<const T> keys;
  LaunchableSpan<const T> payloads;
  u64 fanout;
  // A key's partition is its product with `multiplier`, at the key's width, shifted right by `shift`.
  u64 multiplier;
  u64 shift;
  LaunchablePtr<u64> out_offsets;
  LaunchablePtr<Pair<T>> out_rows;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class UserPartition final : public Workload {
 public:
  explicit UserPartition(const Job& job)
      : steps_(job, partition_contract()),
        radix_(radix_of<T>(job.settings)),
        offsets_(job.workspace.allocate_on_device<u64>(radix_.partitions() + 1)),
        rows_(job.workspace.allocate<Pair<T>>("output", job.input().rows())) {}

  void run(Run& run) override {
    const Chunk input = run.whole_input("input");
    steps_.launch(run, PartitionV1<T>{input.column<T>(0).data(), input.column<T>(1), radix_.partitions(),
                                      radix_.multiplier, 8 * sizeof(T) - radix_.bits, offsets_.data(),
                                      rows_.data(), steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override {
    return observe_partitions(download(offsets_), rows_.size(),
                              [&](u64 first, u64 count) { return read_piece(rows_, first, count); });
  }

 private:
  UserSteps steps_;
  Radix<T> radix_;
  LaunchableSpan<u64> offsets_;
  LaunchableSpan<Pair<T>> rows_;
};

}  // namespace

Contract partition_contract() {
  return {"key_bytes", sizeof(PartitionV1<i32>), make_for_width<UserPartition>, 2};
}

}  // namespace opsweep
