#include <algorithm>
#include <set>
#include <variant>

#include "harness/cuda/module.hpp"
#include "harness/module/read_module.hpp"
#include "harness/user_kernels/user_module.hpp"
#include "operators/query/gpu/arguments.hpp"
#include "operators/query/query_case.hpp"
#include "ptx/pipeline.hpp"

namespace opsweep::query {
namespace {

/// From the first sort key, if that is a key, an aggregate or an average. Otherwise all groups tie.
RankRule rank_rule(const Query& query, const GroupLayout& layout) {
  const auto& [formula, is_descending] = query.order.front();
  const auto aggregate_of = [&](const Formula& f) -> std::optional<std::size_t> {
    if (f.op != Formula::Op::cell || std::cmp_less(f.value, query.keys.size())) return std::nullopt;
    return f.value - query.keys.size();
  };
  const auto word_of = [&](std::size_t aggregate) {
    return static_cast<u32>(layout.key_words.size()) + layout.aggregates[aggregate].first;
  };
  RankRule rule{.is_negated = is_descending, .part_bits = static_cast<u32>(layout.part_bits)};
  std::optional<std::size_t> aggregate = aggregate_of(formula);
  if (formula.op == Formula::Op::cell && !aggregate) {
    // Of a key with two digits, the last is the upper.
    for (const GroupLayout::Digit& digit : layout.digits) {
      if (std::cmp_equal(digit.key, formula.value))
        rule = {RankRule::Kind::digit, is_descending, digit.word, digit.stride, digit.count};
    }
    return rule;
  }
  if (formula.op == Formula::Op::divide) {
    const std::optional<std::size_t> divisor = aggregate_of(formula.operands[1]);
    aggregate = aggregate_of(formula.operands[0]);
    if (!aggregate || !divisor || query.aggregates[*aggregate].kind != Aggregate::Kind::sum ||
        query.aggregates[*divisor].kind != Aggregate::Kind::count)
      return rule;
    rule.count_word = word_of(*divisor);
  }
  if (!aggregate) return rule;
  rule.word = word_of(*aggregate);
  rule.parts = layout.aggregates[*aggregate].count;
  const Aggregate::Kind kind = query.aggregates[*aggregate].kind;
  rule.kind = kind == Aggregate::Kind::min || kind == Aggregate::Kind::max ? RankRule::Kind::maximum
                                                                           : RankRule::Kind::sum;
  rule.is_negated = is_descending != (kind == Aggregate::Kind::min);
  return rule;
}

class GpuQuery final : public Workload {
 public:
  explicit GpuQuery(const Job& job)
      : query_(resolved_query(job.settings).query),
        layout_(query_, job.settings.has("module") ? kAnyGroupBytes : job.workspace.device_bytes_left() / 2),
        sizes_(layout_.groups.sizes(job.output_rows)),
        multiprocessors_(job.workspace.gpu().multiprocessors),
        collect_(job.workspace.kernel<CollectArguments>("query_groups", "collect")),
        count_ranks_(job.workspace.kernel<LimitArguments>("query_groups", "count_ranks")),
        pick_candidates_(job.workspace.kernel<LimitArguments>("query_groups", "pick_candidates")) {
    Workspace& workspace = job.workspace;
    for (const Query::Input& input : query_.inputs) {
      const std::string& role = input.table->name();
      // A user's kernels may have come to rely on whole tables.
      const FeedShape& shape =
          job.settings.has("module") ? workspace.whole_input(role) : workspace.input(role);
      if (shape.is_moved() || shape.is_decoded()) moved_tables_.insert(input.table);
    }
    cleared_ =
        workspace.allocate_on_device<u64>(first_slot_word() + sizes_.back() * layout_.groups.slot_words());
    for (std::size_t i = 0; i < layout_.carried.size(); ++i) {
      const auto [value_bytes, values] = layout_.carried[i];
      arguments_.carried_columns[i] = address_of(workspace.allocate_on_device<u8>(value_bytes * values));
    }
    rows_ = workspace.allocate_on_device<u64>(job.output_rows * layout_.groups.row_words());
    if (has_limit()) candidates_ = workspace.allocate_spill<u64>(rows_.size());
    workspace.note("order", resolved_query(job.settings).order);
    workspace.note("group_table", layout_.groups.is_direct ? "direct" : "hash");
    if (workspace.device() != nullptr) load_kernels(job, *workspace.device());
  }

  [[nodiscard]] bool is_paced_by_cpu() const override { return has_limit() || !layout_.groups.is_direct; }

  void run(Run& run) override {
    for (std::size_t attempt = 0; attempt < sizes_.size(); ++attempt) {
      const u64 first_cleared = attempt == 0 ? 0 : layout_.index_words;
      run.phase(attempt == 0 ? "build" : "scan");
      fill(run.stream(),
           cleared_.subspan(first_cleared, first_slot_word() + sizes_[attempt] * layout_.groups.slot_words() -
                                               first_cleared),
           0);
      for (std::size_t index = query_.pipelines.size() - 1; index > 0 && attempt == 0; --index)
        run_pipeline(run, index);

      run.phase("scan");
      arguments_.group_slots =
          layout_.groups.slots(address_of(cleared_) + first_slot_word(), sizes_[attempt],
                               attempt + 1 == sizes_.size(), address_of(counter(kOverflowed)));
      run_pipeline(run, 0);

      run.phase("collect");
      const u64 blocks = ceil_div<u64>(sizes_[attempt], kCollectThreads * kCollectSlotsPerThread);
      collect_.launch(run.stream(), {static_cast<u32>(blocks), kCollectThreads},
                      {arguments_.group_slots, layout_.groups.presence, group_rows(rows_, kGroups)});
      if (has_limit()) queue_limit(run);
      if (!is_paced_by_cpu()) return;

      run.stream().synchronize();
      const std::vector<u64> counters = download(cleared_.subspan(layout_.index_words, kCounters));
      if (counters[kOverflowed] != 0) continue;
      run.details["table_attempts"] = std::to_string(attempt + 1);
      if (has_limit()) {
        first_groups_ =
            layout_.groups.decode(query_, candidates_.for_cpu.first(written_words(counters[kCandidates])));
        keep_first(query_, first_groups_);
      }
      return;
    }
    throw CaseFailure(Status::wrong_result, "it makes more groups than the reference");
  }

  [[nodiscard]] Result observe() const override {
    const u64 words = written_words(download(counter(kGroups)).front());
    if (has_limit()) return result_of(query_, first_groups_);
    Groups groups = layout_.groups.decode(query_, download(rows_.subspan(0, words)));
    keep_first(query_, groups);
    return result_of(query_, std::move(groups));
  }

 private:
  /// The words that a run clears are the indexes, these counters, the ranks' histograms and the groups'
  /// slots.
  enum Counter : u8 { kGroups, kOverflowed, kCandidates, kCounters = 4 };

  [[nodiscard]] LaunchableSpan<u64> counter(Counter which) const {
    return cleared_.subspan(layout_.index_words + which, 1);
  }
  [[nodiscard]] u64 first_slot_word() const {
    return layout_.index_words + kCounters + (has_limit() ? kRankHistogramWords : 0);
  }
  [[nodiscard]] bool has_limit() const { return query_.limit && !query_.keys.empty(); }

  [[nodiscard]] GroupRows group_rows(LaunchableSpan<u64> words, Counter count) const {
    const u32 row_words = layout_.groups.row_words();
    return {words.data(), row_words, words.size() / row_words, counter(count).data()};
  }

  [[nodiscard]] u64 written_words(u64 groups) const {
    if (groups > rows_.size() / layout_.groups.row_words())
      throw CaseFailure(Status::wrong_result, "it makes more groups than the reference");
    return groups * layout_.groups.row_words();
  }

  /// Whether a table's index can be built beside the one before it. Most of a small table's time is latency.
  [[nodiscard]] bool is_independent(std::size_t index) const {
    if (index == 0 || index + 1 == query_.pipelines.size()) return false;
    const Pipeline& pipeline = query_.pipelines[index];
    const Table& previous = *query_.pipelines[index + 1].table;
    return previous.rows() != 0 && !moved_tables_.contains(&previous) &&
           !moved_tables_.contains(pipeline.table) &&
           std::ranges::none_of(pipeline.steps, [](const Step& step) { return step.joined.has_value(); });
  }

  [[nodiscard]] KernelOptions options_for(const Job& job, const Device& device) const {
    KernelOptions options = kernel_options(job.settings, device.limits);
    for (std::size_t field = 0; field < query_.fields.size(); ++field) {
      const FeedShape& input =
          job.workspace.input(query_.pipelines[query_.fields[field].pipeline].table->name());
      if (const Packing* packing = input.columns[query_.column_of(field)].layout.packing)
        options.packed_bytes[field] = std::max(ceil_div(packing->max_bits(), 8U), 1U);
    }
    return options;
  }

  void load_kernels(const Job& job, const Device& device) {
    const Case& c = job.settings;
    bool takes_packed = false;
    const auto generated = [&] {
      const KernelOptions options = options_for(job, device);
      takes_packed = !options.packed_bytes.empty();
      const std::string source = kernel_source(query_, layout_, options);
      return load_if_supported(
          compile_source(source, device_library_folder() / "query.cu",
                         {.compute_capability = device.limits.compute_capability, .lists_constants = true}),
          device);
    };
    const LoadedModule module =
        c.has("module") ? UserModule{module_of(c), defines_of(c)}.load(device) : generated();
    for (std::size_t index = 0; index < query_.pipelines.size(); ++index) {
      const Entry entry = module.entry(entry_name(index));
      const auto shared_bytes =
          static_cast<u32>(index == 0 ? module.image().symbol(kSharedBytesMarker).bytes : 0);
      const u32 block = default_block(entry.info());
      kernels_.push_back({takes_packed ? AnyKernel(Kernel<PackedPipelineArguments>(entry))
                                       : Kernel<PipelineArguments>(entry),
                          {multiprocessors_ * blocks_at_once(entry, block, shared_bytes), block, shared_bytes,
                           device.limits.compute_capability >= 90 && is_independent(index)}});
      arguments_.indexes[index] = address_of(cleared_) + layout_.joins[index].first_word;
    }
  }

  void run_pipeline(Run& run, std::size_t index) {
    constexpr u64 kMaxRows = u64{1} << 31;
    const std::string& role = query_.pipelines[index].table->name();
    run.for_each_chunk(role, [&](const Chunk& chunk) {
      for (u64 first = 0; first < chunk.rows; first += kMaxRows) {
        const Chunk part = chunk.slice(first, std::min(kMaxRows, chunk.rows - first));
        arguments_.first_row = part.first_row;
        arguments_.rows = part.rows;
        for (std::size_t i = 0; i < part.columns.size(); ++i) {
          arguments_.columns[i] = part.columns[i].data.address();
          arguments_.views[i] = part.columns[i].packed;
        }
        LaunchShape shape = kernels_[index].shape;
        shape.grid = std::min(shape.grid, ceil_div(arguments_.rows, kBuildRowsPerBlock));
        std::visit([&](const auto& kernel) { kernel.launch(run.stream(), shape, arguments_); },
                   kernels_[index].kernel);
      }
    });
  }

  /// The GPU leaves the groups whose ranks are within the limit, and the CPU settles their ties.
  void queue_limit(Run& run) const {
    run.phase("limit");
    LimitArguments arguments{group_rows(rows_, kGroups),
                             rank_rule(query_, layout_.groups),
                             *query_.limit,
                             0,
                             cleared_.subspan(layout_.index_words + kCounters).data().cast<u32>(),
                             group_rows(candidates_.for_gpu, kCandidates)};
    const LaunchShape shape{multiprocessors_, kLimitThreads};
    for (; arguments.digit < kRankDigits; ++arguments.digit)
      count_ranks_.launch(run.stream(), shape, arguments);
    pick_candidates_.launch(run.stream(), shape, arguments);
  }

  using AnyKernel = std::variant<Kernel<PipelineArguments>, Kernel<PackedPipelineArguments>>;
  struct PipelineKernel {
    AnyKernel kernel;
    LaunchShape shape;
  };

  const Query& query_;
  Layout layout_;
  std::vector<u64> sizes_;
  u32 multiprocessors_;
  Kernel<CollectArguments> collect_;
  Kernel<LimitArguments> count_ranks_;
  Kernel<LimitArguments> pick_candidates_;
  std::vector<PipelineKernel> kernels_;
  PackedPipelineArguments arguments_;
  std::set<const Table*> moved_tables_;
  LaunchableSpan<u64> cleared_;
  LaunchableSpan<u64> rows_;
  Workspace::Spill<u64> candidates_;
  Groups first_groups_;
};

}  // namespace

std::unique_ptr<Workload> make_gpu_query(const Job& job) { return std::make_unique<GpuQuery>(job); }

}  // namespace opsweep::query
