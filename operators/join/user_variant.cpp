#include "harness/user_kernels/user_workload.hpp"
#include "operators/join/join_result.hpp"

namespace opsweep {
namespace {

/// Version 1. Users' modules repeat this layout, so it never changes.
struct FirstJoin {
  struct Side {
    const void* keys;
    const void* payloads;
    u64 rows;
  } build, probe;
  i64 min_key;
  i64 max_key;
  u64 unique_keys;
  Totals* totals;
  void* out_keys;
  void* out_build_payloads;
  void* out_probe_payloads;
  LaunchableSpan<std::byte> scratch;

  static FirstJoin of(const v2::Join& job, LaunchableSpan<std::byte> scratch) {
    const auto side = [](const auto& input) {
      return Side{input.columns[0].values, input.columns[1].values, input.rows};
    };
    const v2::Column& keys = job.build.columns[0];
    return {side(job.build), side(job.probe), keys.min,         keys.max,         keys.is_unique,
            job.totals,      job.out_keys,    job.out_build[0], job.out_probe[0], scratch};
  }
};

class UserJoin final : public UserWorkload<v2::Join, JoinWorkload> {
 public:
  explicit UserJoin(const JoinJob& job)
      : UserWorkload(job, join_contract(), job),
        totals_(job.workspace.allocate_on_device<Totals>(1)),
        columns_(job, [&](u64 bytes) { return job.workspace.allocate<std::byte>("output", bytes); }) {
    if (job.kind() != JoinKind::inner && !declared_.module.joins_any_kind)
      throw Unsupported("the module does only inner joins, since it does not declare `joins_any_kind`");
    const bool has_other_rows = declared_.version == 1 ? job.is_wide() : !has_one_payload_a_side(job);
    if (has_other_rows && !declared_.module.joins_wide_rows) {
      throw Unsupported(
          "the module takes one payload a side, since it does not declare `joins_wide_rows`; "
          "in version 1, that is as wide as the key");
    }
    job_.kind = job.kind();
    job_.totals = address_of(totals_);
    inputs_.bind(job.input("build"), job_.build);
    inputs_.bind(job.input("probe"), job_.probe);
    if (!writes_rows()) return;
    const auto address = [](LaunchableSpan<std::byte> column) { return address_of(column); };
    job_.out_keys = address(columns_.keys);
    std::ranges::transform(columns_.build, job_.out_build, address);
    std::ranges::transform(columns_.probe, job_.out_probe, address);
    if (is_outer(job.kind())) job_.out_missing = address_of(columns_.missing.cast<Missing>());
  }

  void run(Run& run) override {
    fill(run.stream(), totals_, 0);
    fill(run.stream(), columns_.missing, 0);
    run_module(run, FirstJoin::of);
  }

  [[nodiscard]] JoinSummary summarise() const override {
    const Totals totals = download(totals_).front();
    return writes_rows() ? columns_.summarise(totals.matches) : JoinSummary{totals};
  }

 private:
  static bool has_one_payload_a_side(const JoinJob& job) {
    return job.payloads("probe") == 1 && (job.payloads("build") == 1 || !has_pairs(job.kind()));
  }

  LaunchableSpan<Totals> totals_;
  JoinColumns<LaunchableSpan<std::byte>> columns_;
};

std::unique_ptr<Workload> make_user_join(const Job& job) { return std::make_unique<UserJoin>(JoinJob{job}); }

}  // namespace

Contract join_contract() {
  return {make_user_join, sizeof(v2::Join), "key_bytes", "payload_bytes", sizeof(FirstJoin), 4};
}

}  // namespace opsweep
