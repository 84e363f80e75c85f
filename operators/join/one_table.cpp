// The joins through one table in global memory: linear_probing and perfect.
#include <algorithm>

#include "operators/join/join_result.hpp"
#include "operators/partition/partitioner.hpp"

namespace opsweep {
namespace {

/// The address for a table's own use: tables are plain structs that the CPU variants share.
template <class T>
T* address_of(LaunchableSpan<T> memory) {
  return static_cast<T*>(memory.data().address());
}

template <class Table>
class OneTableJoin final : public GpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  OneTableJoin(const JoinJob& job, Table table, LaunchableSpan<std::byte> to_clear)
      : GpuJoin<T>(job),
        table_(table),
        to_clear_(to_clear),
        block_(job.settings.optional_integer("block").value_or(256)),
        grid_(job.settings.optional_integer("grid")),
        most_blocks_(job.workspace.gpu().multiprocessors * job.workspace.gpu().threads_per_multiprocessor *
                     4 / block_),
        build_(job.workspace.kernel<BuildArguments<Table>>(
            "join_global", entry_for<T>(std::string("build_") + Table::kName))),
        probe_(job.workspace.kernel<ProbeArguments<Table>>(
            "join_global", entry_for<T>(job.output_name() + "_" + Table::kName))) {}

  void run(Run& run) override {
    run.phase("build");
    this->clear_output(run);
    fill(run.stream(), to_clear_, 0);
    run.for_each_chunk("build", [&](const Chunk& chunk) {
      build_.launch(run.stream(), shape_for(chunk.rows), {table_, rows_of<T>(chunk), chunk.first_row});
    });
    run.phase("probe");
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      probe_.launch(run.stream(), shape_for(chunk.rows / kProbeRowsPerThread),
                    {table_, rows_of<T>(chunk), this->output()});
    });
  }

 private:
  [[nodiscard]] LaunchShape shape_for(u64 threads) const {
    return {
        static_cast<u32>(grid_.value_or(std::clamp<u64>(ceil_div<u64>(threads, block_), 1, most_blocks_))),
        block_};
  }

  Table table_;
  LaunchableSpan<std::byte> to_clear_;
  u32 block_;
  std::optional<i64> grid_;
  u32 most_blocks_;
  Kernel<BuildArguments<Table>> build_;
  Kernel<ProbeArguments<Table>> probe_;
};

template <class Table>
std::unique_ptr<Workload> make_open_join(const JoinJob& job) {
  const u64 size = job.slots_for(job.build_rows());
  const auto slots = job.workspace.allocate<typename Table::Slot>("table", size + 1);
  Table table{{address_of(slots), size}};
  if constexpr (requires { table.links; }) {
    table.links = address_of(job.workspace.allocate<typename Table::Link>("table", job.build_rows()));
  }
  return std::make_unique<OneTableJoin<Table>>(job, table, slots.template cast<std::byte>());
}

}  // namespace

template <class T>
std::unique_ptr<Workload> make_linear_probing_join(const JoinJob& job) {
  if (job.catalogue.unique_keys) return make_open_join<UniqueTable<T>>(job);
  return job.folds() ? make_open_join<FoldedTable<T>>(job) : make_open_join<ListTable<T>>(job);
}

template <class T>
std::unique_ptr<Workload> make_perfect_join(const JoinJob& job) {
  const Catalogue& keys = job.catalogue;
  if (!keys.unique_keys) throw Unsupported("perfect needs unique build keys, and these have duplicates");
  if (!job.has_dense_keys()) {
    throw Unsupported(
        fmt::format("perfect needs dense build keys, and these {} are sparse: they span {} to {}",
                    job.build_rows(), keys.min_key, keys.max_key));
  }
  const PerfectTable<T> table{address_of(job.workspace.allocate<T>("table", job.build_rows())),
                              job.build_rows(), static_cast<T>(keys.min_key)};
  return std::make_unique<OneTableJoin<PerfectTable<T>>>(job, table, LaunchableSpan<std::byte>());
}

template std::unique_ptr<Workload> make_linear_probing_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_linear_probing_join<i64>(const JoinJob&);
template std::unique_ptr<Workload> make_perfect_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_perfect_join<i64>(const JoinJob&);

}  // namespace opsweep
