#include "operators/partition/own_variant.hpp"

#include <bit>

#include "harness/measure/own_steps.hpp"
#include "operators/partition/observe_partitions.hpp"
#include "operators/partition/rows.hpp"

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
  LaunchablePtr<Row<T>> out_rows;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class OwnPartition final : public Workload {
 public:
  OwnPartition(const Case& c, Workspace& workspace)
      : steps_(c, partition_contract(), workspace),
        radix_(radix_of(c)),
        offsets_(workspace.allocate_on_device<u64>(radix_.partitions() + 1)),
        rows_(workspace.allocate<Row<T>>("output", workspace.input("input").rows)) {}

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
  static Radix<T> radix_of(const Case& c) {
    const u32 bits = std::countr_zero(c.count("fanout"));
    return c.word("by") == "hash" ? Radix<T>::of_hash(bits) : Radix<T>::of_low_key_bits(bits);
  }

  OwnSteps steps_;
  Radix<T> radix_;
  LaunchableSpan<u64> offsets_;
  LaunchableSpan<Row<T>> rows_;
};

}  // namespace

Contract partition_contract() { return {"key_bytes", sizeof(PartitionV1<i32>), 2}; }

std::unique_ptr<Workload> make_own_partition(const Case& c, Workspace& workspace) {
  if (c.integer("key_bytes") == 4) return std::make_unique<OwnPartition<i32>>(c, workspace);
  return std::make_unique<OwnPartition<i64>>(c, workspace);
}

}  // namespace opsweep
