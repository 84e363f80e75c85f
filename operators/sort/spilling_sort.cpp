// The variant spilling. It sorts one piece after another into pinned memory, and then sorts one range of keys
// from all pieces in each round. In both passes the link works both ways at once, and CUB keeps up with it on
// any keys.
#include "operators/common/mailbox/outbox.hpp"
#include "operators/common/slices.hpp"
#include "operators/common/sort_cub.hpp"
#include "operators/sort/merge_rounds.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {
namespace {

template <class T, class P>
class SpillingSort final : public GpuSort<T, P> {
  static constexpr const char* kSpill = "spill";
  static constexpr bool kHasPayloads = kPayloadBytes<P> != 0;

 public:
  explicit SpillingSort(const Job& job)
      : GpuSort<T, P>(job),
        rows_(job.input().rows()),
        bits_(varying_bits(job)),
        round_rows_(round_rows_for(job.workspace)),
        piece_rows_(std::clamp<u64>(job.workspace.input("input").transfer_rows, 1, round_rows_)),
        spilled_keys_(job.workspace.allocate_fetchable_spill<T>(kSpill, rows_, round_rows_)),
        pieces_(
            job.workspace,
            columns_of({spilled_keys_.for_gpu,
                        kHasPayloads
                            ? job.workspace.allocate_fetchable_spill<P>(kSpill, rows_, round_rows_).for_gpu
                            : LaunchableSpan<P>()}),
            piece_rows_),
        rounds_(job.workspace, columns_of(this->output()), round_rows_),
        scratch_(job.workspace.allocate_on_device<std::byte>(cub_sort_scratch_bytes<T, P>(round_rows_))),
        landed_keys_(job.workspace, job.workspace.input("input"), piece_rows_) {
    const FeedShape& input = job.workspace.input("input");
    if (input.chunks() * ceil_div(input.chunk_rows, piece_rows_) > round_rows_)
      throw Unsupported(
          "spilling would have more pieces than a round has rows; raise device_memory_limit or chunk_bytes");
  }

  void run(Run& run) override {
    run.phase("spill");
    std::vector<RowRange> pieces;
    for_each_slice<T, P>(run, "input", piece_rows_, [&](const ColumnRows<T, P>& rows) {
      const u64 first = pieces.empty() ? 0 : pieces.back().end;
      pieces.push_back({first, first + rows.rows});
      sort_into(pieces_, run.stream(), landed_keys_(run.stream(), rows));
      return true;
    });
    pieces_.finish(run.stream());
    if (pieces.empty()) return;
    run.phase("merge");
    run.stream().synchronize();
    MergeRounds<T> rounds(spilled_keys_.for_cpu, std::move(pieces), round_rows_);
    u64 count = 0;
    for (u64 done = 0; done < rows_; ++count) {
      run.fetch(kSpill, rounds.next(), [&](const Chunk& chunk) {
        sort_into(rounds_, run.stream(), rows_of<T, P>(chunk));
        done += chunk.rows;
      });
    }
    rounds_.finish(run.stream());
    run.details["spill_rounds"] = std::to_string(count);
  }

  [[nodiscard]] bool is_paced_by_cpu() const override { return true; }

 private:
  /// The link works only one way during the first round and the last, so there should be many.
  static u64 round_rows_for(const Workspace& workspace) {
    constexpr u64 kBuffers = 9;
    const FeedShape& input = workspace.input("input");
    const u64 left =
        workspace.device_bytes_left() - std::min(workspace.device_bytes_left(), cub_sort_count_bytes(0));
    const u64 rows = std::min(left / (kBuffers * (sizeof(T) + kPayloadBytes<P>)),
                              std::max(input.transfer_rows, input.rows / 32));
    return std::max(kPageRows, rows - rows % kChunkRowMultiple);
  }

  static std::vector<Outbox::Column> columns_of(const OutputColumns<T, P>& output) {
    std::vector columns{Outbox::Column(output.keys)};
    if (kHasPayloads) columns.emplace_back(output.payloads);
    return columns;
  }

  void sort_into(Outbox& outbox, const Stream& stream, const ColumnRows<T, P>& rows) const {
    outbox.send(stream, rows.rows, [&](u32 slot) {
      CubSort<T, P>::sort(
          stream, rows,
          {outbox.column<T>(slot, 0), kHasPayloads ? outbox.column<P>(slot, 1) : LaunchableSpan<P>()},
          scratch_, 0, bits_);
    });
  }

  u64 rows_;
  u32 bits_;
  u64 round_rows_;
  u64 piece_rows_;
  Workspace::Spill<T> spilled_keys_;
  Outbox pieces_;
  Outbox rounds_;
  LaunchableSpan<std::byte> scratch_;
  LandedKeys<T> landed_keys_;
};

}  // namespace

std::unique_ptr<Workload> make_spilling_sort(const Job& job) { return make_for_row_type<SpillingSort>(job); }

}  // namespace opsweep
