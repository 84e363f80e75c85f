// The joins of wide rows through one table. The probe rows stay in order, so their payloads are read where
// they are, and only those that are needed.
#include "operators/join/one_table/one_table.hpp"
#include "operators/join/wide/materialiser.hpp"

namespace opsweep {
namespace {

template <class Table>
class WideTableJoin final : public GpuJoin<typename Table::Key, WideOutput<typename Table::Key>> {
  using T = typename Table::Key;

 public:
  /// The table comes last, so that a hybrid one can take all the GPU memory that is left.
  WideTableJoin(const JoinJob& job, Materialise materialise)
      : GpuJoin<T, WideOutput<T>>(job),
        is_full_(job.kind() == JoinKind::full),
        max_blocks_(8 * job.workspace.gpu().multiprocessors),
        materialiser_(job, materialise, 0),
        packed_(room_for_payloads(job)),
        pack_(job.workspace.kernel<PackArguments>(
            "wide_prepare", "pack_" + std::to_string(job.settings.count("payload_bytes")))),
        table_(job, {job, "table", table_size<Table>(job), job.build_rows()}) {}

  void run(Run& run) override {
    materialiser_.choose(run);
    run.phase("build");
    this->clear_output(run);
    WideOutput<T> output = this->output();
    table_.build(run.stream(), [&](auto insert) {
      run.for_each_chunk("build", [&](const Chunk& chunk) {
        if (packs()) pack(run.stream(), chunk);
        const WideRows<T> rows = build_rows_of(chunk);
        output.build.source = rows.payloads;
        insert(rows);
      });
    });

    run.phase("probe");
    constexpr u64 kMaxHandles = u64{1} << 31;
    for_each_wide_slice<T>(run, "probe", kMaxHandles, [&](const WideRows<T>& rows) {
      output.probe.source = rows.payloads;
      table_.probe(run.stream(), rows, output);
      this->write_long_lists(run.stream(), output);
    });
    if (!is_full_) return;
    run.for_each_chunk("build", [&](const Chunk& chunk) {
      table_.probe(run.stream(), build_rows_of(chunk), output.for_build_rows());
    });
  }

 private:
  LaunchableSpan<std::byte> room_for_payloads(const JoinJob& job) const {
    const RowFormat format = whole_row_format(job, "build");
    job.check_handles("build", job.build_rows());
    if (format.payloads == 0) return {};
    if (!materialiser_.may_move("build")) {
      job.workspace.whole_input("build");
      return {};
    }
    if (fits_in_handle(format.payloads, format.payload_bytes, format.key_bytes)) return {};
    return job.workspace.allocate<std::byte>("table",
                                             job.build_rows() * format.payloads * format.payload_bytes);
  }

  [[nodiscard]] bool packs() const { return materialiser_.moves("build") && !packed_.empty(); }

  void pack(const Stream& stream, const Chunk& chunk) const {
    const Payloads columns = wide_rows_of<T>(chunk).payloads;
    pack_.launch(
        stream, {static_cast<u32>(std::min(chunk.rows / kPackThreads + 1, max_blocks_)), kPackThreads},
        {columns, chunk.rows, packed_.subspan(chunk.first_row * columns.count * columns.value_bytes).data()});
  }

  /// With the handles that the table has for them.
  [[nodiscard]] WideRows<T> build_rows_of(const Chunk& chunk) const {
    WideRows<T> rows = wide_rows_of<T>(chunk);
    if (!packs()) return materialiser_.moves("build") ? rows.carrying_payload() : rows;
    rows.first_handle = chunk.first_row;
    Payloads& payloads = rows.payloads;
    payloads.stride = payloads.count * payloads.value_bytes;
    for (u64 i = 0; i < payloads.count; ++i)
      payloads.columns[i] = address_of(packed_) + i * payloads.value_bytes;
    return rows;
  }

  bool is_full_;
  u64 max_blocks_;
  Materialiser<T> materialiser_;
  LaunchableSpan<std::byte> packed_;  ///< The build side's payloads, row by row.
  Kernel<PackArguments> pack_;
  OneTable<Table, WideRows<T>> table_;
};

}  // namespace

std::unique_ptr<Workload> make_wide_linear_probing_join(const Job& job, Materialise materialise) {
  return make_with_hash_table<WideTableJoin>(job, materialise);
}

std::unique_ptr<Workload> make_wide_perfect_join(const Job& job, Materialise materialise) {
  return make_with_direct_table<WideTableJoin>(job, materialise);
}

}  // namespace opsweep
